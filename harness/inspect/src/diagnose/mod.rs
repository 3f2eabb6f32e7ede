//! `diagnose`: a screenshot, held against the chart, the user's own frame, a right picture, or nothing.
//!
//! Files leave things open: which frame is shown, how it was deinterlaced, what a screenshot's tags mean. Each likely
//! answer is judged, and the player gets the most favourable verdict.

mod account;
mod against;
mod capture;
mod codes;
mod fields;
mod film;
mod frame;
mod outcome;
mod recording;
mod search;
mod standing;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Transfer;

pub use against::Shot;
pub use capture::Capture;
use film::Film;
pub use frame::Frame;
pub use outcome::{Files, Judged, Outcome};
pub use search::Progress;
pub use standing::Standing;

pub struct Request {
    pub screenshot: PathBuf,
    /// The moment of a screen recording, in seconds.
    pub shot_time: Option<f64>,
    pub rect: Option<Crop>,
    pub good: Option<PathBuf>,
    pub good_rect: Option<Crop>,
    /// About when the frame is in its film, in seconds.
    pub time: Option<f64>,
    pub transfer: Option<Transfer>,
    pub is_unmanaged: bool,
    pub image: ImageOptions,
}

pub fn diagnose(request: &Request, progress: &Progress) -> Result<Outcome> {
    let options = &request.image;
    let subject = || {
        let capture = Capture::open(&request.screenshot, request.shot_time)?.confined(request.rect, "--rect")?;
        anyhow::Ok(Capture { is_unmanaged: request.is_unmanaged, ..capture })
    };
    let copies = match &request.good {
        Some(good) => {
            let good = || Capture::open(good, None)?.confined(request.good_rect, "--good-rect");
            let (subject, good) = rayon::join(subject, good);
            against_good(&subject?, good?, options)
        }
        None if options.frame.is_some() || options.pattern.is_some() => {
            let (subject, film) = rayon::join(subject, || Film::open(options, request.transfer));
            search::judge(&subject?, &film?, request.time, progress)
        }
        None => subject()?.against_chart(options),
    };
    Ok(Outcome::new(&request.screenshot, copies?))
}

fn against_good(subject: &Capture, good: Capture, options: &ImageOptions) -> Result<Vec<Judged>> {
    let (name, transfer) = (good.path.display(), good.transfer());
    ensure!(
        transfer == Transfer::Sdr || transfer == subject.transfer(),
        "{name} is tagged as {} and {} is not, so their tones cannot be compared. Give the video with --frame",
        transfer.to_string().to_uppercase(),
        subject.path.display()
    );
    ensure!(!good.is_in_doubt(), "{name} is a video that names no matrix or no range; give it with --frame");
    // Only one reading of it is needed, so its decoded file is not kept.
    let Shot { screenshot, given, is_unmanaged, .. } = good.shot(transfer)?;
    let path = good.path.clone();
    drop(good);
    let good = Shot { path: &path, screenshot, given, is_unmanaged };
    subject.judge(transfer, &|shot| shot.against_good(&good, options))
}
