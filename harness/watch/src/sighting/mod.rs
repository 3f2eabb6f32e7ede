//! What a program really drew: the judge of `diagnose` holds its pictures against its planes, and those against the truth.
//!
//! A sighting says what fits, and holds no pixel. [`shown`] says what that means for a stream.

mod look;
mod padding;
pub mod shown;
mod source;
mod stored;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_core::frame::{Format, Picture, Y};
use chromacheck_core::model::Stream;
use chromacheck_inspect::diagnose::Frame;
use chromacheck_rules::host::words;
use chromacheck_screenshot::{Predictions, SMALLEST};

use super::pictures::{self, Company, Pixels, Planes, Shot, Taken};
use super::recording::{Recording, Route};
use look::{Look, Viewer};
use source::Source;

pub use look::Exhibit;
pub use source::Truth;
pub use stored::file_in;

/// A frame whose luma spans no more levels than this, and that has no colour, shows nothing of a conversion.
const MAX_BLANK_SPREAD: u16 = 8;

/// Of each route. A picture that fits nothing takes the judge longest, and a graded film has no other.
const MOST_FRAMES: usize = 2;

/// Frames whose contrast differs by no more steps than this are as strong as each other.
const SAME_CONTRAST: i32 = 1;

/// What the user says of the video.
#[derive(Default)]
pub struct Told {
    pub stream: Option<Stream>,
    pub frame: Option<Frame>,
}

/// What became of the frames on one route.
#[derive(Default, Serialize, Deserialize)]
pub struct Sighting {
    source: Source,
    /// Whether the planes are images of their own, and so only look like a frame's.
    is_loose: bool,
    /// Whether their codes lie in the low bits of 16.
    pub has_low_codes: bool,
    /// The most telling first. Frames that would add nothing are left out.
    frames: Vec<SeenFrame>,
    /// Why no frame was looked at, as a clause to follow "since".
    obstacle: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SeenFrame {
    number: u32,
    last: Look,
    /// `None` if it is the last picture too, or that one settles it.
    first: Option<Look>,
}

/// All that a sighting rests on. Many pipelines often draw one picture.
#[derive(PartialEq, Eq, Hash)]
struct Contents<'a>(Vec<FramePixels<'a>>, Option<[i32; 4]>);

/// Of the planes, and of the first and the last picture.
type FramePixels<'a> = (Taken<Vec<&'a Pixels>>, [Taken<&'a Pixels>; 2]);

/// What the planes of some frames were seen to hold. Many pipelines often read one video.
type Sources<'a> = HashMap<Vec<(Format, Taken<Vec<&'a Pixels>>)>, Source>;

impl<'a> Contents<'a> {
    fn of(route: &'a Route) -> Self {
        let frames = || route.frames.iter().map(|frame| &frame.pictures);
        let swizzle = frames().find_map(|frame| Some(frame.planes.as_ref().ok()?.conversion?.components));
        Self(frames().map(pixels_of).collect(), swizzle)
    }
}

fn pixels_of(frame: &pictures::Frame) -> FramePixels<'_> {
    let planes = frame.planes.as_ref().map(|it| it.planes.iter().map(|plane| &plane.pixels).collect());
    let shots = [&frame.first, &frame.last].map(|shot| shot.as_ref().map(|it| &it.pixels).map_err(|why| *why));
    (planes.map_err(|why| *why), shots)
}

/// One for each of the recording's routes. If the pictures are about to go, the sightings stay in `folder` for `--from`.
pub fn all(
    recording: &Recording,
    folder: &Path,
    told: &Told,
    pictures: Pictures,
    one_done: &dyn Fn(),
) -> Result<Vec<Rc<Sighting>>> {
    if let Some(stored) = stored::read(folder, recording.routes.len()).filter(|_| pictures != Pictures::Temporary) {
        return Ok(stored.into_iter().map(Rc::new).collect());
    }
    let (mut known, mut sources) = (HashMap::new(), Sources::new());
    let predictions = Predictions::default();
    let of_route = |route| {
        let new = || Rc::new(Sighting::of(route, told, pictures == Pictures::Shown, &mut sources, &predictions));
        Rc::clone(known.entry(Contents::of(route)).or_insert_with(new))
    };
    let sightings = recording.routes.iter().map(of_route).inspect(|_| one_done()).collect_vec();
    if pictures == Pictures::Temporary && !sightings.is_empty() {
        stored::write(folder, &sightings)?;
    }
    Ok(sightings)
}

/// What becomes of the layer's copies.
#[derive(Clone, Copy, PartialEq)]
pub enum Pictures {
    /// They are gone once they are judged.
    Temporary,
    /// They are in the recording, if it has any.
    Recorded,
    /// Likewise, and they go in the report.
    Shown,
}

