//! `chromacheck check`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use itertools::Itertools;

use chromacheck_case::{NamedValue, Output};
use chromacheck_compilers::{Compilers, Step};
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{Size, Stream, VariableRef};
use chromacheck_core::request::upload::Upload;
use chromacheck_engine::results::{Results, TestResult};
use chromacheck_engine::run::{NO_GPU, Reporter, ResultsFolder, RunOptions};
use chromacheck_engine::verdict::obstacle;
use chromacheck_inspect::check::examine::Session;
use chromacheck_inspect::check::{self, CheckOptions, OwnFlags};
use chromacheck_report::inspection;

use super::Exit;
use super::args::{DenyArgs, ImageArgs, LogArgs, MessageFormat, OutArgs, RunArgs, ShaderArgs};
use super::selection::CompilerOptions;
use crate::embedded::EMBEDDED;
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck check player.frag
  chromacheck check player.hlsl --ycbcr video --with dxc -- -T ps_6_0 -E PSMain -I include
  chromacheck check nv12.frag --planes luma,chroma --stream bt601,full
  chromacheck check player.spv --ycbcr 0:1 --format p010 --save-case player.yaml")]
pub struct Args {
    /// How findings are printed
    #[arg(long, value_enum, default_value_t, value_name = "FORM")]
    message_format: MessageFormat,
    #[command(flatten)]
    deny: DenyArgs,
    #[command(flatten)]
    logs: LogArgs,
    #[command(flatten)]
    check: CheckArgs,
    #[command(flatten)]
    compilers: CompilerOptions,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(clap::Args)]
struct CheckArgs {
    /// GLSL, HLSL, Slang, or SPIR-V as a binary, a C array or assembly. It is never altered
    #[arg(value_name = "SHADER")]
    path: PathBuf,
    /// A YCbCr image; repeat for several [default: the shader's only texture]
    #[arg(long, value_name = "NAME|SET:BINDING", value_delimiter = ',')]
    ycbcr: Vec<VariableRef>,
    /// The textures that hold a frame's planes, in order, for a shader that converts by hand
    #[arg(long, value_name = "LUMA,CHROMA|Y,CB,CR|PACKED", value_delimiter = ',')]
    planes: Vec<VariableRef>,
    /// What each texture of --planes is, or all are: r, rg, rgba, bgra, luminance, alpha, luminance-alpha, rg-bytes,
    /// rgba-bytes or luminance-alpha-bytes; or views, of a multi-planar image [default: by what the shader reads]
    #[arg(long = "upload", value_name = "KIND", value_delimiter = ',', requires = "planes")]
    uploads: Vec<Upload>,
    /// What the frame really is, for a shader that converts by hand, as bt601,full [default: --model and --range]
    #[arg(long, value_name = "MODEL,RANGE")]
    stream: Option<Stream>,
    /// What the shader is meant to make of the sample: a swizzle such as rgba or rrr1, or custom for anything
    /// [default: it is measured]
    #[arg(long, value_name = "SWIZZLE|custom", value_parser = declared, overrides_with = "output")]
    output: Option<Output>,
    /// The part of the frame that is picture. The shader must not read the padding around it
    #[arg(long, value_name = "WxH+X+Y")]
    visible: Option<Crop>,
    /// A compiler; repeat for several [default: every one that takes the language]
    #[arg(long, value_name = "COMPILER", value_delimiter = ',')]
    with: Vec<String>,
    /// More flags for one compiler, as slangc="-O0 -fvk-use-dx-layout"
    #[arg(long = "flags", value_name = "COMPILER=FLAGS")]
    own_flags: Vec<OwnFlags>,
    /// A further step of each build; repeat for several, as in --then 'spirv-cross --hlsl' --then dxc
    #[arg(long, value_name = "STEP")]
    then: Vec<Step>,
    #[command(flatten)]
    shader: ShaderArgs,
    /// A buffer member, constant, input or other texture's colour, as opacity=1, tint=1,0.5,0 or lut=identity
    #[arg(long = "set", alias = "value", value_name = "NAME=VALUE")]
    values: Vec<NamedValue>,
    /// The application's descriptor layout, as 0:0=uniform-buffer,0:1=combined*2, or a YAML file
    #[arg(long, value_name = "SET:BINDING=TYPE")]
    layout: Vec<String>,
    /// Your own vertex shader, in place of the generated one
    #[arg(long, value_name = "FILE")]
    vertex: Option<PathBuf>,
    /// [default: main]
    #[arg(long, value_name = "NAME", requires = "vertex")]
    vertex_entry: Option<String>,
    /// Its flags, beyond the shader's defines and includes. -UNAME drops one of those defines
    #[arg(long, value_name = "FLAGS", requires = "vertex", allow_hyphen_values = true)]
    vertex_flags: Option<String>,
    /// The size of the output [default: the frame's]
    #[arg(long, value_name = "WxH")]
    target: Option<Size>,
    /// Write the equivalent case, for `run`
    #[arg(long, value_name = "FILE.yaml")]
    save_case: Option<PathBuf>,
    /// Leave out the table of what Mesa's hardware drivers do, which there is after `setup mesa`
    #[arg(long, env = "CHROMACHECK_NO_MESA", value_parser = clap::builder::FalseyValueParser::new())]
    no_mesa: bool,
    /// The compiler's own flags, or its whole command line, which also chooses the compiler. Other compilers get its
    /// defines, includes, register shifts, stage and entry point
    #[arg(last = true)]
    flags: Vec<String>,
    #[command(flatten)]
    image: ImageArgs,
}

