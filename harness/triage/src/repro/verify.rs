//! Building and running a reproducer, as its reader will.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use chromacheck_compilers::toolchain::{Form, Package, Tool};
use chromacheck_compilers::{CompileOutcome, Compilers, Reuse, explain};
use chromacheck_core::model::words::{Word, words};
use chromacheck_core::ownership::Overwrite;
use chromacheck_core::request::Api;
use chromacheck_engine::results::Status;
use chromacheck_oracle::reference::Fault;
use chromacheck_process::{Finished, run_to_end};

use super::contents::Contents;
use super::{Options, Reproducer, reduced, script};

/// The variable that gives each kind of failure its own exit code in the C program. Without it, each exits with 1.
const DETAILED_EXIT: &str = "REPRO_DETAILED_EXIT";
const WRONG_PIXELS: i32 = 3;
const INVALID_MODULE: i32 = 4;
const NOT_CONVERTED: i32 = 5;
const CANNOT_RUN: [i32; 2] = [2, 77];

const LONGEST_BUILD: Duration = Duration::from_secs(300);

pub struct Agreement {
    /// What the reproducer printed.
    pub output: String,
    pub expected: Behaviour,
    pub found: Behaviour,
    /// Messages of the validation layers that only one of the test and the reproducer gets.
    pub unmatched_messages: Vec<String>,
}

words! {
    pub enum Behaviour as "behaviour" {
        Passes = "passes",
        IsWrong = "draws wrong pixels",
        Builds = "builds its pipeline",
        IsNotConverted = "builds a pipeline that lacks the conversion",
        BreaksARule = "breaks a rule",
        Dies = "crashes or is refused",
        Hangs = "hangs",
        FailsToCompile = "fails to compile",
    }
}

impl Agreement {
    pub fn holds(&self) -> bool {
        self.expected == self.found && self.unmatched_messages.is_empty()
    }
}

impl Reproducer {
    /// Builds and runs a temporary copy, so that the reproducer's folder gets nothing that identifies this machine.
    pub fn verify(&self, options: &Options) -> Result<Agreement> {
        let copy = chromacheck_process::Scratch::new()?;
        Contents::of(self)?.write(copy.path(), Overwrite::OwnOnly)?;
        match &self.parts.draws {
            _ if self.fails_to_compile() => self.verify_compiling(copy.path(), options),
            Err(ending) => bail!("there is no program to verify: {}", ending.message()),
            Ok(_) if self.is_unsafe_to_run() => bail!("the test was not rendered, so there is no result to verify"),
            Ok(_) => self.verify_drawing(copy.path(), options),
        }
    }

    /// Builds the C program in `folder`, and returns the command that runs it on the device.
    pub(super) fn built_program(&self, folder: &Path, Options { toolchain, .. }: &Options) -> Result<Command> {
        let driver = self.device.present.as_ref();
        let driver = driver.context("its device is not on this machine; choose another with --device or --driver")?;
        ensure!(
            driver.device.api != Api::Metal,
            "the reproducer is a Vulkan program, which only MoltenVK would run through Metal"
        );
        let api = driver.device.api.title();
        for mut step in build_steps(folder) {
            step.envs(toolchain.pinned("include/vulkan").and(toolchain.pinned("")).map(|it| ("VULKAN_SDK", it)));
            if self.is_gles() {
                let headers = Package::gles().folder_in(toolchain.root()).join("include");
                step.envs(headers.is_dir().then_some(("C_INCLUDE_PATH", headers)));
                step.envs(driver.library().and_then(Path::parent).map(|folder| ("GLES", folder)));
            }
            let (built, log) = finish(step, folder, LONGEST_BUILD)?;
            ensure!(built.is_some_and(|status| status.success()), "it needs a C compiler and {api}'s headers:\n{log}");
        }

        let mut program = driver.command(&folder.join("repro").with_extension(std::env::consts::EXE_EXTENSION));
        program.current_dir(folder).env(DETAILED_EXIT, "1").args(self.result.drawn.then_some(&driver.device.name));
        program.envs(self.device.validates.then_some(("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")));
        Ok(program)
    }

    /// With the shader's module, and then with the reduced one in its place.
    fn verify_drawing(&self, folder: &Path, options: &Options) -> Result<Agreement> {
        let whole = self.run_program(folder, options)?;
        let Some(reduced) = self.reduced().filter(|_| whole.holds()) else { return Ok(whole) };
        std::fs::write(folder.join(self.loaded_as()), &*reduced.spirv)?;
        let reduced = self.run_program(folder, options)?;
        let output = format!("With {} in place of {}:\n{}", reduced::MODULE_FILE, self.loaded_as(), reduced.output);
        Ok(if reduced.holds() { whole } else { Agreement { output, ..reduced } })
    }

