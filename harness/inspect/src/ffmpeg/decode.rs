//! Frames of a compressed file.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::{Itertools, iproduct};

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::frame::y4m;
use chromacheck_core::model::{ColourModel, Range, Siting, Size, Transfer};
use chromacheck_process::Scratch;
use chromacheck_still::CodePoints;

use super::log::Log;
use super::run::convert;
use super::tags::{Coding, Orientation, Tags, Timing};

/// Every frame goes out once, whatever its time. The option that says so differs from version to version.
const EACH_FRAME_ONCE: &str = "setpts=N/TB -r 1";
/// RGB becomes BT.709 in narrow range.
const FROM_RGB: &str = "out_color_matrix=bt709:out_range=tv";
/// FFmpeg 4.4 narrows full range whenever it changes the layout, unless it is told both ranges.
const KEEPING_CODES: &str = "in_range=pc:out_range=pc";
/// How many seconds early a rough seek aims.
const RUN_UP: f64 = 10.0;

/// A stretch of a film, in seconds. Frames are then counted from its start.
#[derive(Clone, Copy)]
pub struct Excerpt {
    pub start: f64,
    pub length: f64,
    pub seeks_roughly: bool,
}

/// The time that is sought, the options before the input, and the first filter.
fn cut(excerpt: Option<Excerpt>) -> (f64, String, String) {
    let Some(Excerpt { start, length, seeks_roughly }) = excerpt else {
        return (0.0, String::new(), "null".to_owned());
    };
    let sought = if seeks_roughly { (start - RUN_UP).max(0.0) } else { start };
    let seek = if sought > 0.0 { format!("-ss {sought:.6}") } else { String::new() };
    (sought, seek, format!("trim=start={:.6}:end={:.6}", start - sought, start - sought + length))
}

pub struct Extracted {
    /// Those of the first frame that was asked for.
    pub tags: Tags,
    pub timing: Timing,
    /// Of each frame, in seconds.
    pub times: Vec<f64>,
}

/// Writes the frames of `video` with these rising indices as Y4M, with their codes as they are.
pub fn extract(video: &Path, excerpt: Option<Excerpt>, indices: &[u32], y4m: &Path) -> Result<Extracted> {
    let depths = [("", ""), ("j", ""), ("", "10le"), ("", "12le"), ("", "16le")];
    let planar = iproduct!(["420", "422", "444"], depths)
        .map(|(subsampling, (full, depth))| format!("yuv{full}{subsampling}p{depth}"))
        .collect_vec();
    let (sought, seek, trim) = cut(excerpt);
    let chosen = indices.iter().map(|index| format!("eq(n\\,{index})")).join("+");
    let run = |conversion: &str, muxer: &str, output: &Path| {
        let filters = format!("{trim},select={chosen},showinfo=checksum=0,{conversion},{EACH_FRAME_ONCE}");
        let options = format!("-map 0:V:0 -vf {filters} -frames:v {} -strict -1 -f {muxer}", indices.len());
        convert(&format!("-noautorotate {seek}"), video, &options, output).map(Log)
    };
    let to_planar = format!("format={}", planar.join("|"));
    let log = run(&to_planar, "yuv4mpegpipe", y4m)?;
    let mut tags = log.tags().with_context(|| format!("it has no frame with index {}; the first is 0", indices[0]))?;
    let changes_layout = !planar.iter().any(|name| name == log.pixel_format());
    let conversion = if tags.coding == Coding::Rgb {
        (tags.model, tags.range, tags.siting) = (Some(ColourModel::Bt709), Some(Range::Narrow), None);
        Some(format!("scale={FROM_RGB}:flags=accurate_rnd+full_chroma_inp,format=yuv444p"))
    } else {
        (changes_layout && tags.range == Some(Range::Full)).then(|| format!("scale={KEEPING_CODES},{to_planar}"))
    };
    if let Some(conversion) = &conversion {
        run(conversion, "yuv4mpegpipe", y4m)?;
    }
    let header = y4m::read_header(&mut std::io::BufReader::new(std::fs::File::open(y4m)?))?;
    // Up to FFmpeg 5.1, Y4M of an odd width and over 8 bits lacks the last byte of each row of chroma.
    if header.size.width % 2 == 1 && header.format.halved()[0] && header.format.bits() > 8 {
        let raw = y4m.with_extension("raw");
        run(conversion.as_ref().unwrap_or(&to_planar), "rawvideo", &raw)?;
        let mut file = std::fs::read(y4m)?.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default().to_vec();
        let bytes = header.format.planes(header.size).iter().map(|plane| plane.bytes()).sum();
        std::fs::read(raw)?.chunks(bytes).for_each(|frame| file.extend([b"FRAME\n", frame].concat()));
        std::fs::write(y4m, file)?;
    }
    let times = log.times().into_iter().take(indices.len()).map(|time| sought + time).collect();
    Ok(Extracted { tags, timing: log.timing(), times })
}

