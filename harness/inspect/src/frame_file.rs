//! The file that `--frame` names: Y4M, raw, or whatever FFmpeg decodes.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::y4m;
use chromacheck_process::Scratch;

use crate::clip::Container;
use crate::ffmpeg::{self, Coding, Excerpt, Extracted, Tags, Timing};

#[derive(Default)]
pub struct FrameFile {
    pub tags: Tags,
    pub timing: Timing,
    /// The time of each decoded frame, in seconds.
    pub times: Vec<f64>,
    /// The folder of the decoded frames, which lasts as long as this does.
    decoded: Option<Scratch>,
}

impl FrameFile {
    /// If the file must be decoded, `options` are changed to name the decoded frame. With no file there are no tags.
    pub fn open(options: &mut ImageOptions) -> Result<Self> {
        Self::open_frames(options, None, &[options.index.unwrap_or(0)])
    }

    /// Like [`Self::open`], for the frames with these rising indices. A decoded file holds those alone.
    pub fn open_frames(options: &mut ImageOptions, excerpt: Option<Excerpt>, indices: &[u32]) -> Result<Self> {
        let Some(file) = options.frame.clone() else { return Ok(Self::default()) };
        let (path, mut opened) = (Path::new(&file), Self::default());
        if needs_decoding(path, options)? {
            let scratch = Scratch::new()?;
            // Tests are named after the file.
            let decoded = scratch.path().join(path.file_name().unwrap_or_default()).with_extension("y4m");
            let Extracted { tags, timing, times } =
                ffmpeg::extract(path, excerpt, indices, &decoded).with_context(|| {
                    format!("cannot decode {file}, which is not Y4M, and would need --size if it were raw")
                })?;
            if let Coding::DolbyVision(profile) = tags.coding {
                bail!(
                    "{file} is Dolby Vision profile {profile}, whose codes are IPT and not YCbCr, so nothing was judged. A \
                     player that takes them for YCbCr shows green and purple. It needs Dolby Vision support, or a copy of \
                     the video in HDR10 or profile 8"
                );
            }
            (options.frame, options.index) = (Some(decoded.to_string_lossy().into_owned()), None);
            opened = Self { tags, timing, times, decoded: Some(scratch) };
        }
        // A raw file has no header, and a damaged one is reported when the frame is read.
        if let Ok(header) = y4m::read_header(&mut BufReader::new(File::open(options.frame.as_ref().unwrap_or(&file))?))
        {
            let tags = &mut opened.tags;
            (tags.range, tags.siting) = (tags.range.or(header.tags.range), tags.siting.or(header.tags.siting));
            if opened.decoded.is_none() {
                tags.texel_aspect = header.texel_aspect.filter(|it| (0.25..=4.0).contains(it));
                (tags.is_interlaced, opened.timing.rate) = (header.is_interlaced, header.rate);
            }
        }
        Ok(opened)
    }

    pub fn is_decoded(&self) -> bool {
        self.decoded.is_some()
    }
}

/// Whether the file is neither Y4M nor raw.
fn needs_decoding(file: &Path, options: &ImageOptions) -> Result<bool> {
    let mut start = Vec::new();
    let read = File::open(file).and_then(|file| file.take(y4m::MAGIC.len() as u64).read_to_end(&mut start));
    read.with_context(|| format!("cannot read {}", file.display()))?;
    let has_size = options.size.or(options.coded_size).is_some();
    match Container::of(file) {
        _ if start == y4m::MAGIC => Ok(false),
        Some(Container::Raw) if !has_size => {
            bail!("{} is raw, so it needs --size, and --format unless it is NV12", file.display())
        }
        Some(Container::Tagged(_)) => Ok(true),
        Some(Container::Raw | Container::Y4m) => Ok(false),
        None => Ok(!has_size),
    }
}
