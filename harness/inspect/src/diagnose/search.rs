//! Chooses the frame of a film that a screenshot shows, and judges the screenshot against it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use chromacheck_core::model::Size;
use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::{self as screenshot, Thumbnail};

use super::capture::Capture;
use super::fields::Fields;
use super::film::{Film, Frames};
use super::frame::Frame;
use super::outcome::Judged;
use super::standing::{Standing, most_favourable, noted};
use crate::ffmpeg::{self, Excerpt, Thumbnails};

/// Five minutes at 30 frames a second. A longer film needs `--time`.
const MOST_FRAMES: usize = 9000;
/// How far from `--time` the frame is searched for, in seconds. Players show whole seconds.
const REACH: f64 = 1.0;
/// A rate above this is the clock of a file whose frames come at any time.
const HIGHEST_RATE: f64 = 120.0;
/// How many frames are compared at their full size: as many as hold this many texels, within these limits.
const SHORTLISTED_TEXELS: usize = 48 << 20;
const SHORTLISTED: [usize; 2] = [6, 24];
/// How many more of them are judged in full when no thumbnail matches, and the likeliest frame is not there.
const MOST_UNMATCHED: usize = 3;

/// Is told how many frames have been read, and of about how many.
pub type Progress = dyn Fn(usize, usize) + Sync;

/// The part of a film that is searched.
struct Span {
    /// `None` for all of it.
    excerpt: Option<Excerpt>,
    /// The frame that is taken when nothing speaks for another, counted from the span's start.
    usual: usize,
    /// About how many frames it has.
    frames: usize,
}

pub fn judge(capture: &Capture, film: &Film, time: Option<f64>, progress: &Progress) -> Result<Vec<Judged>> {
    let (name, index) = (film.name(), film.options.index);
    let first = film.first_frame()?;
    if index.is_some() || film.options.frame.is_none() {
        return judge_frames(capture, film, &[&first]);
    }
    let frames = frame_count(film, &first)?;
    if time.is_some() || frames <= MOST_FRAMES {
        return search(capture, film, &first, &span(film, time, frames)?, time.is_some(), progress);
    }
    let verdict = judge_frames(capture, film, &[&first]);
    ensure!(
        matches!(Standing::of(&verdict), Standing::Right | Standing::OneFault | Standing::TwoFaults),
        too_long(name)
    );
    verdict
}

fn too_long(name: &str) -> String {
    format!(
        "{name} has over {MOST_FRAMES} frames, too many to search, and its first is not the one that is shown. Give --time, \
         to the nearest second, or --index"
    )
}

/// Roughly. 0 if nothing tells.
fn frame_count(film: &Film, first: &Frame) -> Result<usize> {
    let timing = film.first.file.timing;
    if film.first.file.is_decoded() {
        return Ok(
            timing.duration.zip(timing.rate).map_or(0.0, |(seconds, rate)| seconds * rate.min(HIGHEST_RATE)) as usize
        );
    }
    let bytes: usize = first.picture.format().planes(first.picture.size()).iter().map(|plane| plane.bytes()).sum();
    Ok(std::fs::metadata(film.name())?.len() as usize / bytes)
}

fn span(film: &Film, time: Option<f64>, frames: usize) -> Result<Span> {
    let Some(time) = time else { return Ok(Span { excerpt: None, usual: 0, frames }) };
    let timing = film.first.file.timing;
    let rate = timing.rate.with_context(|| format!("{} has no frame rate, so give --index for --time", film.name()))?;
    let duration = if film.first.file.is_decoded() { timing.duration } else { Some(frames as f64 / rate) };
    if let Some(duration) = duration.filter(|duration| time > *duration) {
        bail!("--time {time} is past the end of {}, which lasts {duration:.2} s", film.name());
    }
    // The frame that is shown at a time began up to a frame before it.
    let start = ((time - REACH) * rate).floor().max(0.0) / rate;
    let (usual, length) = (((time - start) * rate + 1e-3) as usize, time + REACH - start);
    let start = (start - 0.25 / rate).max(0.0);
    let excerpt = Excerpt { start, length: length + 0.5 / rate, seeks_roughly: timing.seeks_roughly };
    Ok(Span { excerpt: Some(excerpt), usual, frames: (length * rate.min(HIGHEST_RATE)) as usize + 1 })
}

