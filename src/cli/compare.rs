//! `chromacheck compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use chromacheck_engine::results::{FILE_NAME, HTML, JOURNAL, Results};
use chromacheck_engine::run::ResultsFolder;
use chromacheck_triage::compare::{Comparison, Form, sides};

use super::Exit;
use super::args::ForceArg;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck compare yesterday today --out changes
  chromacheck compare results results --old-device lavapipe --new-device nvidia")]
pub struct Args {
    /// A results folder, or its results.json
    old: PathBuf,
    /// The same, of the run to judge
    new: PathBuf,
    /// Also write a page with the pictures side by side, as DIR/index.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// Print Markdown, for a pull request
    #[arg(long)]
    markdown: bool,
    /// List every changed test, not the first few of each group
    #[arg(long)]
    all: bool,
    /// Take only this device from OLD: part of its name or its driver's
    #[arg(long, value_name = "TEXT")]
    old_device: Option<String>,
    /// Take only this device from NEW
    #[arg(long, value_name = "TEXT")]
    new_device: Option<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let out = args.out.as_ref().map(|out| claim(out, args.force)).transpose()?;
    let (old, new) = (read(&args.old)?, read(&args.new)?);
    let (before, after) = (sides(&old, args.old_device.as_deref())?, sides(&new, args.new_device.as_deref())?);
    let comparison = Comparison::new([&old, &new], before, after);
    comparison.write(
        &mut crate::output::stdout(),
        if args.markdown { Form::Markdown } else { Form::Text },
        args.all,
    )?;
    if let Some(out) = out {
        let folders =
            [&args.old, &args.new].map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) });
        comparison.write_page(folders, &out.path)?;
        out.discard_previous();
        // Not on standard output, which may be on its way into a pull request.
        eprintln!("\nThe pictures are side by side in {}", out.path.join(HTML).display());
    }
    Ok(if comparison.has_regressions() { Exit::Unexpected } else { Exit::AsExpected })
}

/// A run's own folder is refused, since claiming it would discard that run.
fn claim(out: &Path, force: ForceArg) -> Result<ResultsFolder> {
    let holds_run = [FILE_NAME, JOURNAL].iter().any(|name| out.join(name).metadata().is_ok_and(|file| file.len() > 0));
    ensure!(!holds_run, "{} holds the results of a run: give --out a folder of its own", out.display());
    ResultsFolder::claim(out, force.into(), &[])
}

fn read(path: &Path) -> Result<Results> {
    let results = Results::read(path)?;
    ensure!(!results.results.is_empty(), "{} holds no results to compare", path.display());
    Ok(results)
}
