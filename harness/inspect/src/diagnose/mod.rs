//! `diagnose`: a screenshot, held against the chart, the user's own frame, a right picture, or nothing.

mod account;
mod against;
mod frame;
mod outcome;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{Transfer, text};
use chromacheck_screenshot::{Area, SMALLEST, Screenshot};

pub use against::Shot;
pub use frame::Frame;
pub use outcome::{Judged, Outcome};

const MOST_BYTES: u64 = 1 << 30;

pub struct Request {
    pub screenshot: PathBuf,
    pub rect: Option<Crop>,
    pub good: Option<PathBuf>,
    pub good_rect: Option<Crop>,
    pub transfer: Option<Transfer>,
    pub is_unmanaged: bool,
    pub image: ImageOptions,
}

pub fn diagnose(request: Request) -> Result<Outcome> {
    let subject = || {
        let shot = Shot::read(&request.screenshot, request.rect, "--rect");
        shot.map(|shot| Shot { is_unmanaged: request.is_unmanaged, ..shot })
    };
    let options = request.image;
    let copies = match &request.good {
        Some(good) => {
            let (subject, good) = rayon::join(subject, || Shot::read(good, request.good_rect, "--good-rect"));
            subject?.against_good(&good?, &options)
        }
        None if options.frame.is_some() || options.pattern.is_some() => {
            let (subject, frame) = rayon::join(subject, || Frame::read(options, request.transfer));
            let (subject, mut frame) = (subject?, frame?);
            frame.stated.unmanaged = request.is_unmanaged;
            subject.against_frame(&frame)
        }
        None => subject()?.against_chart(&options),
    };
    Ok(Outcome::new(&request.screenshot, copies?))
}

impl<'a> Shot<'a> {
    fn read(path: &'a Path, rect: Option<Crop>, option: &str) -> Result<Self> {
        let bytes = text::read_bytes(path, MOST_BYTES)?;
        let screenshot = Screenshot::decode(&bytes).with_context(|| format!("cannot use {}", path.display()))?;
        let size = screenshot.size();
        if let Some(rect) = rect {
            ensure!(rect.fits(size), "{option} {rect} does not lie inside {}, which is {size}", path.display());
        }
        let video = rect.map_or(size, |rect| rect.size);
        let is_large_enough = video.width.min(video.height) as usize >= SMALLEST;
        ensure!(is_large_enough, "{video} of {} is too small: a video needs {SMALLEST} pixels a side", path.display());
        Ok(Self { path, screenshot, given: rect.map(Area::from), is_unmanaged: false })
    }
}
