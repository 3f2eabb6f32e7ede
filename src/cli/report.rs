//! `chromacheck report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use chromacheck_engine::results::{HTML, Results, permit_reports};
use chromacheck_engine::run::ResultsFolder;
use chromacheck_report::{Detail, DiagnosticFormat, inspection, terminal, write_reports};

use super::Exit;
use super::args::ForceArg;

#[derive(clap::Args)]
#[command(after_help = "Example:
  chromacheck report chromacheck-results")]
pub struct Args {
    /// A folder with a results.json in it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    force: ForceArg,
}

pub fn run(Args { folder, force }: Args) -> Result<Exit> {
    ensure!(folder.is_dir(), "{} is not a folder; give the one that holds results.json", folder.display());
    let results = Results::read(&folder)?;
    let lock = ResultsFolder::lock(&folder, force.into())?;
    permit_reports(&folder, Some(&results), lock.overwrite)?;
    write_reports(&results, &folder)?;
    let mut out = crate::output::stdout();
    terminal::write_heading(&mut out, &results)?;
    if results.inspections.is_empty() {
        terminal::write_results(&mut out, &results, &folder, Detail::Full)?;
    } else {
        results.run.preparation.iter().for_each(|note| println!("note: {note}"));
        inspection::write(&mut out, &results, &folder, DiagnosticFormat::Gcc)?;
    }
    println!("Open {}", folder.join(HTML).display());
    Ok(Exit::AsExpected)
}
