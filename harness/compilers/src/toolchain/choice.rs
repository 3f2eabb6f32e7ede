//! Compilers as users name them.

use std::path::PathBuf;
use std::str::FromStr;

use crate::kind::{CompilerKind, compiler_name};
use crate::program::{Form, find_in};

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
        let has_library = kind.compiler().file_names().iter().any(|name| Form::of(name.as_ref()) == Form::Library);
        let found = match given {
            _ if given.is_dir() => find_in(&given, &kind.compiler().file_names()),
            _ if Form::of(&given) != Form::Library => which::which(&given).or_else(|_| which::which(path)).ok(),
            _ if !has_library => return Err(format!("{path} is a library; name {kind}'s executable")),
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
