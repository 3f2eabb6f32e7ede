//! A screen recording, or any other picture that only FFmpeg reads, in place of a screenshot.

use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::iproduct;

use chromacheck_core::model::{ColourModel, Range};
use chromacheck_oracle::reference::Fault;
use chromacheck_still::{Encoding, Still};

use super::outcome::Judged;
use crate::ffmpeg::{self, Coding, Grabbed, Tags};

/// A shorter file is a single picture, in seconds.
const SHORTEST: f64 = 0.3;

pub type Decoding = (ColourModel, Range);

pub struct Recording {
    /// The moment that is judged, in seconds.
    pub time: f64,
    tags: Tags,
}

impl Recording {
    /// At `time`, or else in the middle, since a recording often begins before the video and ends after it.
    pub fn open(path: &Path, time: Option<f64>) -> Result<Self> {
        let Grabbed { tags, timing, .. } = ffmpeg::grab(path, 0.0, None)
            .context("it is not PNG, JPEG, WebP, BMP, TIFF, PPM or QOI, and cannot be read as a screen recording")?;
        match tags.coding {
            Coding::OtherMatrix(matrix) => bail!("its matrix is {matrix}; record in BT.709, or take a screenshot"),
            Coding::DolbyVision(profile) => bail!("it is Dolby Vision profile {profile}; take a screenshot"),
            Coding::Ycbcr | Coding::Rgb => {}
        }
        let middle = timing.duration.filter(|it| *it >= SHORTEST).map(|duration| (5.0 * duration).floor() / 10.0);
        // A recorder may write no frame while the screen stands still.
        let middle = || middle.filter(|&time| ffmpeg::grab(path, time, None).is_ok());
        Ok(Self { time: time.or_else(middle).unwrap_or(0.0), tags })
    }

    /// Each way in which it may have been encoded, the likeliest first.
    pub fn decodings(&self) -> Vec<Decoding> {
        if self.tags.coding == Coding::Rgb {
            return vec![(ColourModel::Bt709, Range::Full)];
        }
        let models = vec![ColourModel::Bt709, ColourModel::Bt601, ColourModel::Bt2020];
        let ranges = self.tags.range.map_or(vec![Range::Narrow, Range::Full], |range| vec![range]);
        iproduct!(ranges, self.tags.model.map_or(models, |model| vec![model]))
            .map(|(range, model)| (model, range))
            .collect()
    }

    pub fn still(&self, path: &Path, (model, range): Decoding) -> Result<Still> {
        let grabbed = ffmpeg::grab(path, self.time, Some((model, range, self.tags.transfer)))?;
        let encoding = Encoding::of_code_points(grabbed.code_points, "its stream")?;
        Still::of_rgb(grabbed.size, grabbed.rgb, encoding, self.tags.coding != Coding::Rgb)
    }

    /// Says how it was decoded, and what its own open matrix or range may hide.
    pub fn annotate(&self, copy: &mut Judged, (model, range): Decoding) {
        let is_ycbcr = self.tags.coding != Coding::Rgb;
        let decoded = if is_ycbcr { format!(", decoded as {} {range}", model.title()) } else { String::new() };
        copy.details.push(("recording", format!("its frame at {} s{decoded}; --shot-time takes another", self.time)));
        let open = [
            (self.tags.model.is_none(), Fault::WrongMatrix, "matrix"),
            (self.tags.range.is_none(), Fault::WrongRange, "range"),
        ];
        for (_, fault, what) in open.into_iter().filter(|it| is_ycbcr && it.0) {
            let why = format!("the recording names no {what}, so the recorder's cannot be told from the player's");
            let is_named = copy.diagnosis.as_ref().is_some_and(|it| it.fault == fault || it.second == Some(fault));
            if is_named {
                copy.details.push(("doubt", format!("no decoding gives a right picture, but {why}")));
            } else {
                copy.details.push(("cannot show", format!("{fault}: {why}. A screenshot, or a tagged recording, can")));
                copy.unseen.extend((!copy.unseen.contains(&fault)).then_some(fault));
            }
        }
    }
}
