//! The chart compressed, by whichever of FFmpeg's encoders keeps both its codes and its tags.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use chromacheck_core::file::write_file;
use chromacheck_core::frame::{self, CB, CR, Format, Picture, Y};
use chromacheck_core::model::words::words;
use chromacheck_core::model::{ColourModel, Range, Transfer};
use chromacheck_core::ownership::mark;
use chromacheck_process::Scratch;
use chromacheck_screenshot::chart::Label;

use super::{mastering, y4m};
use crate::ffmpeg;

/// Those most widely played at 8 bits come first. Each is asked for a quality at which flat colours keep their codes.
const ENCODERS: [(Codec, &str); 5] = [
    (Codec::H264, "libx264 -preset veryfast -qp 4"),
    (Codec::H264, "libopenh264 -b:v 50M -qmin 1 -qmax 8"),
    (Codec::Hevc, "libx265 -preset ultrafast -qp 4 -tag:v hvc1"),
    (Codec::Vp9, "libvpx-vp9 -deadline realtime -cpu-used 8 -lossless 1"),
    (Codec::Av1, "libaom-av1 -usage realtime -cpu-used 8 -crf 2"),
];
/// How far an encoder may move the codes on average, in 8-bit codes.
const MOST_LOSS: f64 = 0.5;

words! {
    pub enum Codec as "codec" {
        H264 = "h264" | "avc",
        Hevc = "hevc" | "h265",
        Vp9 = "vp9",
        Av1 = "av1",
    }
}

impl Codec {
    pub fn title(self) -> &'static str {
        match self {
            Self::H264 => "H.264",
            Self::Hevc => "HEVC",
            Self::Vp9 => "VP9",
            Self::Av1 => "AV1",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub seconds: u32,
    /// `None` for the first that can hold the chart.
    pub codec: Option<Codec>,
    /// Whether the file must name the chart's siting. Not every codec and container can.
    pub needs_siting: bool,
}

/// The error when every encoder refuses the chart or spoils it.
#[derive(Debug)]
pub struct NoEncoder {
    format: Format,
    extension: String,
    /// A line for each encoder.
    refusals: String,
}

impl std::fmt::Display for NoEncoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "this FFmpeg cannot put {} in a .{} file{}", self.format, self.extension, self.refusals)
    }
}

