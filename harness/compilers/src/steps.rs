//! Runs the steps of one job, and validates each module on the way.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Blob, Language, text};
use chromacheck_process::{Call, Death, Launcher, Ran, Trouble};

use super::dependencies::{Dependencies, anchor_paths, include_folder};
use super::flags::{Arguments, joined};
use super::workspace::Workspace;
use crate::build::{Build, Step};
use crate::compiler::{Invocation, LibraryWorker};
use crate::diagnostics::{excerpt, without_colours};
use crate::job::{CompileJob, CompileOutcome, Compiled, Source};
use crate::kind::CompilerKind;
use crate::opengl::{self, Translation};
use crate::spirv_tools::{SpirvTools, optimise, validate};
use crate::toolchain::{Form, Program, Tool, Toolchain};
use crate::{depfile, failure};

/// A step's product, or the outcome that ends the job early.
type Attempt<T> = Result<T, CompileOutcome>;

impl From<anyhow::Error> for CompileOutcome {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }
}

pub struct Steps<'a> {
    toolchain: &'a Toolchain,
    launcher: &'a Launcher,
    job: &'a CompileJob,
    /// What is compiled in place of the job's source.
    translation: Option<&'a Translation>,
    workspace: Workspace,
    commands: Vec<Vec<String>>,
    log: String,
    /// The number of the step that is running, from 0.
    step: usize,
    read: Option<Vec<PathBuf>>,
}

