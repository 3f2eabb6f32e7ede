//! The options of `chromacheck check`.

use std::path::PathBuf;
use std::str::FromStr;

use chromacheck_compilers::toolchain::compiler_name;
use chromacheck_core::model::{Size, VariableRef};
use chromacheck_engine::case::{ImageOptions, NamedValue, split_arguments};

use crate::lint::ShaderOptions;

/// `chromacheck check --help` describes each.
pub struct CheckOptions {
    pub path: PathBuf,
    pub ycbcr: Vec<VariableRef>,
    pub with: Vec<String>,
    pub own_flags: Vec<OwnFlags>,
    pub shader: ShaderOptions,
    pub values: Vec<NamedValue>,
    pub layout: Vec<String>,
    pub vertex: Option<PathBuf>,
    pub vertex_entry: Option<String>,
    pub vertex_flags: Option<String>,
    pub target: Option<Size>,
    pub save_case: Option<PathBuf>,
    pub flags: Vec<String>,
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