impl Sighting {
    fn of<'a>(
        route: &'a Route,
        told: &Told,
        makes_exhibit: bool,
        sources: &mut Sources<'a>,
        predictions: &Predictions,
    ) -> Self {
        let frames = route.frames.iter().rev().map(|frame| &frame.pictures).unique_by(|frame| pixels_of(frame));
        let read = frames.map(|frame| readable(&frame.planes).map(|(planes, picture)| (frame, planes, picture)));
        let (mut frames, obstacles): (Vec<_>, Vec<_>) = read.partition_result();
        // The sort is stable, so of frames alike the latest comes first, by which a fade is over.
        frames.sort_by_cached_key(|(.., picture)| Reverse((!picture.is_grey(), spread(picture) > MAX_BLANK_SPREAD)));
        // A fade dims the picture, and a splash may cover it. So the strongest is looked at, and then the latest.
        let alike = frames.iter().take_while(|(.., it)| it.is_grey() == frames[0].2.is_grey());
        let least = alike.filter_map(|(frame, ..)| frame.contrast).max().map(|most| most.saturating_sub(SAME_CONTRAST));
        let strongest = frames.iter().position(|(frame, ..)| frame.contrast >= least).unwrap_or(0);
        frames.get_mut(..=strongest).into_iter().for_each(|later| later.rotate_right(1));
        let Some(&(_, planes, _)) = frames.first() else {
            let is_loose =
                route.frames.iter().any(|it| it.pictures.planes.as_ref().is_ok_and(|it| it.format.is_none()));
            let obstacle = obstacles.into_iter().next().or(Some("the recording has no frame of it".to_owned()));
            return Self { obstacle, is_loose, ..Self::default() };
        };
        let contents = frames.iter().map(|(frame, _, picture)| (picture.format(), pixels_of(frame).0)).collect();
        let new = || Source::of(&frames.iter().map(|(.., picture)| picture).collect_vec(), told);
        let source = sources.entry(contents).or_insert_with(new).clone();
        let asked = planes.conversion.and_then(|it| Stream::new(words::model(it.model)?, words::range(it.range)?).ok());
        let mut sighting = Self { source, is_loose: planes.format.is_none(), ..Self::default() };
        let expected = sighting.truth(told).map(|truth| truth.stream).or(asked);
        // Nothing says which of two images holds Cb, and a view's swizzle is there to change the order.
        let is_order_open = sighting.source.is_cr_first().is_none()
            && (planes.planes.iter().any(|it| it.components != [0; 4])
                || sighting.is_loose && planes.planes.len() == 3);
        sighting.has_low_codes = planes.has_low_codes();
        for (frame, _, picture) in frames.into_iter().take(MOST_FRAMES) {
            let picture =
                if sighting.source.is_cr_first() == Some(true) { source::exchanged(&picture) } else { picture };
            let viewer = Viewer {
                picture: &picture,
                frame_size: sighting.source.size,
                expected,
                is_order_open,
                makes_exhibit,
                predictions,
            };
            let seen = SeenFrame::of(frame, &viewer);
            // A fade can look like a fault in one frame, but hardly like the same in two.
            let is_settled =
                seen.looks().any(|it| it.proves(expected) || sighting.looks().any(|other| it.confirms(other)));
            // If the latest is as strong as any, no fade or splash is why it fits nothing.
            let is_graded = strongest == 0 && seen.looks().all(|it| matches!(it, Look::Altered));
            sighting.frames.push(seen);
            if is_settled || is_graded {
                break;
            }
        }
        sighting
    }

    fn looks(&self) -> impl Iterator<Item = &Look> {
        self.frames.iter().flat_map(SeenFrame::looks)
    }

    /// `--stream` outranks the tags of `--frame`, and those the label of a chart.
    pub fn truth(&self, told: &Told) -> Option<Truth> {
        Truth::told(told).or(self.source.label())
    }

    /// Whether the planes are known to be a video's, and not just textures of those shapes.
    pub fn is_of_video(&self) -> bool {
        (!self.is_loose && self.obstacle.is_none()) || self.source.is_known() || self.looks().any(Look::is_converted)
    }

    pub fn is_cr_first(&self) -> bool {
        self.source.is_cr_first() == Some(true)
    }
}

impl SeenFrame {
    fn of(frame: &pictures::Frame, viewer: &Viewer) -> Self {
        let look = |shot: &Taken<Shot>, is_last| match shot {
            Ok(shot) => viewer.look(shot, is_last),
            Err(why) => Look::Missing(why.to_string()),
        };
        let is_one_pass = matches!((&frame.first, &frame.last), (Ok(first), Ok(last)) if first.pixels == last.pixels
            && (first.company == Company::Videos) == (last.company == Company::Videos));
        let last = look(&frame.last, true);
        let first = (!is_one_pass && !last.proves(viewer.expected)).then(|| look(&frame.first, false));
        Self { number: frame.number, last, first }
    }

    fn looks(&self) -> impl Iterator<Item = &Look> {
        [&self.last].into_iter().chain(&self.first)
    }
}

/// The error follows "since".
fn readable(planes: &Taken<Planes>) -> Result<(&Planes, Picture), String> {
    let planes = planes.as_ref().map_err(ToString::to_string)?;
    let picture = planes.picture().map_err(|error| format!("{error:#}"))?;
    let size = picture.size();
    match () {
        () if (size.width.min(size.height) as usize) < SMALLEST => Err(format!("a frame of {size} is too small")),
        () if picture.is_grey() && spread(&picture) <= MAX_BLANK_SPREAD => Err("its frames are blank".to_owned()),
        () => Ok((planes, picture)),
    }
}

/// How many of 255 levels the luma spans.
fn spread(picture: &Picture) -> u16 {
    let (least, most) = picture.channel(Y).iter().step_by(61).minmax().into_option().unwrap_or((&0, &0));
    (most - least) >> (picture.format().bits() - 8)
}