impl<'a> Steps<'a> {
    pub fn new(
        toolchain: &'a Toolchain,
        launcher: &'a Launcher,
        job: &'a CompileJob,
        translation: Option<&'a Translation>,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            toolchain,
            launcher,
            job,
            translation,
            workspace: Workspace::new()?,
            commands: Vec::new(),
            log: String::new(),
            step: 0,
            read: None,
        })
    }

    /// `flags` are the build's own, with their paths made absolute. Also gives the user's files that were read, if known.
    pub fn run(mut self, flags: &[String]) -> (Compiled, Option<Vec<PathBuf>>) {
        let outcome = match self.module(flags) {
            Ok(module) => CompileOutcome::Module(module),
            Err(outcome) => match self.trouble(&outcome) {
                Some(trouble) => CompileOutcome::Error(format!("{} {trouble}", self.program())),
                None => outcome,
            },
        };
        (Compiled { outcome, commands: self.commands, log: self.log, step: self.step }, self.read)
    }

    /// The machine's trouble, if that can explain a failure.
    fn trouble(&self, failure: &CompileOutcome) -> Option<Trouble> {
        // The last words of C++ and of LLVM. They start a line, so quoted source cannot match.
        static NO_MEMORY: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?mi)^(?:terminate called .*'std::bad_alloc'|(?:\w+ )?(?:error: )?out of memory\.?)\r?$";
            Regex::new(pattern).expect("the pattern is constant")
        });
        let last_words = if let CompileOutcome::Crashed(how) = failure { how } else { &self.log };
        let is_explained = matches!(failure, CompileOutcome::Rejected | CompileOutcome::Error(_));
        (self.workspace.trouble())
            .or_else(|| NO_MEMORY.is_match(last_words).then_some(Trouble::OutOfMemory))
            .or_else(|| Trouble::of_limits().filter(|_| !is_explained))
    }

    fn module(&mut self, flags: &[String]) -> Attempt<Blob> {
        let CompileJob { source, build, .. } = self.job;
        self.workspace.write(&source.name, &source.contents)?;
        for (name, contents) in source.embedded.iter().filter(|(name, _)| *name != source.name) {
            self.workspace.write(name, &in_utf_8(contents))?;
        }
        self.read = Some(Vec::new());
        let (file, module) = match (build.kind, source.language) {
            (CompilerKind::Spirv, Language::Spirv) => (source.argument(), source.contents.clone()),
            (CompilerKind::Spirv, Language::SpirvAsm) => (source.output_name(), self.assemble()?),
            (CompilerKind::Spirv, language) | (_, language @ (Language::Spirv | Language::SpirvAsm)) => {
                return Err(CompileOutcome::Error(format!("`{}` does not take {language}", build.kind)));
            }
            _ => (source.output_name(), self.compile(self.job, self.translation, flags)?),
        };
        let scalar = validate::uses_scalar_layout(self.job, &module);
        let environment = validate::environment(&module, &build.flags);
        self.validate(&file, &module, environment, scalar)?;
        let mut made = Source {
            name: file,
            language: Language::Spirv,
            contents: module,
            folder: None,
            embedded: Vec::new(),
            ..source.clone()
        };
        for step in &build.then {
            self.step += 1;
            let said_before = self.log.len();
            made = self.later_step(step, &made, scalar).map_err(|it| self.of_made_input(it, &made, said_before))?;
            if made.language == Language::Spirv {
                let flags = [&build.flags[..], &step.flags].concat();
                self.validate(&made.name, &made.contents, validate::environment(&made.contents, &flags), scalar)?;
            }
        }
        Ok(made.contents)
    }

    /// The program of the step that is running.
    fn program(&self) -> &'a str {
        self.job.build.then[..self.step].last().map_or(&self.job.compiler, Step::program)
    }

    fn later_step(&mut self, step: &Step, input: &Source, scalar: bool) -> Attempt<Source> {
        let language = step.output();
        let (name, contents) = match &step.compiler {
            None => self.optimise(input, &step.flags, scalar)?,
            Some((compiler, kind)) => {
                let (source, build) = (input.clone(), Build::plain(*kind, step.flags.clone()));
                let flags = anchor_paths(&step.flags, input.working_folder.as_deref());
                let job = CompileJob { source, build, compiler: compiler.clone() };
                (input.translated_name(language), self.compile(&job, None, &flags)?)
            }
        };
        // A translation names its entry point `main`.
        let entry = input.entry.clone().filter(|_| language == Language::Spirv);
        Ok(Source { name, language, entry, contents, ..input.clone() })
    }

    /// A later step reads what a tool wrote, so unless its flags are wrong, the source is not to blame for a refusal.
    fn of_made_input(&mut self, failure: CompileOutcome, input: &Source, said_before: usize) -> CompileOutcome {
        let log = &self.log[said_before..];
        if !matches!(failure, CompileOutcome::Rejected) || failure::is_about_flags(log) {
            return failure;
        }
        let lines = excerpt(input, log);
        self.log.extend(lines.into_iter().map(|line| line + "\n"));
        let writer = self.job.build.step_name(self.step - 1);
        CompileOutcome::Invalid { spirv: None, reason: format!("{} rejects what `{writer}` wrote", self.program()) }
    }

    fn assemble(&mut self) -> Attempt<Blob> {
        let CompileJob { source, build, .. } = self.job;
        self.run_tool(Tool::SpirvAs, SpirvTools.arguments(source, build, ""), &source.output_name())
    }

    fn optimise(&mut self, input: &Source, passes: &[String], scalar: bool) -> Attempt<(String, Blob)> {
        let output = format!("{}.opt.spv", input.name.strip_suffix(".spv").unwrap_or(&input.name));
        let environment = validate::environment(&input.contents, &self.job.build.flags);
        let mut arguments = Arguments::default()
            .add_if(joined(passes, "--target-env").is_none(), &[&format!("--target-env={environment}")])
            .add_if(scalar, &["--scalar-block-layout"]);
        arguments.0.extend(optimise::completed(passes, &input.contents));
        let module = self.run_tool(Tool::SpirvOpt, arguments.add(&[&input.name, "-o", &output]), &output)?;
        Ok((output, module))
    }

    /// Runs the first step of `job`, on `translation` if there is one.
    fn compile(&mut self, job: &CompileJob, translation: Option<&Translation>, flags: &[String]) -> Attempt<Blob> {
        let CompileJob { source, build, compiler } = job;
        let program = &self.toolchain.compiler(compiler)?.program;
        for (name, contents) in build.kind.compiler().support_files() {
            self.workspace.write(name, contents.as_bytes())?;
        }
        let command = |build: &Build| {
            let arguments = build.kind.compiler().arguments(source, build, &program.version).0;
            let Some(Translation { name, flags, .. }) = translation else { return arguments };
            let renamed = arguments.into_iter().map(|word| if word == source.argument() { name.clone() } else { word });
            flags.iter().cloned().chain(renamed).collect()
        };
        let (name, as_typed) = (build.kind.compiler().command_name(), command(build));
        self.record(name, &as_typed);
        self.workspace.hide_program(&program.path, name);
        if let Some(Translation { name, contents, .. }) = translation {
            self.workspace.write(name, contents)?;
            self.workspace.hide(name, &source.argument());
            self.workspace.hide(opengl::MARK, "");
        }

        // The source's own folder comes first, as it would if the file were compiled where it lies.
        let dependencies = &Dependencies::of(source, &[flags, &build.defines].concat());
        let own_folder = source.folder.iter().filter(|_| dependencies.may_reach_disk);
        let mut flags: Vec<_> = own_folder.map(|it| format!("-I{}", it.display())).chain(flags.to_vec()).collect();
        flags.splice(..0, self.mirror_includes(&flags, dependencies)?);
        let depfile_flags = build.kind.compiler().depfile_flags(program, &flags);
        flags.extend(depfile_flags.unwrap_or_default().iter().map(|&flag| flag.to_owned()));
        let library_worker = build.kind.compiler().library_worker(program, self.toolchain.root())?;
        let ran = self.launch(program, library_worker, &command(&Build { flags, ..build.clone() }))?;
        // After a failure there may be no list, and no list would name a file that was not found.
        let has_succeeded = ran.as_ref().is_ok_and(|reply| reply.succeeded);
        let listed = depfile_flags.filter(|_| has_succeeded).and_then(|_| depfile::read(self.workspace.folder()));
        let originals = listed.zip(build.kind.compiler().beyond_depfile(dependencies)).map(|(listed, unlisted)| {
            listed.iter().filter_map(|file| self.workspace.original(file)).chain(unlisted).collect()
        });
        // Support files depend on what else is installed, which no depfile says.
        let is_alone = build.kind.compiler().support_files().is_empty();
        let read = originals.or_else(|| (!dependencies.may_reach_disk).then(Vec::new)).filter(|_| is_alone);
        self.read = self.read.take().zip(read).map(|(earlier, read)| [earlier, read].concat());
        let output = source.translated_name(build.kind.compiler().output(&build.flags));
        let module = self.product(compiler, build.kind, source, ran, &output)?;
        Ok(translation.and_then(|_| opengl::with_own_bindings(&module, source)).unwrap_or(module))
    }

    /// If the compiler rejects an included file's encoding, makes plain copies and gives the flags that lead to them.
    fn mirror_includes(&mut self, flags: &[String], dependencies: &Dependencies) -> Attempt<Vec<String>> {
        if !dependencies.files.values().any(|contents| self.job.build.kind.compiler().rejects_encoding_of(contents)) {
            return Ok(Vec::new());
        }
        for (path, contents) in &dependencies.files {
            self.workspace.mirror(path, &in_utf_8(contents))?;
        }
        let copy = |folder: &str| self.workspace.folder().join(Workspace::mirrored(folder.as_ref()));
        let folders = (0..flags.len()).filter_map(|index| include_folder(flags, index));
        Ok(folders.map(|folder| format!("-I{}", copy(folder).display())).collect())
    }

    fn validate(&mut self, file: &str, module: &Blob, environment: &str, scalar: bool) -> Attempt<()> {
        let validator = self.toolchain.tool(Tool::SpirvVal)?;
        let arguments = Arguments::default()
            .add(&["--target-env", environment, "--allow-localsizeid"])
            .add_if(scalar, &["--scalar-block-layout"])
            .add(&[file]);
        let ran = self.launch(validator, SpirvTools.library_worker(validator, self.toolchain.root())?, &arguments.0)?;
        // A crash or time-out of the validator says nothing about the compiler.
        let reply = ran.map_err(|death| CompileOutcome::Error(self.describe_death(Tool::SpirvVal.name(), &death)))?;
        if reply.succeeded {
            return Ok(());
        }
        self.record(Tool::SpirvVal.name(), &arguments.0);
        let when = if self.step == 0 { String::new() } else { format!("after {}: ", self.program()) };
        Err(CompileOutcome::Invalid { spirv: Some(module.clone()), reason: format!("{when}{}", reply.log.trim()) })
    }

    fn run_tool(&mut self, tool: Tool, arguments: Arguments, output: &str) -> Attempt<Blob> {
        self.record(tool.name(), &arguments.0);
        let ran = self.launch(self.toolchain.tool(tool)?, None, &arguments.0)?;
        self.product(tool.name(), CompilerKind::Spirv, &self.job.source, ran, output)
    }

    /// Prefers an already loaded library, but repeats a failure with the executable, so that others can reproduce it.
    fn launch(&self, program: &Program, library_worker: Option<LibraryWorker>, arguments: &[String]) -> Attempt<Ran> {
        let folder = self.workspace.folder();
        if let Some(LibraryWorker { library, worker }) = library_worker {
            let call = Call { library, folder: folder.to_owned(), arguments: arguments.to_vec() };
            if Form::of(&program.path) != Form::Executable {
                return Ok(self.launcher.call(&call, worker)?);
            }
            if self.launcher.keeps_workers() && call.library.is_file() {
                match self.launcher.call(&call, worker) {
                    Ok(Ok(reply)) if reply.succeeded => return Ok(Ok(reply)),
                    Ok(Err(death @ (Death::TimedOut | Death::Machine(_)))) => return Ok(Err(death)),
                    _ => {}
                }
            }
        }
        Ok(self.launcher.execute(&program.path, arguments, folder)?)
    }

    fn record(&mut self, name: &str, arguments: &[String]) {
        self.commands.push([&[name.to_owned()], arguments].concat());
    }

    /// What a tool made of `source`, and wrote to `output`.
    fn product(&mut self, tool: &str, kind: CompilerKind, source: &Source, ran: Ran, output: &str) -> Attempt<Blob> {
        let reply = ran.map_err(|death| match death {
            Death::Crashed(_) => CompileOutcome::Crashed(self.describe_death(tool, &death)),
            Death::TimedOut => CompileOutcome::TimedOut(self.describe_death(tool, &death)),
            Death::Machine(_) => CompileOutcome::Error(self.describe_death(tool, &death)),
        })?;
        let log = self.workspace.hide_in_text(&without_colours(&reply.log));
        // glslang prints the name of each file that it reads.
        let said = log.lines().filter(|&line| line != source.argument());
        let log = said.collect::<Vec<_>>().join("\n");
        if !log.trim().is_empty() {
            self.log += &format!("{}\n", log.trim_end().trim_start_matches('\n'));
        }
        // glslang only warns of a missing HLSL entry point, and writes an empty shader in its place.
        if !reply.succeeded || log.contains("stage: Entry point not found") {
            return Err(kind.compiler().failure(&log).unwrap_or_else(|| failure::of_log(tool, &log)));
        }
        match text::read_bytes(&self.workspace.folder().join(output), text::MAX_TEXT_BYTES) {
            Ok(module) if !module.is_empty() => Ok(Blob::new(self.workspace.hide_in_module(module))),
            _ => Err(CompileOutcome::Invalid { spirv: None, reason: format!("{tool} succeeded, but wrote no module") }),
        }
    }

    fn describe_death(&self, tool: &str, death: &Death) -> String {
        match death {
            Death::Crashed(how) => format!("{tool}: {}", self.workspace.hide_in_text(&how.to_string())),
            Death::TimedOut => format!("{tool}: no result after {:?}", self.launcher.timeout),
            Death::Machine(trouble) => format!("{tool} {trouble}"),
        }
    }
}

/// An included file as plain UTF-8. One that is no text, such as a precompiled Slang module, stays as it is.
fn in_utf_8(contents: &[u8]) -> Cow<'_, [u8]> {
    let is_other_text = text::has_byte_order_mark(contents) || text::is_legacy_encoded(contents);
    if is_other_text { text::decode(contents).into_bytes().into() } else { contents.into() }
}
