//! One chart, from its file to its result.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use chromacheck_engine::executor::{Artifacts, ProgramDriver};
use chromacheck_engine::results::{Property, Status, TestResult};
use chromacheck_engine::verdict::{Ending, result_of};
use chromacheck_process::{Orphans, Process, Scratch};

use super::clips::Clips;
use super::examiner::Examiner;
use super::isolation::isolate;
use super::renderer::Renderer;
use super::result::Performance;
use super::screen::{Camera, Screen};
use super::suite::Chart;
use super::template::Template;
use super::waiting::{Miss, Outcome, Waiting};
use super::xvfb::{Room, Xvfb};
use crate::clip::NoEncoder;

const KEPT_LOG_BYTES: usize = 16 << 10;
/// How long a program has to end in good order.
const GRACE: Duration = Duration::from_secs(1);

/// What is the same for every chart.
pub struct Setup {
    pub program: Template,
    pub source: Source,
    pub clips: Clips,
    pub is_unmanaged: bool,
}

/// Where the pictures come from.
pub enum Source {
    Xvfb,
    /// The program writes them.
    Program,
    Camera(Template),
}

pub struct Trial<'a> {
    pub setup: &'a Setup,
    pub chart: &'a Chart,
    pub driver: &'a ProgramDriver,
    pub timeout: Duration,
    /// Of the whole run.
    pub renderer: &'a Mutex<Renderer>,
    pub orphans: &'a Orphans,
}

impl Trial<'_> {
    pub fn run(&self, artifacts: &Artifacts) -> Result<TestResult> {
        let (Chart { name, .. }, mut chart) = (self.chart, self.chart.properties());
        let scratch = Scratch::private()?;
        let folder = &std::path::absolute(scratch.path())?;
        let clip = match self.setup.clips.provide(self.chart, folder) {
            Err(error) if error.is::<NoEncoder>() => {
                return Ok(TestResult { chart, ..result_of(name.clone(), Ending::Skipped(error.to_string()).into()) });
            }
            clip => clip.with_context(|| format!("cannot make the chart {name}"))?,
        };
        chart.insert(Property::Codec, clip.codec.title().to_owned());
        let started = Instant::now();
        let mut performance = self.perform(&clip.path, folder, Room::Usual)?;
        if matches!(performance.outcome, Outcome::Missed(Miss::OffScreen)) {
            performance = self.perform(&clip.path, folder, Room::Double)?;
        }
        let mut result = performance.result(name, artifacts)?;
        if let Some(cached) = clip.cached.filter(|_| result.status != Status::Pass) {
            result.message += &format!("\nclip: {}", cached.display());
        }
        let seconds = (started.elapsed().as_secs_f64() * 1e3).round() / 1e3;
        Ok(TestResult { build: String::new(), chart, seconds, ..result })
    }

    fn perform(&self, clip: &Path, folder: &Path, room: Room) -> Result<Performance> {
        let (&Self { setup, chart, timeout, renderer, .. }, shot) = (self, &folder.join("shot.png"));
        let mut screen = match &setup.source {
            Source::Xvfb => Some(Screen::Private(Xvfb::start(chart.label.size, room, folder)?)),
            Source::Camera(command) => Some(Screen::Shared(Camera { command, clip, shot, timeout })),
            Source::Program => None,
        };
        let mut command = setup.program.command(clip, shot);
        command.envs(self.driver.variables.iter().cloned());
        self.orphans.keep_under(&mut command);
        match &screen {
            Some(Screen::Private(xvfb)) => xvfb.admit(isolate(&mut command, folder)),
            Some(Screen::Shared(_)) => {}
            None => _ = isolate(&mut command, folder),
        }
        let examiner = &Examiner::new(chart, screen.is_none(), setup.is_unmanaged)?;
        let started = Process::spawn(command, KEPT_LOG_BYTES);
        let mut program = started.with_context(|| format!("cannot run {}", setup.program.name()))?;
        let waiting = Waiting { program: &mut program, examiner, timeout, renderer };
        let outcome = match &screen {
            Some(screen) => waiting.for_screen(screen)?,
            None => waiting.for_file(shot)?,
        };
        let status = program.wait(Duration::ZERO);
        program.ask_to_end(GRACE);
        let log = program.finish();
        self.orphans.end_daemons();
        if let Some(Screen::Private(xvfb)) = &mut screen {
            xvfb.require_running()?;
        }
        let is_of_shared_screen = screen.as_ref().is_some_and(Screen::is_shared);
        Ok(Performance {
            outcome,
            status,
            timeout,
            log,
            is_of_shared_screen,
            file: screen.is_none().then(|| shot.clone()),
        })
    }
}
