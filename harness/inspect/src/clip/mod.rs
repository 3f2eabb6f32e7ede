//! The chart as a file that a player takes.

mod mastering;

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use chromacheck_core::file::write_file;
use chromacheck_core::frame::{CB, CR, Format, Packing, Picture, Y, pack, y4m};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, Siting, Transfer, text};
use chromacheck_core::ownership::{Overwrite, head, holds, mark};
use chromacheck_process::Scratch;
use chromacheck_screenshot::chart::Label;

use crate::ffmpeg;

/// Those most widely played at 8 bits come first. Each is asked for a quality at which flat colours keep their codes.
const ENCODERS: [(&str, &str); 5] = [
    ("H.264", "libx264 -preset veryfast -qp 4"),
    ("H.264", "libopenh264 -b:v 50M -qmin 1 -qmax 8"),
    ("HEVC", "libx265 -preset ultrafast -qp 4 -tag:v hvc1"),
    ("VP9", "libvpx-vp9 -deadline realtime -cpu-used 8 -lossless 1"),
    ("AV1", "libaom-av1 -usage realtime -cpu-used 8 -crf 2"),
];
/// How far an encoder may move the codes on average, in 8-bit codes.
const MOST_LOSS: f64 = 0.5;
/// Ends the header of a Y4M file. FFmpeg does not copy it.
const Y4M_MARK: &str = " XCHROMACHECK";
/// A larger file is no chart, and is not read to find that out.
const MOST_ENCODED_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Raw,
    Y4m,
    /// One that FFmpeg writes, and that names the matrix.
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
pub fn write(label: &Label, container: Container, seconds: u32, path: &Path, overwrite: Overwrite) -> Result<String> {
    overwrite.permit(path, "a chart", |path| is_own(label, container, path))?;
    let picture = label.draw();
    match container {
        Container::Raw => write_file(path, |out| Ok(out.write_all(&raw(&picture))?))
            .map(|()| format!("one raw frame of {}", label.format)),
        Container::Y4m => write_y4m(label, &picture, seconds, path).map(|()| "Y4M".to_owned()),
        Container::Tagged(extension) => encode(label, &picture, extension, seconds, path).map(str::to_owned),
    }
}

/// Whether `path` is a chart that `clip` wrote. A recording of the chart is the user's, so the picture alone does not tell.
fn is_own(label: &Label, container: Container, path: &Path) -> bool {
    match container {
        Container::Y4m => head(path).lines().next().is_some_and(|header| header.ends_with(Y4M_MARK)),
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
                .any(|label| label.misfit().is_none() && holds(path, &raw(&label.draw())))
        }
    }
}

/// The mark of `stream` as padding that players skip: a `free` box in MP4, and a `Void` element in Matroska.
fn trailer(extension: &str, stream: &[u8]) -> Vec<u8> {
    let mark = mark(stream).into_bytes();
    match extension {
        "mp4" | "mov" => [&(mark.len() as u32 + 8).to_be_bytes(), b"free", &mark[..]].concat(),
        _ => [&[0xec, 0x80 | mark.len() as u8], &mark[..]].concat(),
    }
}

fn raw(picture: &Picture) -> Vec<u8> {
    let format = picture.format();
    if format.packing() == Packing::ThreePlanes { planes(picture, format.cr_first()) } else { pack(picture) }
}

/// As FFmpeg stores three planes, with deep codes in the low bits.
fn planes(picture: &Picture, cr_first: bool) -> Vec<u8> {
    let channels = if cr_first { [Y, CR, CB] } else { [Y, CB, CR] };
    let codes = channels.map(|channel| picture.channel(channel)).concat();
    match picture.format().bytes_per_code() {
        1 => codes.into_iter().map(|code| code as u8).collect(),
        _ => codes.into_iter().flat_map(u16::to_le_bytes).collect(),
    }
}

/// One frame a second.
fn write_y4m(label: &Label, picture: &Picture, seconds: u32, path: &Path) -> Result<()> {
    let subsampling = match label.format.halved() {
        [true, true] => "420",
        [true, false] => "422",
        _ => "444",
    };
    let detail = match (label.format.bits(), subsampling, label.siting) {
        (8, "420", [Siting::Cosited, Siting::Cosited]) => "paldv".to_owned(),
        (8, "420", [Siting::Cosited, Siting::Midpoint]) => "mpeg2".to_owned(),
        (8, "420", [Siting::Midpoint, Siting::Midpoint]) => "jpeg".to_owned(),
        (8, ..) => String::new(),
        (bits, ..) => format!("p{bits}"),
    };
    let (size, range) = (label.size, if label.range == Range::Full { "FULL" } else { "LIMITED" });
    let frame = [b"FRAME\n".to_vec(), planes(picture, false)].concat();
    write_file(path, |out| {
        writeln!(
            out,
            "YUV4MPEG2 W{} H{} F1:1 Ip A1:1 C{subsampling}{detail} XCOLORRANGE={range}{Y4M_MARK}",
            size.width, size.height
        )?;
        Ok((0..seconds).try_for_each(|_| out.write_all(&frame))?)
    })
}

