//! `chromacheck lint`.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use chromacheck_compilers::toolchain::CompilerOverride;
use chromacheck_core::model::VariableRef;
use chromacheck_engine::results::{Environment, Results, RunRecord, Subject};
use chromacheck_engine::run::store;
use chromacheck_inspect::lint::{BuildLine, BuildOptions, LintOutcome, Linter, Report};
use chromacheck_report::diagnostics;

use super::Exit;
use super::args::{DenyArgs, ForceArg, LogArgs, MessageFormat, OutArgs, ShaderArgs};
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck lint player.hlsl --ycbcr video --with dxc -- -T ps_6_0 -E PSMain
  chromacheck lint player.frag --deny driver-hazard -- glslangValidator -V player.frag -o player.spv
  chromacheck lint build/*.spv --ycbcr 0:1 --sarif lint.sarif")]
pub struct Args {
    /// GLSL, HLSL, Slang, or SPIR-V as a binary, a C array or assembly
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A YCbCr image; repeat for several [default: the shader's only texture]
    #[arg(long, value_name = "NAME|SET:BINDING")]
    ycbcr: Vec<VariableRef>,
    /// A compiler for source; repeat for several [default: every one that takes the language]
    #[arg(long, value_name = "COMPILER", value_delimiter = ',')]
    with: Vec<String>,
    /// Use this build of a compiler
    #[arg(long = "compiler", value_name = "NAME=PATH")]
    compilers: Vec<CompilerOverride>,
    #[command(flatten)]
    shader: ShaderArgs,
    /// How findings are printed
    #[arg(long, alias = "message-format", value_enum, default_value_t)]
    format: MessageFormat,
    #[command(flatten)]
    deny: DenyArgs,
    #[command(flatten)]
    logs: LogArgs,
    /// Also write a results folder, whose page shows each finding in its source
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// How long a compiler may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = super::args::seconds)]
    timeout: Duration,
    /// The compiler's own flags, or its whole command line, which also chooses the compiler
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let command = |permitted: Result<()>| {
        let Some(out) = args.out.clone() else { return permitted.and_then(|()| lint(&args)) };
        OutArgs { out, force: args.force }.hold(&args.files, |folder| {
            let (errors, results) = permitted.and_then(|()| lint(&args))?;
            store(folder, &results, &[], &TerminalReporter::default())?;
            println!("Results are in {}", folder.path.display());
            Ok((errors, results))
        })
    };
    Exit::of([&args.logs.around(&args.files, args.force.into(), command)?])
}

/// Also gives what kept shaders from being checked.
fn lint(args: &Args) -> Result<(Vec<String>, Results)> {
    ensure!(!args.deny.names_a_fault(), "lint draws no picture, so it has no fault to deny");
    let line = BuildLine::parse(&args.flags, &args.files.iter().map(PathBuf::as_path).collect_vec())?;
    let linter = Linter {
        build: BuildOptions {
            shader: &args.shader.clone().into(),
            with: &args.with,
            pasted: &line,
            own: &[],
            then: &[],
        },
        ycbcr: &args.ycbcr,
        overrides: &args.compilers,
        timeout: args.timeout,
        tools: OnceCell::new(),
    };
    // No picture is asked for, so it is a pass that every test is only checked by rule.
    let subject = Subject::Linted(args.files.iter().map(|file| file.display()).join(" "));
    let run = RunRecord { may_be_empty: true, policy: args.deny.policy(), ..RunRecord::of(subject) };
    let mut results = Results { run, ..Results::new(Environment::new(Vec::new(), Vec::new())) };
    let mut errors = Vec::new();
    for file in &args.files {
        let failed = |error| vec![Report { compiler: None, outcome: LintOutcome::Failed(error) }];
        for Report { compiler, outcome } in linter.lint(file).unwrap_or_else(failed) {
            let subject = format!("{}{}", file.display(), compiler.map(|it| format!(" ({it})")).unwrap_or_default());
            match outcome {
                LintOutcome::Checked(linted) => {
                    println!("{subject}: {}", linted.heading());
                    let all = linted.errors.iter().chain(&linted.hazards);
                    all.for_each(|diagnostic| println!("{}", diagnostics::render(diagnostic, args.format.into())));
                    linted.add_to(&mut results, subject, file);
                }
                LintOutcome::Refused(log) => {
                    let note = format!("{subject}: not checked, since this compiler does not take it");
                    eprintln!("warning: {note}");
                    results.run.notes.push(note);
                    log.lines().take(5).for_each(|line| eprintln!("    {}", line.trim_start()));
                }
                LintOutcome::Failed(error) => {
                    eprintln!("error: {subject}: {error:#}");
                    errors.push(format!("{subject}: {error:#}"));
                }
            }
        }
    }
    if errors.is_empty() {
        println!("{}", totals(&results));
    } else {
        results.run.stopped = Some(format!("not everything could be checked ({} in the rest)", totals(&results)));
        results.run.has_broken_down = true;
        results.run.notes.extend(errors.iter().cloned());
    }
    Ok((errors, results))
}

fn totals(results: &Results) -> String {
    let diagnostics = || results.inspections.iter().flat_map(|inspection| &inspection.diagnostics);
    let hazards = diagnostics().filter(|diagnostic| diagnostic.is_hazard()).count();
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    match (diagnostics().count() - hazards, hazards) {
        (0, 0) => "no findings".to_owned(),
        (0, _) => format!("no rule is broken; {}", counted(hazards, "warning")),
        (broken, 0) => counted(broken, "finding"),
        (broken, _) => format!("{} and {}", counted(broken, "finding"), counted(hazards, "warning")),
    }
}
