//! A run's progress on the terminal, and its reports at the end.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;

use chromacheck_engine::results::{Results, TestResult};
use chromacheck_engine::run::{NO_GPU, Reporter};
use chromacheck_report::terminal;

use crate::output;
use crate::progress::Progress;

#[derive(Default)]
pub struct TerminalReporter {
    progress: Mutex<Option<Progress>>,
    notes: Mutex<Vec<String>>,
}

impl Reporter for TerminalReporter {
    fn planned(&self, results: &Results, lacks_gpu: bool) -> Result<()> {
        if lacks_gpu {
            println!("{}", console::style(NO_GPU).yellow().bold());
        }
        Ok(terminal::write_heading(&mut output::stdout(), results)?)
    }

    fn began(&self, folder: &Path, tests: usize, resumed: Option<usize>) {
        resumed.inspect(|done| println!("Resuming: {done} tests are done already.\n"));
        let advice =
            format!("interrupted: the results so far are in {}, and --resume finishes the run", folder.display());
        crate::interrupt::advise(advice);
        *self.progress.lock().unwrap() = Some(Progress::new(tests, "tests"));
    }

    fn tests_finished(&self, results: &[TestResult]) {
        self.progress.lock().unwrap().iter_mut().for_each(|progress| progress.add(results));
    }

    fn ended(&self) {
        *self.progress.lock().unwrap() = None;
    }

    fn note(&self, text: &str) {
        println!("note: {text}");
        self.notes.lock().unwrap().push(text.to_owned());
    }

    fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }

    fn write_folder(&self, results: &Results, folder: &Path) -> Result<()> {
        chromacheck_report::write_folder(results, folder)
    }
}
