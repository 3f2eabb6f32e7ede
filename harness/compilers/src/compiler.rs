//! All that differs from one compiler to another. Each has a folder that implements this.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use chromacheck_core::model::{Language, Stage};
use chromacheck_process::Channel;
use chromacheck_spirv::Finding;

use crate::flags::{Arguments, Shift};
use crate::job::{Build, Source};
use crate::preset::Preset;
use crate::program::{Origin, Program};
use crate::version::first_version_in;

/// A library that does a program's work in a worker, which spares a start for each shader.
pub struct Hosted {
    pub library: PathBuf,
    pub worker: Command,
}

pub trait Compiler: Sync {
    /// What its command lines start with, as people type them.
    fn command_name(&self) -> &'static str;

    /// Whether it is among the compilers of a case in `language` that names none.
    fn takes(&self, language: Language) -> bool;

    /// Whether it takes `language` when it is asked for by name.
    fn accepts(&self, language: Language) -> bool {
        self.takes(language)
    }

    /// What it is known to lack for this source, so that it is not run in vain.
    fn lacks_for(&self, _source: &Source) -> Option<String> {
        None
    }

    /// Whether some builds of it leave HLSL out.
    fn may_lack_hlsl(&self) -> bool {
        false
    }

    /// Whether a case that does not name it simply goes without it where it is not installed.
    fn is_optional(&self) -> bool {
        false
    }

    // Finding it.

    /// The names of its program or library, the best first.
    fn file_names(&self) -> Vec<String>;

    /// The one that `setup` installed below `root`.
    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)>;

    /// The starts of the names of the libraries that do its real work.
    fn library_stems(&self) -> &'static [&'static str];

    /// The ways to get it under `name`, other than `--compiler`, as the start of a list.
    fn how_to_install(&self, name: &str) -> String {
        match name.contains('@') {
            true if self.has_other_versions() => format!("run `chromacheck setup {name}`, or "),
            true => String::new(),
            false => "run `chromacheck setup`, set VULKAN_SDK, or ".to_owned(),
        }
    }

    /// Whether `setup NAME@VERSION` installs it.
    fn has_other_versions(&self) -> bool {
        false
    }

    fn version_flag(&self) -> &'static str {
        "--version"
    }

    /// The version in what it prints for that flag.
    fn version_in(&self, printed: &str) -> Option<String> {
        first_version_in(printed)
    }

    /// Whether only the first two numbers of this version can be compared.
    fn is_undated(&self, _numbers: &[u32]) -> bool {
        false
    }

    // Its command line.

    /// The user's flags, and what they leave open.
    fn arguments(&self, source: &Source, build: &Build, version: &str) -> Arguments;

    fn stage(&self, flags: &[String]) -> Option<Stage>;

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str>;

    fn entry_flags(&self, entry: &str) -> Vec<String>;

    /// Whether one of the flags is spelt as only this compiler spells it.
    fn recognises(&self, flags: &[String]) -> bool;

    /// Flags from a build script, as it takes them.
    fn respelt(&self, flags: Vec<String>) -> Vec<String> {
        flags
    }

    /// `None` when it has no such flag, or does that anyway.
    fn preset_flags(&self, preset: Preset, build: &Build) -> Option<&'static str>;

    /// The same build by way of GLSL, if it has such a route and the flags leave the choice open.
    fn through_glsl(&self, _build: &Build) -> Option<Build> {
        None
    }

    /// The flags that add lines and names. The one that disturbs the code least comes first.
    fn debug_flags(&self) -> &'static [&'static str];

    /// The flag that merges each HLSL texture with its sampler.
    fn combining_flag(&self) -> Option<&'static str> {
        None
    }

    /// The flag that gives a binding to each HLSL resource with no register, if it must be asked to.
    fn numbering_flag(&self) -> Option<&'static str> {
        None
    }

    fn shift_flags(&self, shift: &Shift) -> Vec<String>;

    // Running it.

    /// `None` for a program that is only ever run as an executable.
    fn hosted(&self, _program: &Program, _root: &Path) -> Result<Option<Hosted>> {
        Ok(None)
    }

    /// The loop of `chromacheck worker NAME`.
    fn serve(&self, _channel: Channel) -> Result<()> {
        bail!("{} has no library that this program loads", self.command_name())
    }

    /// Whether a byte-order mark in an included file is an error to it.
    fn rejects_byte_order_marks(&self) -> bool {
        false
    }

    // Advice.

    /// How to make one combined image sampler of a split pair in HLSL or Slang.
    fn combining_advice(&self, finding: &Finding, version: &str) -> String;

    /// How to make it unroll a loop, as a sentence.
    fn unrolling_advice(&self, language: Language) -> Option<&'static str>;
}