/// The thumbnails of the span, and the index of the first. A decoded span counts its frames from its own start.
fn thumbnails(film: &Film, span: &Span, size: Size, progress: &Progress) -> Result<(u32, Vec<Thumbnail>)> {
    let progress = |done: usize| progress(done, span.frames.max(done));
    if film.first.file.is_decoded() {
        let (crop, mirrored, coding) = (film.options.crop, film.orientation.mirrored, film.first.file.tags.coding);
        let wanted = Thumbnails { excerpt: span.excerpt, crop, mirrored, coding, size, most: MOST_FRAMES + 1 };
        let frames = ffmpeg::thumbnails(Path::new(film.name()), &wanted, &progress)?;
        return Ok((0, frames.into_iter().map(Thumbnail).collect()));
    }
    let start = span.excerpt.zip(film.first.file.timing.rate).map_or(0, |(it, rate)| (it.start * rate).ceil() as u32);
    let frames = Frames::open(&film.options, None, (start..).take(span.frames).collect())?;
    let mut thumbnails = Vec::new();
    for places in (0..span.frames).collect_vec().chunks(8) {
        let read = |&place: &usize| Some(Thumbnail::of(&film.frame(&frames, place, String::new()).ok()?.picture, size));
        // The count is too high where frames have padding, and a dump may end in the middle of a frame.
        let read: Vec<_> = places.par_iter().map(read).collect();
        thumbnails.extend(read.into_iter().map_while(|it| it));
        if thumbnails.len() <= places[places.len() - 1] {
            break;
        }
        progress(thumbnails.len());
    }
    Ok((start, thumbnails))
}

fn search(
    capture: &Capture,
    film: &Film,
    first: &Frame,
    span: &Span,
    is_timed: bool,
    progress: &Progress,
) -> Result<Vec<Judged>> {
    let name = film.name();
    if span.frames == 1 && !is_timed {
        return judge_frames(capture, film, &[first]);
    }
    let aspect = first.aspect();
    let (start, all) =
        thumbnails(film, span, Thumbnail::size(aspect), progress).with_context(|| format!("cannot search {name}"))?;
    ensure!(!all.is_empty(), "{name} has no frame within {REACH} s of that --time");
    ensure!(all.len() <= MOST_FRAMES, too_long(name));
    let (count, usual) = (all.len(), span.usual.min(all.len() - 1));
    // Of frames that stand still, one is kept.
    let (mut indices, mut distinct) = (Vec::<u32>::new(), Vec::<Thumbnail>::new());
    for (at, thumbnail) in all.into_iter().enumerate() {
        if !distinct.last().is_some_and(|last| last.is_like(&thumbnail)) {
            indices.push(start + at as u32);
            distinct.push(thumbnail);
        } else if at == usual {
            indices[distinct.len() - 1] = start + at as u32;
        }
    }
    if distinct.len() == 1 && !is_timed {
        return judge_frames(capture, film, &[first]);
    }

    let shot = capture.shot(film.transfer())?;
    let most = (SHORTLISTED_TEXELS / first.picture.size().area()).clamp(SHORTLISTED[0], SHORTLISTED[1]);
    let thumbnails = screenshot::Film { thumbnails: &distinct, aspect, state: first.state };
    let shortlist = thumbnails.shortlist(&shot.screenshot, shot.given, most);
    drop(distinct);
    let usual = start + usual as u32;
    let fallback = (!shortlist.is_matched).then_some(usual);
    let wanted = shortlist.frames.iter().map(|&at| indices[at]).chain(fallback).sorted().dedup().collect();
    let frames = Frames::open(&film.options, span.excerpt, wanted)?;
    let read = |place: usize| film.frame(&frames, place, title(film, &frames, place, span.excerpt.is_some()));
    let rate = |place: usize| {
        let frame = read(place)?;
        let ways =
            ways_to_show(film).iter().map(|&fields| shortlist.rate(&shot.screenshot, &shown(&frame, fields).stream()));
        Ok(ways.collect_vec())
    };
    let ratings = (0..frames.indices.len()).into_par_iter().map(rate).collect::<Result<Vec<_>>>()?;
    drop(shot);
    let places = shortlist.likeliest(&ratings.concat()).into_iter().map(|at| at / ways_to_show(film).len());
    let places = places.chain(frames.indices.iter().position(|index| Some(*index) == fallback)).unique();
    let chosen = places.collect_vec();
    let judge = |places: &[usize]| {
        let frames: Vec<_> = places.iter().copied().map(read).try_collect()?;
        judge_frames(capture, film, &frames.iter().collect_vec())
    };
    // A video with no edges to match is black, scrambled or flat. A named fault says which, but a black screen must not
    // pass for a black frame that it may never have shown.
    let is_shown = |verdict: &Result<Vec<Judged>>| match Standing::of(verdict) {
        _ if shortlist.is_matched || verdict.iter().flatten().any(|it| it.is_matched && it.record.confident) => true,
        Standing::Right | Standing::Undecided => is_timed,
        Standing::OneFault | Standing::TwoFaults | Standing::LikelyFault => true,
        Standing::Unexplained | Standing::NotFound => false,
    };
    let mut verdict = judge(&chosen);
    // Thumbnails match neither a zoomed video nor a scrambled one, so they may not have put its frame first.
    let others = (0..frames.indices.len()).filter(|place| !chosen.contains(place)).take(MOST_UNMATCHED).collect_vec();
    if !shortlist.is_matched && Standing::of(&verdict) > Standing::TwoFaults && !others.is_empty() {
        verdict = most_favourable([verdict, judge(&others)]);
    }
    let among = if is_timed {
        format!("the {count} frames within {REACH} s of that time")
    } else {
        format!("the {count} frames")
    };
    ensure!(
        is_shown(&verdict),
        "{name} was not found in {}: none of {among} has edges that are seen there. If it is black, flat or scrambled, give \
         its frame with --index; if it is small or covered, its place with --rect",
        capture.path.display()
    );
    noted(
        verdict,
        "frame",
        shortlist.is_matched.then(|| format!("it is the nearest of {among}; --index names another")),
    )
}

