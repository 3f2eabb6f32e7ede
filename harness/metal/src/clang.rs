//! Compiles Metal source for this CPU, against the stand-in, and loads it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use chromacheck_core::model::Stage;
use chromacheck_core::request::RenderOutcome;
use chromacheck_process::{Finished, Scratch, run_to_end};

use crate::Outcome;
use crate::entry_point::{Caller, SOURCE_FILE};
use crate::stage::CompiledStage;

const HEADERS: [(&str, &str); 3] = [
    ("metal_stdlib", include_str!("../stand-in/metal_stdlib")),
    ("simd/simd.h", include_str!("../stand-in/simd/simd.h")),
    ("stage.h", include_str!("stage.h")),
];
/// As in Metal, a literal is a float. The few functions of the C library that are called come from this process.
/// Unoptimised, a large picture could take long enough to be taken for a hang.
const FLAGS: &str = "--no-default-config -std=c++23 -fdeclspec -Xclang -cl-single-precision-constant -ffp-contract=off \
    -O1 -fno-strict-aliasing -fno-exceptions -w -fno-color-diagnostics -I. -shared -fPIC -nostdlib \
    -fvisibility-inlines-hidden";
/// The supervisor's own time-out is usually shorter.
const LONGEST_COMPILE: Duration = Duration::from_secs(600);
/// Neighbouring tests and their controls mostly share their source.
const STAGES_KEPT: usize = 256;

/// Clang's first error.
#[derive(Clone)]
pub struct SourceError {
    pub words: String,
    /// Its line, if that is in the shader's own functions and not in one of SPIRV-Cross's helpers.
    pub own_line: Option<String>,
}

pub type Compiled = Result<Rc<CompiledStage>, SourceError>;

pub struct Clang {
    program: PathBuf,
    folder: Scratch,
    compiled: HashMap<String, Compiled>,
    /// Names each library, since the loader gives back the one that it has for a path.
    count: usize,
}

impl Clang {
    pub fn new(program: PathBuf) -> Result<Self> {
        let folder = Scratch::private()?;
        folder.create_folder(&folder.path().join("simd"))?;
        for (name, text) in HEADERS {
            fs::write(folder.path().join(name), text).context("cannot write the stand-in for Metal")?;
        }
        Ok(Self { program, folder, compiled: HashMap::new(), count: 0 })
    }

    pub fn compile(&mut self, source: String, stage: Stage) -> Outcome<Compiled> {
        if let Some(compiled) = self.compiled.get(&source) {
            return Ok(compiled.clone());
        }
        if self.compiled.len() == STAGES_KEPT {
            self.compiled.clear();
        }
        let compiled = self.build(&source, Caller::of(&source, stage)?);
        let compiled = compiled.map_err(|error| RenderOutcome::Error(format!("{error:#}")))?;
        self.compiled.insert(source, compiled.clone());
        Ok(compiled)
    }

    fn build(&mut self, source: &str, Caller { code, smooth, helper_lines }: Caller) -> Result<Compiled> {
        self.count += 1;
        let (folder, library) = (self.folder.path(), self.folder.path().join(format!("stage-{}.so", self.count)));
        fs::write(folder.join(SOURCE_FILE), source).context("cannot write the Metal source")?;
        fs::write(folder.join("caller.cpp"), code).context("cannot write the Metal source's caller")?;
        let mut command = Command::new(&self.program);
        command.current_dir(folder).env("TMPDIR", folder);
        command.args(FLAGS.split_whitespace()).args(["caller.cpp", "-o"]).arg(&library);
        let Finished { status, printed } = run_to_end(command, LONGEST_COMPILE).context("cannot start Clang")?;
        if status.is_some_and(|status| status.success()) {
            let loaded = CompiledStage::load(&library, smooth)?;
            fs::remove_file(library)?;
            return Ok(Ok(Rc::new(loaded)));
        }
        // Clang's own errors, such as a linker's, begin with its name. The others begin with a place.
        let mut errors = printed.lines().filter(|line| !line.starts_with("clang"));
        let Some((place, words)) = errors.find_map(|line| line.split_once(": error: ")) else {
            bail!("Clang, which needs the system's `ld` here, failed: {}", printed.trim());
        };
        let number = place.split_once(SOURCE_FILE).and_then(|(_, rest)| rest.split(':').nth(1)?.parse::<usize>().ok());
        let line = number.filter(|&number| number > helper_lines).and_then(|number| source.lines().nth(number - 1));
        Ok(Err(SourceError { words: words.to_owned(), own_line: line.map(|line| line.trim().to_owned()) }))
    }
}