/// A swizzle keeps to one set of letters, so that a word such as `gray` is refused.
fn declared(typed: &str) -> Result<Output, String> {
    let is_mixed = typed.contains(['x', 'y', 'z', 'w']) && typed.contains(['r', 'g', 'b', 'a']);
    let output =
        typed.parse().ok().filter(|output| *output != Output::Auto && !is_mixed && typed.contains(char::is_alphabetic));
    output.ok_or(
        "give a swizzle of four channels, such as bgra or rrr1, or custom. The results folder is --out".to_owned(),
    )
}

impl From<CheckArgs> for CheckOptions {
    fn from(args: CheckArgs) -> Self {
        Self {
            path: args.path,
            ycbcr: args.ycbcr,
            planes: args.planes,
            uploads: args.uploads,
            stream: args.stream,
            output: args.output,
            visible: args.visible,
            with: args.with,
            own_flags: args.own_flags,
            then: args.then,
            shader: args.shader.into(),
            values: args.values,
            layout: args.layout,
            vertex: args.vertex,
            vertex_entry: args.vertex_entry,
            vertex_flags: args.vertex_flags,
            target: args.target,
            save_case: args.save_case,
            asks_mesa: !args.no_mesa,
            flags: args.flags,
            image: args.image.into(),
        }
    }
}

pub fn run(Args { message_format, deny, logs, check, compilers, out, run }: Args) -> Result<Exit> {
    let shaders = check.vertex.iter().chain([&check.path]).cloned().collect_vec();
    let inputs = [run.inputs(), shaders.clone()].concat();
    let mut run = RunOptions { policy: deny.policy(), ..run.into() };
    // What a shader itself does is measured on Vulkan.
    run.driver.keeps_vulkan = true;
    let results = logs.around(&shaders, out.force.into(), |permitted| {
        let examined = |folder: &_| permitted.and_then(|()| examine(check.into(), &compilers, run, folder));
        out.hold(&inputs, examined).map(|it| (obstacles(&it), it))
    })?;
    results.run.notes.iter().filter(|note| *note != NO_GPU).for_each(|note| println!("note: {note}"));
    inspection::write(&mut crate::output::stdout(), &results, &out.out, message_format.into())?;
    println!("Results are in {}", out.out.display());
    results.note_on_pixels().iter().for_each(|note| println!("{note}"));
    Exit::of([&results])
}

fn examine(
    mut check: CheckOptions,
    compilers: &CompilerOptions,
    mut run: RunOptions,
    folder: &ResultsFolder,
) -> Result<Results> {
    let reporter = &TerminalReporter::default();
    let (_frame, notes) = check.open_frame()?;
    notes.iter().for_each(|note| reporter.note(note));
    let check = check.completed()?;
    // Whoever declares a swizzle has said what is meant, so nothing else is merely a warning.
    run.policy.warnings |= check.output.and_then(Output::swizzle).is_some();
    let is_named = |name: &String| check.with.contains(name) || check.then.iter().any(|step| step.program() == name);
    if let Some((name, _)) = compilers.versions().into_iter().find(|(name, _)| !is_named(name)) {
        bail!("--compiler gives {name}, but --with does not name it");
    }
    let compilers = &Compilers::with_reuse(&compilers.toolchain()?, run.timeout, run.reuse());
    check::check(&check, Session { compilers, run: &run, folder, reporter, embedded: &EMBEDDED })
}

/// What kept each build from being checked.
fn obstacles(results: &Results) -> Vec<String> {
    let told = |result: &TestResult| Some(format!("{}: {}:\n{}", result.build, obstacle(result)?, result.message));
    results.results.iter().filter_map(told).collect()
}
