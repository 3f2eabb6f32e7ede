//! `chromacheck lint`.

use std::cell::OnceCell;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use chromacheck_compilers::toolchain::CompilerOverride;
use chromacheck_core::model::VariableRef;

use super::Exit;
use super::args::{MessageFormat, ShaderArgs};
use crate::lint::{Diagnostic, DiagnosticFormat, LintOutcome, Linter, Report};
use crate::output::stdout;
use crate::report::sarif;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck lint player.hlsl --ycbcr video --with dxc -- -T ps_6_0 -E PSMain
  chromacheck lint build/*.spv --ycbcr 0:1 --sarif lint.sarif")]
pub struct Args {
    /// GLSL, HLSL, Slang, or SPIR-V as a binary or as assembly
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
    /// Also write the findings as SARIF 2.1.0
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// How long a compiler may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = super::args::seconds)]
    timeout: Duration,
    /// The compiler's own flags, passed as written
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(log) = args.sarif.as_ref().and_then(|log| log.canonicalize().ok()) {
        let is_input = args.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == log));
        ensure!(!is_input, "--sarif would overwrite the shader {}", log.display());
    }
    let linter = Linter {
        shader: &args.shader.into(),
        ycbcr: &args.ycbcr,
        with: &args.with,
        flags: &args.flags,
        overrides: &args.compilers,
        timeout: args.timeout,
        tools: OnceCell::new(),
    };
    let mut tally = Tally::default();
    for file in &args.files {
        let failed = |error| vec![Report { compiler: None, outcome: LintOutcome::Failed(error) }];
        for Report { compiler, outcome } in linter.lint(file).unwrap_or_else(failed) {
            let subject = format!("{}{}", file.display(), compiler.map(|it| format!(" ({it})")).unwrap_or_default());
            tally.show(&subject, outcome, args.format.into())?;
        }
    }
    if let Some(path) = &args.sarif {
        let log = sarif(&tally.diagnostics, &tally.errors);
        std::fs::write(path, log).with_context(|| format!("cannot write {}", path.display()))?;
    }
    tally.conclude()
}

#[derive(Default)]
struct Tally {
    diagnostics: Vec<Diagnostic>,
    errors: Vec<String>,
}

impl Tally {
    fn show(&mut self, subject: &str, outcome: LintOutcome, format: DiagnosticFormat) -> Result<()> {
        match outcome {
            LintOutcome::Checked { entries, images, diagnostics } => {
                let images = images.iter().join("; ");
                writeln!(stdout(), "{subject}: in {}, YCbCr is {images}", entries.iter().join(", "))?;
                for diagnostic in &diagnostics {
                    writeln!(stdout(), "{}", diagnostic.render(format))?;
                }
                self.diagnostics.extend(diagnostics);
            }
            LintOutcome::Refused(log) => {
                eprintln!("warning: {subject}: not checked, since this compiler does not take it");
                log.lines().take(5).for_each(|line| eprintln!("    {}", line.trim_start()));
            }
            LintOutcome::Failed(error) => {
                let message = format!("{subject}: {error:#}");
                eprintln!("error: {message}");
                self.errors.push(message);
            }
        }
        Ok(())
    }

    fn conclude(self) -> Result<Exit> {
        let findings = match self.diagnostics.len() {
            0 => "no findings".to_owned(),
            1 => "1 finding".to_owned(),
            count => format!("{count} findings"),
        };
        if !self.errors.is_empty() {
            bail!("not everything could be checked ({findings} in the rest)");
        }
        writeln!(stdout(), "{findings}")?;
        Ok(if self.diagnostics.is_empty() { Exit::AsExpected } else { Exit::Unexpected })
    }
}
