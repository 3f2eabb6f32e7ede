//! What the user says of the shader to check.

use std::path::PathBuf;
use std::str::FromStr;

use crate::case::{ImageOptions, NamedValue, split_arguments};
use crate::lint::ShaderOptions;
use crate::model::{Size, VariableRef};
use crate::toolchain::compiler_name;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// GLSL, HLSL, Slang, or SPIR-V as a binary or as assembly. It is never altered
    #[arg(value_name = "SHADER")]
    pub path: PathBuf,
    /// A YCbCr image; repeat for several [default: the shader's only texture]
    #[arg(long, value_name = "NAME|SET:BINDING", value_delimiter = ',')]
    pub ycbcr: Vec<VariableRef>,
    /// A compiler; repeat for several [default: every one that takes the language]
    #[arg(long, value_name = "COMPILER", value_delimiter = ',')]
    pub with: Vec<String>,
    /// More flags for one compiler, as slangc="-O0 -fvk-use-dx-layout"
    #[arg(long = "flags", value_name = "COMPILER=FLAGS")]
    pub own_flags: Vec<OwnFlags>,
    #[command(flatten)]
    pub shader: ShaderOptions,
    /// A buffer member, constant, input or other texture's colour, as opacity=1 or tint=1,0.5,0
    #[arg(long = "set", alias = "value", value_name = "NAME=VALUE")]
    pub values: Vec<NamedValue>,
    /// The application's descriptor layout, as 0:0=uniform-buffer,0:1=combined*2, or a YAML file
    #[arg(long, value_name = "SET:BINDING=TYPE")]
    pub layout: Vec<String>,
    /// Your own vertex shader, in place of the generated one
    #[arg(long, value_name = "FILE")]
    pub vertex: Option<PathBuf>,
    /// [default: main]
    #[arg(long, value_name = "NAME", requires = "vertex")]
    pub vertex_entry: Option<String>,
    /// Its flags, beyond the shader's defines and includes
    #[arg(long, value_name = "FLAGS", requires = "vertex", allow_hyphen_values = true)]
    pub vertex_flags: Option<String>,
    /// The size of the output [default: the frame's]
    #[arg(long, value_name = "WxH")]
    pub target: Option<Size>,
    /// Write the equivalent case, for `run`
    #[arg(long, value_name = "FILE.yaml")]
    pub save_case: Option<PathBuf>,
    /// The compiler's own flags, or its whole command line. The other compilers get its defines, includes, register
    /// shifts, stage and entry point
    #[arg(last = true)]
    pub flags: Vec<String>,
    #[command(flatten)]
    pub image: ImageOptions,
}

#[derive(Clone)]
pub struct OwnFlags {
    pub compiler: String,
    pub words: Vec<String>,
}

impl FromStr for OwnFlags {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (compiler, line) = typed.split_once('=').ok_or("write COMPILER=FLAGS, as in dxc=\"-O0 -Zi\"")?;
        Ok(Self { compiler: compiler_name(compiler)?.0, words: split_arguments(line)? })
    }
}
