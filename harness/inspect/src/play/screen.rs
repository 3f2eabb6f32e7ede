//! Where a program's window is, and how a picture of it is taken.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use chromacheck_core::model::text;
use chromacheck_process::{Exit, run_to_end};
use chromacheck_screenshot::SMALLEST;
use chromacheck_still::Still;

use super::template::Template;
use super::xvfb::Xvfb;

const MOST_BYTES: u64 = 1 << 30;

pub enum Screen<'a> {
    Private(Xvfb),
    /// The user's own, of which this command writes a picture.
    Shared(Camera<'a>),
}

pub struct Camera<'a> {
    pub command: &'a Template,
    pub clip: &'a Path,
    pub shot: &'a Path,
    pub timeout: Duration,
}

impl Screen<'_> {
    /// `None` while nothing is drawn that could hold a video.
    pub fn picture(&self) -> Result<Option<Still>> {
        let picture = match self {
            Self::Private(xvfb) => xvfb.windows()?,
            Self::Shared(camera) => Some(camera.picture()?),
        };
        Ok(picture.filter(has_room))
    }

    /// Whether it may show what the program did not draw, such as the last chart.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(_))
    }
}

impl Camera<'_> {
    pub fn picture(&self) -> Result<Still> {
        let take = || {
            // A command that writes nothing must not seem to have taken the last picture again.
            _ = std::fs::remove_file(self.shot);
            let finished = run_to_end(self.command.command(self.clip, self.shot), self.timeout)?;
            let status = finished.status.with_context(|| format!("it did not end in {:?}", self.timeout))?;
            let said = finished.printed.trim().lines().last().map(|line| format!(": {line}")).unwrap_or_default();
            ensure!(status.success(), "it ended with {}{said}", Exit::from(status));
            ensure!(self.shot.exists(), "it wrote no file{said}");
            read_picture(self.shot).context("its file is no picture")
        };
        take().with_context(|| format!("--shot {} takes no picture", self.command.name()))
    }
}

pub fn read_picture(path: &Path) -> Result<Still> {
    Still::decode(&text::read_bytes(path, MOST_BYTES)?)
}

pub fn has_room(picture: &Still) -> bool {
    let size = picture.shown_size();
    size.width.min(size.height) as usize >= SMALLEST
}
