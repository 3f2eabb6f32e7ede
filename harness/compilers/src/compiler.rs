//! All that differs from one compiler to another. Each has a folder that implements these traits.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use chromacheck_core::model::{Language, Stage};
use chromacheck_process::Channel;
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::dependencies::Dependencies;
use crate::flags::{Arguments, Shift};
use crate::job::{CompileOutcome, Source};
use crate::kind::CompilerKind;
use crate::preset::Preset;
use crate::program::{Origin, Program};
use crate::setup::Platform;
use crate::version::first_version_in;

/// A compiler library and the worker that loads it, which avoids starting a process for each shader.
pub struct LibraryWorker {
    pub library: PathBuf,
    pub worker: Command,
}

/// The languages that it reads and writes.
pub trait Compiler: Installation + Invocation + Advice + Sync {
    /// Whether it is used by default for a case in `language` that names no compilers.
    fn takes(&self, language: Language) -> bool;

    /// Whether it takes `language` when it is asked for by name.
    fn accepts(&self, language: Language) -> bool {
        self.takes(language)
    }

    /// What it writes under these flags.
    fn output(&self, _flags: &[String]) -> Language {
        Language::Spirv
    }

    /// A feature that this source needs and the compiler is known to lack, so that it is not run in vain.
    fn lacks_for(&self, _source: &Source) -> Option<String> {
        None
    }

    /// The compiler whose language and flags it is still learning. A source that only the other takes is not at fault.
    fn imitates(&self) -> Option<CompilerKind> {
        None
    }

    /// Whether some source or flag makes it write a combined image sampler.
    fn can_combine(&self) -> bool {
        true
    }

    /// Whether it can gather loose uniforms, and so compile the translation of an OpenGL shader.
    fn takes_opengl(&self) -> bool {
        false
    }

    /// Whether some builds of it leave HLSL out.
    fn may_lack_hlsl(&self) -> bool {
        false
    }
}

/// Finding it, and telling which build it is.
pub trait Installation {
    /// The names of its program or library, the best first.
    fn file_names(&self) -> Vec<String>;

    /// The one that `setup` installed below `root`.
    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)>;

    /// Whether a case that does not name it simply goes without it where it is not installed.
    fn is_optional(&self) -> bool {
        false
    }

    /// Whether it has a `setup NAME` of its own. It is then looked for only when it is needed, and slows nothing else.
    fn is_on_request(&self) -> bool {
        false
    }

    /// Whether a program of its name in `VULKAN_SDK` or on `PATH` can be taken for it.
    fn is_known_by_name(&self) -> bool {
        true
    }

    /// Name prefixes of the shared libraries that do its real work.
    fn library_stems(&self) -> &'static [&'static str] {
        &[]
    }

    /// Bytes that are in its real code, and in no launcher. Most hold the name of SPIR-V's standard instruction set.
    fn mark(&self) -> &'static [u8] {
        b"GLSL.std.450"
    }

    /// Advice on installing it as `name`. The caller appends the last option, `--compiler`.
    fn how_to_install(&self, name: &str) -> String {
        let is_set_up =
            Platform::HERE == Platform::Linux || Platform::HERE == Platform::Windows && self.is_set_up_on_windows();
        match name.contains('@') || self.is_on_request() {
            true if is_set_up && self.has_other_versions() => format!("run `chromacheck setup {name}`, or "),
            true => String::new(),
            false if is_set_up => "run `chromacheck setup`, set VULKAN_SDK, or ".to_owned(),
            false => format!("{}, or ", Platform::HERE.tools_advice()),
        }
    }

    /// Whether `setup` installs it on Windows too.
    fn is_set_up_on_windows(&self) -> bool {
        false
    }

    /// Whether `setup NAME@VERSION` installs it.
    fn has_other_versions(&self) -> bool {
        self.is_on_request()
    }

    fn version_flag(&self) -> &'static str {
        "--version"
    }

    /// The version in what it prints for that flag.
    fn version_in(&self, printed: &str) -> Option<String> {
        first_version_in(printed)
    }

    /// Whether this version lacks its release date, so that only its first two numbers can be compared.
    fn is_undated(&self, _numbers: &[u32]) -> bool {
        false
    }
}

/// Reading and writing its command line, and running it.
pub trait Invocation {
    /// The command's name, as users type it.
    fn command_name(&self) -> &'static str;

    /// The full command line: the user's flags, plus defaults for whatever they do not set.
    fn arguments(&self, source: &Source, build: &Build, version: &str) -> Arguments;

    /// The names and contents of the files that this command line needs beside the source.
    fn support_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn stage(&self, _flags: &[String]) -> Option<Stage> {
        None
    }

    fn entry<'a>(&self, _flags: &'a [String]) -> Option<&'a str> {
        None
    }

    fn entry_flags(&self, _entry: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether one of the flags is spelt as only this compiler spells it.
    fn recognises(&self, _flags: &[String]) -> bool {
        false
    }

    /// The flag, with its value, that asks for an output that chromacheck cannot use.
    fn other_target(&self, _flags: &[String]) -> Option<String> {
        None
    }

    /// Rewrites flags from a build script into the spelling that this compiler accepts.
    fn respelt(&self, flags: Vec<String>) -> Vec<String> {
        flags
    }

    /// The flags for a preset. `None` when the compiler has no such flag, or does that anyway.
    fn preset_flags(&self, _preset: Preset, _build: &Build) -> Option<&'static str> {
        None
    }

    /// The same build by way of GLSL, if it has such a route and the flags leave the choice open.
    fn through_glsl(&self, _build: &Build) -> Option<Build> {
        None
    }

    /// The flags that add lines and names. The one that disturbs the code least comes first.
    fn debug_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// The flag that merges each HLSL texture with its sampler.
    fn combining_flag(&self) -> Option<&'static str> {
        None
    }

    /// The flag that gives a binding to each HLSL resource with no register, if it must be asked to.
    fn numbering_flag(&self) -> Option<&'static str> {
        None
    }

    fn shift_flags(&self, _shift: &Shift) -> Vec<String> {
        Vec::new()
    }

    /// The library and worker that can run `program`. `None` if it is only ever run as an executable.
    fn library_worker(&self, _program: &Program, _root: &Path) -> Result<Option<LibraryWorker>> {
        Ok(None)
    }

    /// The loop of `chromacheck worker NAME`.
    fn serve(&self, _channel: Channel) -> Result<()> {
        bail!("{} has no library that this program loads", self.command_name())
    }

    /// The flags that make it also write a depfile. `None` if it cannot, or if `flags` ask for one already.
    fn depfile_flags(&self, _program: &Program, _flags: &[String]) -> Option<&'static [&'static str]> {
        None
    }

    /// Those of the `guessed` files that its depfile may leave out. `None` if it may leave out others too.
    fn beyond_depfile(&self, _guessed: &Dependencies) -> Option<Vec<PathBuf>> {
        Some(Vec::new())
    }

    /// Whether it refuses an included file for its encoding, and so is given a copy in plain UTF-8, as of the source.
    fn rejects_encoding_of(&self, _included: &[u8]) -> bool {
        false
    }

    /// What the log of a failure means, where it is in this compiler's own words.
    fn failure(&self, _log: &str) -> Option<CompileOutcome> {
        None
    }
}

/// What its users can do about a broken rule.
pub trait Advice {
    /// Advice on turning a separate texture and sampler into one combined image sampler, in any language but GLSL.
    fn combining_advice(&self, finding: &Finding, version: &str) -> String;

    /// How to make it unroll a loop, as a sentence.
    fn unrolling_advice(&self, _language: Language) -> Option<&'static str> {
        None
    }
}
