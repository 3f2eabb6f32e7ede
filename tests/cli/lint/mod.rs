//! `lint`, on what the real compilers emit.

mod command;
mod hazards;
mod rules;

use std::path::Path;

use crate::support::{Ran, chromacheck, run};

/// `arguments` are split at spaces.
fn lint(folder: &Path, arguments: &str) -> Ran {
    run(chromacheck().current_dir(folder).arg("lint").args(arguments.split_whitespace()))
}

/// The lines that an editor would jump from.
fn findings(ran: &Ran) -> Vec<&str> {
    ran.stdout.lines().filter(|line| line.contains(": error")).collect()
}

const SPLIT_HLSL: &str = "\
// The usual pair: Texture2D video;
[[vk::binding(0)]] Texture2D video;
[[vk::binding(1)]] SamplerState videoSampler;
float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
";