/// With the first encoder whose file reads back as the chart, tags included.
fn encode(label: &Label, picture: &Picture, extension: &str, seconds: u32, path: &Path) -> Result<&'static str> {
    let scratch = Scratch::new()?;
    let [source, encoded, decoded] = ["in", &format!("chart.{extension}"), "out.y4m"].map(|it| scratch.path().join(it));
    let is_mastered = label.transfer == Transfer::Pq;
    match is_mastered {
        true => std::fs::write(&source, mastering::matroska(label.format, label.size, &planes(picture, false)))?,
        false => write_y4m(label, picture, 1, &source)?,
    }
    let (matrix, primaries, transfer) = match label.model {
        ColourModel::Bt601 => ("smpte170m", "smpte170m", "smpte170m"),
        ColourModel::Bt2020 => ("bt2020nc", "bt2020", "bt709"),
        _ => ("bt709", "bt709", "bt709"),
    };
    let transfer = match label.transfer {
        Transfer::Sdr => transfer,
        Transfer::Pq => "smpte2084",
        Transfer::Hlg => "arib-std-b67",
    };
    let range = if label.range == Range::Full { "pc" } else { "tv" };
    let siting = ffmpeg::SITINGS.into_iter().find(|it| it.1 == label.siting).map_or("unspecified", |it| it.0);
    let options = format!(
        "-vf setparams=colorspace={matrix}:color_primaries={primaries}:color_trc={transfer}:range={range},setsar=1,fps=5 \
         -colorspace {matrix} -color_primaries {primaries} -color_trc {transfer} -color_range {range} \
         -chroma_sample_location {siting} -t {seconds} {}",
        if matches!(extension, "mp4" | "mov") { "-movflags +faststart+write_colr" } else { "" }
    );
    let attempt = |encoder: &str| -> Result<()> {
        let more = if is_mastered { mastering::bitstream_options(name_of(encoder)) } else { String::new() };
        ffmpeg::convert("-stream_loop -1", &source, &format!("{options} -c:v {encoder} {more}"), &encoded)?;
        let tags = ffmpeg::extract(&encoded, None, &[0], &decoded)?.tags;
        let wanted = (Some(label.model), Some(label.range), label.transfer);
        ensure!((tags.model, tags.range, tags.transfer) == wanted, "it loses the tags");
        let peaks = [tags.mastering_peak, tags.brightest_content];
        ensure!(!is_mastered || peaks == [Some(mastering::PEAK.into()); 2], "it loses the mastering data");
        let stored = y4m::read_header(&mut BufReader::new(File::open(&decoded)?))?.format;
        ensure!((stored.bits(), stored.halved()) == (label.format.bits(), label.format.halved()), "it writes {stored}");
        let read = y4m::read(&mut BufReader::new(File::open(&decoded)?), label.format, None, 0)?;
        let is_kept = |channel| mean_difference(picture, &read, channel) < MOST_LOSS;
        ensure!([Y, CB, CR].into_iter().all(is_kept), "it changes the picture too much");
        Ok(())
    };
    // Beyond 8 bits H.264 comes last: hardware seldom decodes it, so a player would refuse it or leave its P010 path.
    let mut encoders = ENCODERS;
    encoders.sort_by_key(|&(codec, _)| codec == "H.264" && label.format.bits() > 8);
    let mut refusals = String::new();
    for (codec, encoder) in encoders {
        match attempt(encoder) {
            Ok(()) => {
                let stream = std::fs::read(&encoded)?;
                let file = [&stream[..], &trailer(extension, &stream)].concat();
                return write_file(path, |out| Ok(out.write_all(&file)?)).map(|()| codec);
            }
            Err(error) if error.is::<ffmpeg::Missing>() => {
                return Err(error).context(format!("cannot write a .{extension} file, though a .y4m needs no FFmpeg"));
            }
            Err(error) => refusals += &format!("\n  {}: {error}", name_of(encoder)),
        }
    }
    bail!(
        "this FFmpeg cannot put {} in a .{extension} file; write a .y4m, or choose another --format{refusals}",
        label.format
    )
}

fn name_of(encoder: &str) -> &str {
    encoder.split(' ').next().unwrap_or(encoder)
}

/// In 8-bit codes, over every seventh.
fn mean_difference(one: &Picture, other: &Picture, channel: usize) -> f64 {
    let pairs = one.channel(channel).iter().zip(other.channel(channel)).step_by(7);
    let count = pairs.len() << (one.format().bits() - 8);
    pairs.map(|(one, other)| f64::from(one.abs_diff(*other))).sum::<f64>() / count as f64
}
