//! A build: a list of steps, each from one language to another, that ends in SPIR-V.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_core::model::Language;
use chromacheck_core::model::words::{Word, stored_as_text, words};

use crate::kind::{CompilerKind, compiler_name};
use crate::program::Tool;

/// spirv-opt's flag takes a list of SET:BINDING. Without one, it gets each binding that a texture and a sampler share.
pub const COMBINE: &str = "--convert-to-sampled-image";

words! {
    /// How slangc gets to SPIR-V. Either way it is one step, since no other program sees the GLSL.
    #[derive(Default)]
    pub enum Route as "route" {
        #[default]
        Direct = "direct",
        Glsl = "glsl" | "via-glsl",
    }
}

/// The compiler that reads the source, with its options, and the steps after it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    pub kind: CompilerKind,
    /// Passed as written.
    pub flags: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub route: Route,
    /// Each reads what the one before it wrote.
    pub then: Vec<Step>,
}

/// A step after the first. It is written as a command line with no files, such as `spirv-cross --hlsl`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// The name and the kind of an installed compiler. `None` for spirv-opt.
    pub compiler: Option<(String, CompilerKind)>,
    pub flags: Vec<String>,
}

impl Build {
    /// A build of one step, with no defines.
    pub fn plain(kind: CompilerKind, flags: Vec<String>) -> Self {
        Self { kind, flags, defines: Vec::new(), route: Route::Direct, then: Vec::new() }
    }

    pub fn followed_by(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        Self { then: self.then.iter().cloned().chain(steps).collect(), ..self.clone() }
    }

    /// The name and the kind of each installed compiler that it runs, if the first step's is called `first`.
    pub fn compilers<'a>(&'a self, first: &'a str) -> impl Iterator<Item = (&'a str, CompilerKind)> {
        let later = self.then.iter().flat_map(|step| &step.compiler).map(|(name, kind)| (name.as_str(), *kind));
        (self.kind != CompilerKind::Spirv).then_some((first, self.kind)).into_iter().chain(later)
    }

    pub fn runs_spirv_opt(&self) -> bool {
        self.then.iter().any(|step| step.compiler.is_none())
    }

    /// This build cut short at each earlier step that gives a module, the longest first.
    pub fn shortened(&self) -> impl Iterator<Item = Self> {
        let gives_module = |&kept: &usize| self.then[..kept].last().is_none_or(|it| it.output() == Language::Spirv);
        let cut = |kept| Self { then: self.then[..kept].to_vec(), ..self.clone() };
        (0..self.then.len()).rev().filter(gives_module).map(cut)
    }

    /// The step of that number, from 0, as users write it.
    pub fn step_name(&self, number: usize) -> String {
        let later = number.checked_sub(1).and_then(|index| self.then.get(index));
        later.map_or_else(|| Self { then: Vec::new(), ..self.clone() }.to_string(), Step::to_string)
    }
}

impl Step {
    pub fn spirv_opt(flags: Vec<String>) -> Self {
        Self { compiler: None, flags }
    }

    pub fn of(kind: CompilerKind, flags: &[&str]) -> Self {
        Self { compiler: Some((kind.to_string(), kind)), flags: flags.iter().map(|&flag| flag.to_owned()).collect() }
    }

    /// spirv-opt's cure for each texture and sampler that share a binding. Its pass leaves the sampler behind, which
    /// `-O` removes.
    pub fn combining() -> Self {
        Self::spirv_opt(vec![COMBINE.to_owned(), "-O".to_owned()])
    }

    pub fn from_words(words: &[String]) -> Result<Self, String> {
        let (program, flags) = words.split_first().ok_or("a step starts with a program, as in `spirv-cross --hlsl`")?;
        if program == Tool::SpirvOpt.name() {
            return Ok(Self::spirv_opt(flags.to_vec()));
        }
        match compiler_name(program).map_err(|error| format!("{error}. A step may also run spirv-opt"))? {
            (_, CompilerKind::Spirv) => Err("`spirv` stands for ready SPIR-V, and is no step".to_owned()),
            compiler => Ok(Self { compiler: Some(compiler), flags: flags.to_vec() }),
        }
    }

    pub fn program(&self) -> &str {
        self.compiler.as_ref().map_or(Tool::SpirvOpt.name(), |(name, _)| name)
    }

    pub fn accepts(&self, language: Language) -> bool {
        self.compiler.as_ref().map_or(language == Language::Spirv, |(_, kind)| kind.compiler().accepts(language))
    }

    pub fn output(&self) -> Language {
        self.compiler.as_ref().map_or(Language::Spirv, |(_, kind)| kind.compiler().output(&self.flags))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_words::join([self.program()].into_iter().chain(self.flags.iter().map(String::as_str))))
    }
}

impl FromStr for Step {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::from_words(&shell_words::split(typed).map_err(|_| "a quote in the step is never closed")?)
    }
}

stored_as_text!(Step);

/// For example `glslang --auto-sampled-textures`, or `dxc then spirv-opt -O`.
impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = (self.route == Route::Glsl).then_some("-emit-spirv-via-glsl");
        let first = [self.kind.name()].into_iter().chain(route).chain(self.flags.iter().map(String::as_str));
        write!(f, "{}", first.format(" "))?;
        self.then.iter().try_for_each(|step| write!(f, " then {step}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_cut_short_only_where_there_is_a_module() {
        let steps = ["spirv-cross@sid --hlsl", "dxc -D 'A=1 + 1'", "spirv-opt -O"].map(|step| step.parse().unwrap());
        let build = Build::plain(CompilerKind::Glslang, Vec::new()).followed_by(steps);
        assert_eq!(
            build.shortened().map(|it| it.to_string()).collect_vec(),
            ["glslang then spirv-cross@sid --hlsl then dxc -D 'A=1 + 1'", "glslang"]
        );
        assert_eq!(build.compilers("glslang").map(|(name, _)| name).join(" "), "glslang spirv-cross@sid dxc");
        assert_eq!([0, 3].map(|number| build.step_name(number)), ["glslang", "spirv-opt -O"]);
    }
}
