//! What `check` and `lint` are told of a shader.

use chromacheck_core::model::{Language, Stage};
use chromacheck_inspect::lint::ShaderOptions;
use chromacheck_report::DiagnosticFormat;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ShaderArgs {
    /// glsl, hlsl, slang, wgsl, spirv or spirv-asm [default: from the flags or the file name]
    #[arg(long)]
    pub language: Option<Language>,
    /// The shader stage [default: from the flags, the source or the file name, else fragment]
    #[arg(long)]
    pub stage: Option<Stage>,
    /// The entry point [default: from the flags, else every marked one, else main]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
}

impl From<ShaderArgs> for ShaderOptions {
    fn from(args: ShaderArgs) -> Self {
        Self { language: args.language, stage: args.stage, entry: args.entry }
    }
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageFormat {
    /// file:line:col: error: ...
    #[default]
    #[value(alias = "gnu", alias = "clang")]
    Gcc,
    /// file(line,col): error ..., for Visual Studio
    #[value(alias = "vs")]
    Msvc,
}

impl From<MessageFormat> for DiagnosticFormat {
    fn from(format: MessageFormat) -> Self {
        match format {
            MessageFormat::Gcc => Self::Gcc,
            MessageFormat::Msvc => Self::Msvc,
        }
    }
}
