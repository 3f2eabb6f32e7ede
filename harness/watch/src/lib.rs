//! A running application: records how it samples video, and judges each use by the picture that it drew and by a replay.
//!
//! The layer that does the recording is in `layer`, which is a crate of its own.

mod by_hand;
mod draft;
mod launch;
mod news;
mod nothing_seen;
pub mod pictures;
pub mod recording;
mod replay;
mod saved_case;
mod shader_use;
mod sighting;
mod small;
mod uses;
mod vertex_inputs;
mod videos;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use chromacheck_case::NamedValue;
use chromacheck_core::ownership::Overwrite;
use chromacheck_engine::executor::{Driver, DriverChoice, Finder};
use chromacheck_engine::results::{Results, Subject, own_files};
use chromacheck_engine::run::{ResultsFolder, RunOptions};
use chromacheck_inspect::check::examine::Session;

use pictures::PictureFolder;
use recording::{Device, Recording};
use replay::Replayer;
use saved_case::{keep_unmarked_cases, own_cases};
use sighting::Pictures;

pub use launch::{FOLDER_VARIABLE, Launch, leave_standard_output, prepare, run};
pub use news::following;
pub use recording::recording_in;
pub use replay::Progress;
pub use sighting::Told;

/// How many folders of single devices are looked for.
const MOST_DEVICES: usize = 64;

/// Claims a results folder, and also moves aside what only `watch` writes there: cases, and each device's results.
pub fn claim(path: &Path, overwrite: Overwrite, inputs: &[PathBuf]) -> Result<ResultsFolder> {
    let folder = ResultsFolder::claim(path, overwrite, inputs)?;
    keep_unmarked_cases(path)?;
    folder.set_aside(&own_cases(path))?;
    for device in (1..=MOST_DEVICES).map(|number| device_folder(path, number)) {
        let is_of_watch = |results: &Results| matches!(results.run.subject, Some(Subject::Program(_)));
        if let Some(results) = Results::read(&device).ok().filter(is_of_watch) {
            keep_unmarked_cases(&device)?;
            folder.set_aside(&[own_cases(&device), own_files(&device, Some(&results))].concat())?;
        }
    }
    Ok(folder)
}

fn device_folder(out: &Path, number: usize) -> PathBuf {
    out.join(format!("device-{number}"))
}

pub struct Request<'a> {
    pub recording: &'a Path,
    /// Where the layer has just put its copies.
    pub pictures: Option<&'a PictureFolder>,
    /// Whether they go in the report.
    pub shows_pictures: bool,
    pub told: &'a Told,
    pub given: &'a [NamedValue],
    /// Hears how many steps follow, and of what: first the pictures, and then the uses.
    pub began: &'a dyn Fn(usize, &'static str),
    pub progress: Progress<'a>,
}

/// Judges a recording, and gives each device's results with the folder that they are written to. With no
/// device chosen, each use is replayed on the one that the program used.
pub fn judge(request: Request, session: Session) -> Result<Vec<(PathBuf, Results)>> {
    let Request { recording: folder, told, given, progress, .. } = request;
    let recording = Recording::read(folder, request.pictures.map(PictureFolder::path))?;
    let gaps = &recording.gaps.iter().map(|gap| format!("not followed: {gap}")).collect_vec();
    let pictures = match request.pictures {
        Some(PictureFolder::Temporary(_)) => Pictures::Temporary,
        _ if request.shows_pictures => Pictures::Shown,
        _ => Pictures::Recorded,
    };
    (request.began)(recording.routes.len(), "pictures");
    let sightings = sighting::all(&recording, folder, told, pictures, &|| progress("", None))?;
    let uses = uses::all(&recording, &sightings, told);
    (request.began)(uses.len(), "uses");
    let devices = uses.iter().map(|it| it.device).unique().collect_vec();
    let (RunOptions { driver: wanted, timeout, .. }, out) = (session.run, session.folder);
    let finder = Finder::new(session.compilers.toolchain(), wanted.validation, *timeout);
    let (mut all, mut unused) = (Vec::new(), given.iter().map(|value| value.0.clone()).collect());
    for (&device, number) in devices.iter().zip(1..) {
        let (driver, choice) = replay_driver(device, wanted, &finder)?;
        let driver = driver.suited_to([small::SMALL].into_iter());
        let inner =
            (devices.len() > 1).then(|| ResultsFolder::claim(&device_folder(&out.path, number), out.overwrite, &[]));
        let inner = inner.transpose()?;
        let folder = inner.as_ref().unwrap_or(out);
        let run = &RunOptions { driver: choice, allow_empty: true, ..session.run.clone() };
        let note = (driver.device.name != device.name || !has_uuid(&driver, device))
            .then(|| format!("recorded on {}, and replayed on another device or driver", device.name));
        note.iter().for_each(|note| session.reporter.note(note));
        let (session, is_last) = (Session { run, folder, ..session }, number == devices.len());
        let replayer = Replayer { session, driver: &driver, told, given, gaps, note, is_last, progress };
        let own = uses.iter().filter(|it| it.device == device).collect_vec();
        all.extend(replayer.run(&own, &mut unused)?.map(|results| (folder.path.clone(), results)));
    }
    gaps.iter().for_each(|gap| session.reporter.note(gap));
    if all.is_empty() {
        bail!(
            "no YCbCr sampling was seen. {}{}",
            nothing_seen::why_nothing(&recording),
            launch::why_dropped(&recording)
        );
    }
    session.folder.discard_previous();
    Ok(all)
}

fn has_uuid(driver: &Driver, recorded: &Device) -> bool {
    recorded.uuid.as_ref().is_none_or(|uuid| *uuid == driver.device.uuid.replace('-', ""))
}

/// The program's own device if it is here and the user names no other, and how a run finds it again.
fn replay_driver(recorded: &Device, wanted: &DriverChoice, finder: &Finder) -> Result<(Driver, DriverChoice)> {
    let own = DriverChoice { device: recorded.uuid.clone().or(Some(recorded.name.clone())), ..wanted.clone() };
    if wanted.device.is_none()
        && let Ok(mut found) = finder.choose(&own)
    {
        return Ok((found.remove(0), own));
    }
    let Ok(driver) = finder.choose(wanted)?.into_iter().exactly_one() else {
        bail!("watch replays on one device; `chromacheck run` takes the saved cases to several");
    };
    Ok((driver, wanted.clone()))
}