    fn run_program(&self, folder: &Path, options: &Options) -> Result<Agreement> {
        let (status, output) = finish(self.built_program(folder, options)?, folder, options.timeout)?;
        let found = match status.map(|status| status.code()) {
            None => Behaviour::Hangs,
            Some(Some(0)) if !self.result.drawn => Behaviour::Builds,
            Some(Some(0)) => Behaviour::Passes,
            Some(Some(NOT_CONVERTED)) => Behaviour::IsNotConverted,
            Some(Some(INVALID_MODULE)) => Behaviour::BreaksARule,
            Some(Some(WRONG_PIXELS)) => Behaviour::IsWrong,
            Some(Some(code)) if CANNOT_RUN.contains(&code) => bail!("it cannot run on this device:\n{output}"),
            Some(_) => Behaviour::Dies,
        };
        // A worker that dies takes the layers' messages with it.
        let has_messages = self.device.validates && self.result.ending.has_picture();
        let unmatched_messages = if has_messages { self.unmatched_messages(&output) } else { Vec::new() };
        Ok(Agreement { output, expected: self.recorded_outcome(), found, unmatched_messages })
    }

    fn recorded_outcome(&self) -> Behaviour {
        let result = &self.result;
        match result.ending.has_picture() {
            true if result.has_wrong_pixels() => Behaviour::IsWrong,
            true if self.fails_by_rule_alone() => Behaviour::BreaksARule,
            true => Behaviour::Passes,
            false if result.is_built() => Behaviour::Builds,
            false if result.has_fault(Fault::NotConverted) => Behaviour::IsNotConverted,
            false if result.status == Status::Timeout => Behaviour::Hangs,
            false => Behaviour::Dies,
        }
    }

    fn unmatched_messages(&self, output: &str) -> Vec<String> {
        let starts = ["Validation Error: [ ", "Validation Warning: [ "];
        let ids = output
            .lines()
            .filter_map(|line| starts.iter().find_map(|start| line.split_once(start)?.1.split(' ').next()));
        let (ours, theirs) = (ids.collect_vec(), self.result.validation.iter().map(|it| it.id.as_str()).collect_vec());
        let is_stray = |id: &&&str| !ours.contains(id) || !theirs.contains(id);
        ours.iter().chain(&theirs).filter(is_stray).unique().map(ToString::to_string).collect()
    }

    fn verify_compiling(&self, folder: &Path, Options { toolchain, timeout, .. }: &Options) -> Result<Agreement> {
        let mut make = Command::new("make");
        make.arg("run");
        for &tool in Tool::ALL {
            make.envs(toolchain.tool(tool).map(|program| (script::variable(tool.name()), &program.path)));
        }
        let placed = self.placed();
        // The script needs a shell.
        let mut are_programs = cfg!(unix);
        for (name, kind) in placed.iter().flat_map(|placed| placed.job.compilers()) {
            let path = &toolchain.compiler(name)?.program.path;
            make.env(script::variable(kind.compiler().command_name()), path);
            are_programs &= Form::of(path) == Form::Executable;
        }
        let (compiles, output) = if are_programs {
            let (status, output) = finish(make, folder, *timeout)?;
            (status.is_some_and(|status| status.success()), output)
        } else {
            let compilers = Compilers::with_reuse(toolchain, *timeout, Reuse::Nothing);
            let all = placed.iter().map(|it| (&it.job.source, compilers.compile(&it.job))).collect_vec();
            let logs = all.iter().map(|(source, compiled)| explain(source, compiled)).join("\n");
            let compiles = all.iter().all(|(_, compiled)| matches!(compiled.outcome, CompileOutcome::Module(_)));
            let why = "`make run` cannot call this compiler here, so chromacheck gave it the same command";
            (compiles, format!("{why}:\n{logs}\n"))
        };
        let found = if compiles { Behaviour::Passes } else { Behaviour::FailsToCompile };
        Ok(Agreement { output, expected: Behaviour::FailsToCompile, found, unmatched_messages: Vec::new() })
    }
}

/// The commands that leave the program in `folder`. On Windows only CMake knows where the C compiler is.
fn build_steps(folder: &Path) -> Vec<Command> {
    let command = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments);
        command
    };
    if cfg!(unix) {
        return vec![command("make", &["repro"])];
    }
    let output = format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE:PATH={}", folder.display());
    vec![
        command("cmake", &["-B", "build", "-DCMAKE_BUILD_TYPE=Release", &output]),
        command("cmake", &["--build", "build", "--config", "Release"]),
    ]
}

/// Runs `command` in `folder`. Returns its status, or `None` after a time-out, and all that it printed.
fn finish(mut command: Command, folder: &Path, timeout: Duration) -> Result<(Option<ExitStatus>, String)> {
    let context = format!("cannot start {}", command.get_program().display());
    command.current_dir(folder);
    let Finished { status, printed } = run_to_end(command, timeout).context(context)?;
    Ok((status, printed))
}
