//! How far a run has got: a bar on a terminal, and now and then a plain line in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use chromacheck_engine::results::TestResult;

const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    unexpected: usize,
    last_line: Instant,
}

impl Progress {
    pub fn new(count: usize, unit: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg} {elapsed}").expect("the template is valid");
        Self { bar: ProgressBar::new(count as u64).with_style(style), unit, unexpected: 0, last_line: Instant::now() }
    }

    pub fn add(&mut self, results: &[TestResult]) {
        self.unexpected += results.iter().filter(|result| result.baseline_outcome().fails_the_run()).count();
        self.bar.set_message(format!("{} unexpected", self.unexpected));
        self.advance(results.len());
    }

    /// Prints `line` above the bar, and says whether that was the last.
    pub fn finish_one(&mut self, line: Option<String>) -> bool {
        line.inspect(|line| self.bar.suspend(|| println!("{line}")));
        self.advance(1);
        Some(self.bar.position()) == self.bar.length()
    }

    /// For work whose size is only estimated.
    pub fn reach(&mut self, done: usize, all: usize) {
        self.bar.set_length(all as u64);
        self.advance(done.saturating_sub(self.bar.position() as usize));
    }

    pub fn advance(&mut self, count: usize) {
        self.bar.inc(count as u64);
        if self.bar.is_hidden() && self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
            let line = format!("{done} of {all} {} done, {}", self.unit, self.bar.message());
            eprintln!("{}", line.trim_end_matches(", "));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