/// With the first encoder whose file reads back as the chart, tags included.
pub fn encode(label: &Label, extension: &str, recipe: Recipe, path: &Path) -> Result<Codec> {
    let (scratch, picture) = (Scratch::new()?, &label.draw());
    let [source, encoded, decoded] = ["in", &format!("chart.{extension}"), "out.y4m"].map(|it| scratch.path().join(it));
    let is_mastered = label.transfer == Transfer::Pq && label.is_tagged;
    match is_mastered {
        true => std::fs::write(&source, mastering::matroska(label.format, label.size, &y4m::planes(picture, false)))?,
        false => y4m::write(label, picture, 1, &source)?,
    }
    let layout = if matches!(extension, "mp4" | "mov") { "-movflags +faststart+write_colr" } else { "" };
    let options = format!("{} -t {} {layout}", tag_options(label), recipe.seconds);
    let attempt = |encoder: &str| -> Result<()> {
        let more = match name_of(encoder) {
            "libopenh264" => siting_in_h264(label),
            name if is_mastered => mastering::bitstream_options(name),
            _ => String::new(),
        };
        ffmpeg::convert("-stream_loop -1", &source, &format!("{options} -c:v {encoder} {more}"), &encoded)?;
        let tags = ffmpeg::extract(&encoded, None, &[0], &decoded)?.tags;
        // With no tag, the range is narrow.
        let range = tags.range.or((!label.is_tagged).then_some(Range::Narrow));
        let wanted = (label.is_tagged.then_some(label.model), Some(label.range), label.transfer);
        ensure!((tags.model, range, tags.transfer) == wanted, "it loses the tags");
        ensure!(!recipe.needs_siting || ffmpeg::siting(&encoded)? == Some(label.siting), "it loses the siting");
        let peaks = [tags.mastering_peak, tags.brightest_content];
        ensure!(!is_mastered || peaks == [Some(mastering::PEAK.into()); 2], "it loses the mastering data");
        ensure_kept(picture, &decoded)
    };
    // Beyond 8 bits H.264 comes last: hardware seldom decodes it, so a player would refuse it or leave its P010 path.
    let mut encoders = ENCODERS;
    encoders.sort_by_key(|&(codec, _)| codec == Codec::H264 && label.format.bits() > 8);
    let mut refusals = String::new();
    for (codec, encoder) in encoders.into_iter().filter(|(codec, _)| recipe.codec.is_none_or(|it| it == *codec)) {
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
    // A full disk fails every encoder too.
    scratch.trouble().map_or(Ok(()), |trouble| Err(anyhow::anyhow!("ffmpeg {trouble}")))?;
    bail!(NoEncoder { format: label.format, extension: extension.to_owned(), refusals })
}

fn tag_options(label: &Label) -> String {
    let (matrix, primaries, transfer) = match label.model {
        _ if !label.is_tagged => ("unknown", "unknown", "unknown"),
        ColourModel::Bt601 => ("smpte170m", "smpte170m", "smpte170m"),
        ColourModel::Bt2020 => ("bt2020nc", "bt2020", "bt709"),
        _ => ("bt709", "bt709", "bt709"),
    };
    let transfer = match label.transfer {
        Transfer::Sdr => transfer,
        Transfer::Pq => "smpte2084",
        Transfer::Hlg => "arib-std-b67",
    };
    let range = match label.range {
        Range::Full => "pc",
        Range::Narrow if label.is_tagged => "tv",
        Range::Narrow => "unknown",
    };
    let siting = ffmpeg::SITINGS.into_iter().find(|it| it.1 == label.siting).map_or("unspecified", |it| it.0);
    format!(
        "-vf setparams=colorspace={matrix}:color_primaries={primaries}:color_trc={transfer}:range={range},setsar=1,fps=5 \
         -colorspace {matrix} -color_primaries {primaries} -color_trc {transfer} -color_range {range} \
         -chroma_sample_location {siting}"
    )
}

/// For an encoder that does not write the siting itself.
fn siting_in_h264(label: &Label) -> String {
    let code = ffmpeg::SITINGS.iter().position(|it| it.1 == label.siting).unwrap_or_default();
    format!("-bsf:v h264_metadata=chroma_sample_loc_type={code}")
}

/// Fails unless the Y4M file `decoded` holds `picture`.
fn ensure_kept(picture: &Picture, decoded: &Path) -> Result<()> {
    let (format, header) = (picture.format(), frame::y4m::read_header(&mut BufReader::new(File::open(decoded)?))?);
    let stored = header.format;
    ensure!((stored.bits(), stored.halved()) == (format.bits(), format.halved()), "it writes {stored}");
    ensure!(header.size == picture.size(), "it writes {}", header.size);
    let read = frame::y4m::read(&mut BufReader::new(File::open(decoded)?), format, None, 0)?;
    let is_kept = |channel| mean_difference(picture, &read, channel) < MOST_LOSS;
    ensure!([Y, CB, CR].into_iter().all(is_kept), "it changes the picture too much");
    Ok(())
}

/// The mark of `stream` as padding that players skip: a `free` box in MP4, and a `Void` element in Matroska.
pub fn trailer(extension: &str, stream: &[u8]) -> Vec<u8> {
    let mark = mark(stream).into_bytes();
    match extension {
        "mp4" | "mov" => [&(mark.len() as u32 + 8).to_be_bytes(), b"free", &mark[..]].concat(),
        _ => [&[0xec, 0x80 | mark.len() as u8], &mark[..]].concat(),
    }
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
