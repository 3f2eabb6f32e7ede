//! The file that `--frame` names: Y4M, raw, or whatever FFmpeg decodes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use chromacheck_case::{Content, ImageOptions};
use chromacheck_core::frame::{Pattern, y4m};
use chromacheck_process::Scratch;

use crate::clip::Container;
use crate::ffmpeg::{self, Coding, Tags};

#[derive(Default)]
pub struct FrameFile {
    pub tags: Tags,
    /// The folder of the decoded frame, which lasts as long as this does.
    _decoded: Option<Scratch>,
}

impl FrameFile {
    /// If the file must be decoded, `options` are changed to name the decoded frame. With no file there are no tags.
    pub fn open(options: &mut ImageOptions) -> Result<Self> {
        let Some(file) = options.frame.clone() else { return Ok(Self::default()) };
        let (path, mut opened) = (Path::new(&file), Self::default());
        if needs_decoding(path, options)? {
            let scratch = Scratch::new()?;
            // Tests are named after the file.
            let decoded = scratch.path().join(path.file_name().unwrap_or_default()).with_extension("y4m");
            let tags = ffmpeg::extract(path, options.index.take().unwrap_or(0), &decoded).with_context(|| {
                format!("cannot decode {file}, which is not Y4M, and would need --size if it were raw")
            })?;
            if let Coding::DolbyVision(profile) = tags.coding {
                bail!(
                    "{file} is Dolby Vision profile {profile}, whose codes are IPT and not YCbCr, so nothing was judged. A \
                     player that takes them for YCbCr shows green and purple. It needs Dolby Vision support, or a copy of \
                     the video in HDR10 or profile 8"
                );
            }
            options.frame = Some(decoded.to_string_lossy().into_owned());
            opened = Self { tags, _decoded: Some(scratch) };
        }
        if let Content::File { tags: header, .. } = options.image(Pattern::Chart)?.frame.content {
            let tags = &mut opened.tags;
            (tags.range, tags.siting) = (tags.range.or(header.range), tags.siting.or(header.siting));
        }
        Ok(opened)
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