fn title(film: &Film, frames: &Frames, place: usize, is_excerpt: bool) -> String {
    let (name, index) = (film.name(), frames.indices[place]);
    let Some(&time) = frames.file.times.get(place) else { return format!("frame {index} of {name}") };
    // The frames before an excerpt were not counted, so its index is known only at a constant rate.
    let counted = film.first.file.timing.rate.map(|rate| (time - film.first.file.times[0]) * rate);
    match counted.filter(|index| (index - index.round()).abs() < 0.1) {
        _ if !is_excerpt => format!("frame {index} of {name} ({time:.3} s)"),
        Some(index) => format!("frame {} of {name} ({time:.3} s)", index.round() as u64),
        None => format!("the frame of {name} at {time:.3} s"),
    }
}

fn ways_to_show(film: &Film) -> &'static [Option<Fields>] {
    const INTERLACED: [Option<Fields>; 4] =
        [Some(Fields::Woven), Some(Fields::Top), Some(Fields::Bottom), Some(Fields::Blended)];
    if film.first.file.tags.is_interlaced { &INTERLACED } else { &[None] }
}

fn shown(frame: &Frame, fields: Option<Fields>) -> Frame {
    let Some(fields) = fields else { return frame.clone() };
    let mut shown = frame.clone();
    (shown.title, shown.picture) =
        (format!("{} {}", frame.title, fields.title()), Arc::new(fields.shown(&frame.picture)));
    shown
}

/// The most favourable verdict against any of `frames`, however it is deinterlaced.
fn judge_frames(capture: &Capture, film: &Film, frames: &[&Frame]) -> Result<Vec<Judged>> {
    let verdict = capture.judge(film.transfer(), &|shot| {
        most_favourable(frames.iter().cartesian_product(ways_to_show(film)).map(|(frame, &fields)| {
            let mut shown = shown(frame, fields);
            shown.stated.unmanaged = shot.is_unmanaged;
            let mut copies = shot.against_frame(&shown)?;
            copies[0].warnings.extend(film.warning(frame));
            Ok(copies)
        }))
    });
    // Where the fields differ, a deinterlacer makes up rows, and encoders disagree on which field chroma belongs to.
    let is_of_place = |copy: &Judged| {
        let faults = [Fault::Unexplained, Fault::WrongSiting, Fault::WrongChromaFilter, Fault::ChromaDisplaced];
        copy.is_undecided || copy.diagnosis.as_ref().is_some_and(|it| faults.contains(&it.fault))
    };
    if film.first.file.tags.is_interlaced && verdict.iter().flatten().any(is_of_place) {
        return Err(anyhow!(
            "{} is interlaced, and the picture fits neither of its fields, their blend nor their weave. A deinterlacer may make \
             up more than that, so nothing was judged. Take a moment that stands still, or play the chart of `chromacheck clip`",
            film.name()
        ));
    }
    noted(verdict, "file", film.note())
}
