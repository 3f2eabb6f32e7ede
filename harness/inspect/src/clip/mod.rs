//! The chart as a file that a player takes.

mod encode;
mod mastering;
mod y4m;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use chromacheck_core::file::write_file;
use chromacheck_core::frame::{Format, Packing, Picture, pack};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, Siting, Transfer, text};
use chromacheck_core::ownership::{Overwrite, head, holds};
use chromacheck_screenshot::chart::Label;

use encode::trailer;
use y4m::planes;

pub use encode::{Codec, NoEncoder, Recipe, encode};

/// A larger file is no chart, and is not read to find that out.
const MOST_ENCODED_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Raw,
    Y4m,
    /// One that FFmpeg writes, and that can name the matrix.
    Tagged(&'static str),
}

impl Container {
    /// By the file's extension.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "y4m" => Some(Self::Y4m),
            "yuv" | "raw" | "bin" => Some(Self::Raw),
            _ if extension.parse::<Format>().is_ok() => Some(Self::Raw),
            _ => ["mp4", "mov", "mkv", "webm"].into_iter().find(|it| *it == extension).map(Self::Tagged),
        }
    }
}

/// Returns the name of what the frames are stored as.
pub fn write(label: &Label, container: Container, recipe: Recipe, path: &Path, overwrite: Overwrite) -> Result<String> {
    overwrite.permit(path, "a chart", |path| is_own(label, container, path))?;
    match container {
        Container::Raw => write_file(path, |out| Ok(out.write_all(&raw(&label.draw()))?))
            .map(|()| format!("one raw frame of {}", label.format)),
        Container::Y4m => y4m::write(label, &label.draw(), recipe.seconds, path).map(|()| "Y4M".to_owned()),
        Container::Tagged(extension) => encode(label, extension, recipe, path).map(|codec| codec.title().to_owned()),
    }
}

/// Whether `path` is a chart that `clip` wrote. A recording of the chart is the user's, so the picture alone does not tell.
pub fn is_own(label: &Label, container: Container, path: &Path) -> bool {
    match container {
        Container::Y4m => head(path).lines().next().is_some_and(|header| header.ends_with(y4m::MARK)),
        Container::Tagged(extension) => text::read_bytes(path, MOST_ENCODED_BYTES).is_ok_and(|file| {
            let (stream, end) = file.split_at(file.len().saturating_sub(trailer(extension, &[]).len()));
            trailer(extension, stream) == end
        }),
        // A raw frame has no room for a mark, so it is compared with each chart of its length, at this size or the usual.
        Container::Raw => {
            let length = path.metadata().map_or(0, |file| file.len() as usize);
            let shapes = iproduct!([label.size, Label::default().size], Format::ALL);
            let shapes = shapes
                .unique()
                .filter(|(size, format)| format.planes(*size).iter().map(|it| it.bytes()).sum::<usize>() == length);
            let sitings = [Siting::Cosited, Siting::Midpoint];
            iproduct!(shapes, ColourModel::WITH_MATRIX, [Range::Narrow, Range::Full], sitings, sitings, Transfer::ALL)
                .map(|((size, &format), model, range, x, y, &transfer)| Label {
                    transfer,
                    format,
                    size,
                    model,
                    range,
                    siting: [x, y],
                    ..*label
                })
                .collect_vec()
                .par_iter()
                .any(|label| {
                    label.misfit().or(Picture::misfit(label.format, label.size)).is_none()
                        && holds(path, &raw(&label.draw()))
                })
        }
    }
}

fn raw(picture: &Picture) -> Vec<u8> {
    let format = picture.format();
    if format.packing() == Packing::ThreePlanes { planes(picture, format.cr_first()) } else { pack(picture) }
}
