//! The programs that are looked for, and what is known of one once it is found.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::CompilerKind;
use crate::model::words::words;

words! {
    #[allow(clippy::enum_variant_names, reason = "they are the programs' names")]
    pub enum Tool as "tool" {
        SpirvVal = "spirv-val",
        SpirvOpt = "spirv-opt",
        SpirvAs = "spirv-as",
        SpirvDis = "spirv-dis",
        SpirvCross = "spirv-cross",
    }
}

words! {
    pub enum Origin as "origin" {
        Override = "--compiler",
        Pinned = "pinned",
        /// The pinned DXC.
        ThirdParty = "third-party",
        /// Installed by `setup NAME@VERSION`.
        Extra = "setup",
        VulkanSdk = "VULKAN_SDK",
        Path = "PATH",
    }
}

/// How a program is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Executable,
    /// A shared library, loaded by a worker.
    Library,
    /// The worker that links shaderc.
    Worker,
}

pub const SHADERC_WORKER: &str = "chromacheck-shaderc";

impl Form {
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match name {
            _ if name.starts_with(SHADERC_WORKER) => Self::Worker,
            _ if name.ends_with(DLL_SUFFIX) || name.contains(".so.") => Self::Library,
            _ => Self::Executable,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub origin: Origin,
    /// As the program gives it, or `unknown`.
    pub version: String,
    /// Of its contents and those of its libraries, in hexadecimal.
    pub hash: String,
}

#[derive(Clone, Debug)]
pub struct InstalledCompiler {
    /// `slangc`, or `slangc@2025.1` beside it.
    pub name: String,
    pub kind: CompilerKind,
    pub program: Program,
}

/// A user's own compiler: `NAME=PATH`.
#[derive(Clone, Debug)]
pub struct CompilerOverride {
    pub name: String,
    pub kind: CompilerKind,
    pub path: PathBuf,
}

impl FromStr for CompilerOverride {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (name, path) = typed.split_once('=').ok_or("expected NAME=PATH, as in dxc=/opt/dxc/bin/dxc")?;
        let (name, kind) = compiler_name(name)?;
        if kind == CompilerKind::Spirv {
            return Err("`spirv` stands for ready SPIR-V, and has no program".to_owned());
        }
        let given = std::path::absolute(path).map_err(|error| format!("no path for {name}: {error}"))?;
        let found = match given {
            _ if given.is_dir() => find_in(&given, &file_names(kind)),
            _ if Form::of(&given) != Form::Library => which::which(&given).or_else(|_| which::which(path)).ok(),
            _ if kind != CompilerKind::Dxc => return Err(format!("{path} is a library; name {kind}'s executable")),
            _ => given.is_file().then(|| given.clone()),
        };
        let problem = match given.metadata() {
            Ok(file) if file.is_dir() => format!("holds no {kind}"),
            Ok(_) => "is not executable".to_owned(),
            Err(_) => "does not exist".to_owned(),
        };
        found.map(|path| Self { name, kind, path }).ok_or_else(|| format!("{path} {problem}"))
    }
}

/// The printed spelling and the kind of `KIND` or `KIND@LABEL`.
pub fn compiler_name(typed: &str) -> Result<(String, CompilerKind), String> {
    let (kind, label) = typed.split_at(typed.find('@').unwrap_or(typed.len()));
    let kind: CompilerKind = kind.parse()?;
    // The name becomes part of tests' names and of file names.
    if label == "@" || !label.chars().skip(1).all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c)) {
        return Err(format!("in `{typed}`, follow @ with letters, digits and . _ + - only"));
    }
    Ok((format!("{kind}{label}"), kind))
}

pub fn executable(name: &str) -> String {
    format!("{name}{EXE_SUFFIX}")
}

pub fn library(name: &str) -> String {
    format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

/// Best first.
pub fn file_names(kind: CompilerKind) -> Vec<String> {
    match kind {
        CompilerKind::Glslang => vec![executable("glslang"), executable("glslangValidator")],
        CompilerKind::Shaderc => vec![executable("glslc")],
        CompilerKind::Dxc => vec![library("dxcompiler"), executable("dxc")],
        CompilerKind::Slangc => vec![executable("slangc")],
        CompilerKind::Spirv => Vec::new(),
    }
}

/// Looks in an install prefix, or a plain folder.
pub fn find_in(prefix: &Path, names: &[String]) -> Option<PathBuf> {
    let folders = [prefix.to_owned(), prefix.join("bin"), prefix.join("lib")];
    names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
}
