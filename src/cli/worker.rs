//! The hidden subcommand that supervisors start.

use anyhow::Result;

use chromacheck_compilers::CompilerKind;
use chromacheck_core::model::words::Word;
use chromacheck_core::request::Api;
use chromacheck_engine::executor::serve;
use chromacheck_process::{Channel, serve_calls};

use super::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// `render-API`, or the compiler whose library to serve
    kind: String,
}

pub fn run(Args { kind }: Args) -> Result<Exit> {
    let channel = Channel::open()?;
    match Api::ALL.iter().find(|api| api.worker() == kind) {
        Some(Api::Vulkan) => serve::<chromacheck_vulkan::Renderer>(channel)?,
        Some(Api::Metal) => serve::<chromacheck_metal::Renderer>(channel)?,
        Some(Api::Gles) => serve::<chromacheck_gles::Renderer>(channel)?,
        None => kind.parse::<CompilerKind>().map_err(anyhow::Error::msg)?.compiler().serve(channel)?,
    }
    Ok(Exit::AsExpected)
}

/// The loop of the shaderc worker. `compile` takes glslc's arguments, and gives the log of a success or of a refusal.
pub fn serve_shaderc(mut compile: impl FnMut(&[String]) -> Result<Result<String, String>>) -> Result<()> {
    serve_calls(Channel::open()?, |call| compile(&call.arguments))
}
