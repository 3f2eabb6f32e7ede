//! The frames that `--frame` or `--pattern` holds, as a player should show them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::Pattern;
use chromacheck_core::model::{ColourModel, SamplerState, Siting, Transfer};
use chromacheck_screenshot::SMALLEST;

use super::codes;
use super::frame::Frame;
use crate::ffmpeg::{self, Coding, Excerpt, Orientation, Tags};
use crate::frame_file::FrameFile;

pub struct Film {
    /// As the user gave them. They outrank the file's tags, as `transfer` does.
    pub options: ImageOptions,
    transfer: Option<Transfer>,
    pub orientation: Orientation,
    /// The frame that `--index` names, or else the first.
    pub first: Frames,
}

/// Some frames of a film, ready to be read.
pub struct Frames {
    pub file: FrameFile,
    /// They name the decoded file, if there is one.
    options: ImageOptions,
    pub indices: Vec<u32>,
}

impl Frames {
    /// Those with these rising indices.
    pub fn open(options: &ImageOptions, excerpt: Option<Excerpt>, indices: Vec<u32>) -> Result<Self> {
        let mut options = options.clone();
        Ok(Self { file: FrameFile::open_frames(&mut options, excerpt, &indices)?, options, indices })
    }
}

impl Frame {
    /// The one that `--index` names, or else the first, as a decoder gives it.
    pub fn read(options: ImageOptions, transfer: Option<Transfer>) -> Result<Self> {
        Film { orientation: Orientation::default(), ..Film::open(&options, transfer)? }.first_frame()
    }
}

impl Film {
    pub fn open(options: &ImageOptions, transfer: Option<Transfer>) -> Result<Self> {
        let first = Frames::open(options, None, vec![options.index.unwrap_or(0)])?;
        let (name, tags) = (options.frame.as_deref().unwrap_or_default(), first.file.tags);
        if let (Coding::OtherMatrix(matrix), None) = (tags.coding, options.model) {
            bail!(
                "the matrix of {name} is {matrix}, and only BT.601, BT.709 and BT.2020 can be judged. If that tag is wrong, \
                 give --model; or give a right picture with --good"
            );
        }
        let orientation = tags.has_display_matrix.then(|| ffmpeg::orientation(Path::new(name))).transpose();
        let orientation = orientation.with_context(|| format!("cannot use {name}"))?.unwrap_or_default();
        Ok(Self { options: options.clone(), transfer, orientation, first })
    }

    pub fn name(&self) -> &str {
        self.options.frame.as_deref().unwrap_or_default()
    }

    pub fn transfer(&self) -> Transfer {
        self.transfer.unwrap_or(self.first.file.tags.transfer)
    }

    pub fn first_frame(&self) -> Result<Frame> {
        let title = match &self.options.frame {
            Some(name) => format!("frame {} of {name}", self.first.indices[0]),
            None => format!("the pattern {}", self.options.pattern.unwrap_or(Pattern::Chart)),
        };
        self.frame(&self.first, 0, title)
    }

    /// The one at `place` among `frames`, under this title.
    pub fn frame(&self, frames: &Frames, place: usize, title: String) -> Result<Frame> {
        let index = if frames.file.is_decoded() { place as u32 } else { frames.indices[place] };
        let options = ImageOptions { index: self.options.frame.as_ref().map(|_| index), ..frames.options.clone() };
        let image = options.image_of_any_size(Pattern::Chart)?;
        let size = image.frame.size;
        ensure!(
            size.width.min(size.height) as usize >= SMALLEST,
            "{title} is {size}, and needs {SMALLEST} texels a side"
        );
        let mut tags = Tags { transfer: self.transfer(), ..frames.file.tags };
        let model = if tags.transfer == Transfer::Sdr { image.sampler.model } else { ColourModel::Bt2020 };
        let mut picture = image.frame.picture();
        if let Some(axis) = self.orientation.mirrored {
            // A player may mirror the planes or the picture, which puts cosited chroma on either side of the midpoint.
            tags.siting.get_or_insert(image.sampler.siting)[axis] = Siting::Midpoint;
            picture = Arc::new(picture.mirrored(axis));
        }
        Ok(Frame::new(title, picture, SamplerState { model, ..image.sampler }, tags, &options))
    }

    /// What the user should know of the file, beside any verdict.
    pub fn note(&self) -> Option<String> {
        let Orientation { mirrored, is_turned } = self.orientation;
        let notes = [
            mirrored.map(|_| "its metadata asks for a mirror image, and that is taken as the right picture"),
            is_turned.then_some("its metadata asks for a turn, and any turn by quarters is taken as right"),
            (self.first.file.tags.coding == Coding::Rgb)
                .then_some("it is RGB, so a fault is named as if the player had made BT.709 of it on the way"),
        ];
        Some(notes.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|notes| !notes.is_empty())
    }

    /// A warning if the codes of `frame` contradict the file. `--range` settles that.
    pub fn warning(&self, frame: &Frame) -> Option<String> {
        let name = self.options.frame.as_ref().filter(|_| self.options.range.is_none())?;
        codes::contradiction(&frame.picture, frame.state.range, frame.is_range_stated, name)
    }
}
