//! `play`: gives a program each chart of a suite, takes a picture of what it shows, and diagnoses that.

mod clips;
mod examiner;
mod isolation;
mod renderer;
mod result;
mod screen;
mod suite;
mod template;
mod trial;
mod waiting;
mod xvfb;

use std::ffi::OsString;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use chromacheck_engine::executor::{Artifacts, ProgramDriver};
use chromacheck_engine::results::{Results, Subject};
use chromacheck_engine::run::{ListedWork, Reporter, ResultsFolder, RunOptions, execute_listed};
use chromacheck_process::Orphans;

use crate::clip::Codec;
use clips::Clips;
use renderer::Renderer;
use template::{CLIP, SHOT, Template};
use trial::{Setup, Source, Trial};
use xvfb::Xvfb;

pub use suite::{Chart, suite};

/// More players at once than this starve each other, since a software renderer takes every core.
const MOST_JOBS: usize = 8;

pub struct Request {
    pub program: Vec<OsString>,
    /// The command that takes a picture of the user's own screen.
    pub shot: Option<Vec<OsString>>,
    pub codec: Option<Codec>,
    pub is_unmanaged: bool,
}

pub struct Player(Setup);

impl Player {
    /// Fails if the commands make no sense, or need a program that is missing.
    pub fn new(Request { program, shot, codec, is_unmanaged }: Request) -> Result<Self> {
        let program = Template::new(program)?;
        ensure!(program.has(CLIP), "put {CLIP} where the program takes its video, as in: play -- mpv {CLIP}");
        let source = match shot {
            Some(words) => {
                let camera = Template::new(words).context("--shot")?;
                ensure!(camera.has(SHOT), "put {SHOT} where --shot writes its picture, as in: --shot 'grim {SHOT}'");
                ensure!(!program.has(SHOT), "the program and --shot both have {SHOT}, and only one can write it");
                Source::Camera(camera)
            }
            None if program.has(SHOT) => Source::Program,
            None => Xvfb::require().map(|()| Source::Xvfb)?,
        };
        Ok(Self(Setup { program, source, clips: Clips { codec }, is_unmanaged }))
    }

    /// Plays the charts with these names, and writes the results folder.
    pub fn play(
        &self,
        selected: &[String],
        driver: &ProgramDriver,
        options: &RunOptions,
        folder: &ResultsFolder,
        reporter: &dyn Reporter,
    ) -> Result<Results> {
        let orphans = &Orphans::adopt();
        let (setup, charts) = (&self.0, suite());
        setup.clips.require_ffmpeg(charts.iter().filter(|chart| selected.contains(&chart.name)))?;
        let jobs = match (&setup.source, options.jobs) {
            (Source::Camera(_), 0 | 1) => 1,
            (Source::Camera(_), _) => bail!("--shot sees one screen, so --jobs can only be 1"),
            (_, 0) => options.threads().min(MOST_JOBS) as u16,
            (_, jobs) => jobs,
        };
        let renderer = Mutex::new(Renderer::default());
        let carry_out = |name: &str, artifacts: &Artifacts| {
            let chart = charts.iter().find(|chart| chart.name == name).expect("only charts are selected");
            Trial { setup, chart, driver, timeout: options.timeout, renderer: &renderer, orphans }.run(artifacts)
        };
        let work = ListedWork {
            subject: Subject::Player(setup.program.to_string()),
            column: &setup.program.name(),
            all: &charts.iter().map(|chart| chart.name.clone()).collect_vec(),
            selected,
            setting: &format!("{} {:?} {}", setup.program, setup.clips.codec, setup.is_unmanaged),
            carry_out: &carry_out,
            notes: &|| driver.note.clone().into_iter().chain(renderer.lock().unwrap().in_words()).collect(),
        };
        execute_listed(work, &RunOptions { jobs, ..options.clone() }, folder, reporter)
    }
}