/// Small copies of a film's frames.
pub struct Thumbnails {
    pub excerpt: Option<Excerpt>,
    pub crop: Option<Crop>,
    pub mirrored: Option<usize>,
    pub coding: Coding,
    pub size: Size,
    pub most: usize,
}

/// Three planes of 8-bit codes for each frame. `progress` is told now and then how many are done.
pub fn thumbnails(video: &Path, wanted: &Thumbnails, progress: &(dyn Fn(usize) + Sync)) -> Result<Vec<Vec<u8>>> {
    let Thumbnails { excerpt, crop, mirrored, coding, size: Size { width, height }, most } = *wanted;
    let (_, seek, trim) = cut(excerpt);
    let crop = crop.map_or("null".to_owned(), |Crop { size, origin: [x, y] }| {
        format!("crop={}:{}:{x}:{y}", size.width, size.height)
    });
    let codes = if coding == Coding::Rgb { FROM_RGB } else { KEEPING_CODES };
    let mirror = mirrored.map_or("null", |axis| ["hflip", "vflip"][axis]);
    let filters = format!("{trim},{crop},scale={width}:{height}:flags=area:{codes},format=yuv444p,{mirror}");
    let options = format!("-map 0:V:0 -vf {filters},{EACH_FRAME_ONCE} -frames:v {most} -f rawvideo");
    let scratch = Scratch::new()?;
    let (file, bytes) = (&scratch.path().join("thumbnails"), 3 * wanted.size.area());
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                progress(file.metadata().map_or(0, |file| file.len() as usize / bytes));
            }
        });
        convert(&format!("-noautorotate {seek}"), video, &options, file)
    })?;
    let mut file = std::fs::File::open(file)?;
    let next = || {
        let mut frame = vec![0; bytes];
        std::io::Read::read_exact(&mut file, &mut frame).ok().map(|()| frame)
    };
    Ok(std::iter::from_fn(next).collect())
}

/// What the display matrix of `video` asks for. FFmpeg prints only its angle, which does not tell a mirror from a turn,
/// so it is made to copy the matrix into a small MOV file.
pub fn orientation(video: &Path) -> Result<Orientation> {
    /// From the name of a track's header to its matrix.
    const MATRIX_AT: usize = 44;
    let scratch = Scratch::new()?;
    let copy = scratch.path().join("copy.mov");
    convert("-noautorotate", video, "-map 0:V:0 -vf scale=16:16,format=rgb24 -frames:v 1 -c:v rawvideo", &copy)?;
    let file = std::fs::read(copy)?;
    let header = file.windows(4).rposition(|name| name == b"tkhd");
    let matrix = header.and_then(|at| file.get(at + MATRIX_AT..)?.first_chunk::<20>());
    let numbers = matrix.context("cannot read its display matrix")?.as_chunks().0;
    let [a, b, c, d] = [0, 1, 3, 4].map(|at| i64::from(i32::from_be_bytes(numbers[at])));
    let mirrored = (a * d < b * c).then_some(usize::from(d < 0));
    Ok(Orientation { mirrored, is_turned: b != 0 || a < 0 && d < 0 })
}

/// The siting that `video` names. Before version 6 FFmpeg prints it only in its verbose account of a stream.
pub fn siting(video: &Path) -> Result<Option<[Siting; 2]>> {
    Ok(Log(convert("-loglevel level+verbose", video, "-frames:v 1 -f null", Path::new("none"))?).stream_siting())
}

/// One frame as a player would show it.
pub struct Grabbed {
    pub tags: Tags,
    pub timing: Timing,
    pub code_points: CodePoints,
    pub size: Size,
    /// Of two bytes each for HDR, and else of one.
    pub rgb: Vec<u8>,
}

/// The frame of `video` at `time`. With `decoding`, YCbCr is converted so, whatever its tags say.
pub fn grab(video: &Path, time: f64, decoding: Option<(ColourModel, Range, Transfer)>) -> Result<Grabbed> {
    let scratch = Scratch::new()?;
    let raw = scratch.path().join("frame");
    let told = decoding.map_or(String::new(), |(model, range, _)| {
        format!(":in_color_matrix={model}:in_range={}", if range == Range::Full { "pc" } else { "tv" })
    });
    let format = if decoding.is_some_and(|it| it.2 != Transfer::Sdr) { "rgb48" } else { "rgb24" };
    let filters =
        format!("showinfo=checksum=0,scale=flags=bilinear+accurate_rnd+full_chroma_int{told},format={format}");
    let seek = if time > 0.0 { format!("-ss {time:.6}") } else { String::new() };
    let log = Log(convert(&seek, video, &format!("-map 0:V:0 -vf {filters} -frames:v 1 -f rawvideo"), &raw)?);
    let (tags, size) = log.tags().zip(log.size()).with_context(|| format!("it has no frame at {time} s"))?;
    Ok(Grabbed { tags, timing: log.timing(), code_points: log.code_points(), size, rgb: std::fs::read(raw)? })
}
