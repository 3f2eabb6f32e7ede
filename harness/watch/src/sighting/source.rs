//! Holds the planes to the frame that they should be: the user's, or the chart whose label they carry.

use serde::{Deserialize, Serialize};

use chromacheck_case::{Origin, PictureFault};
use chromacheck_core::frame::{CB, CR, Picture, Y};
use chromacheck_core::model::{SamplerState, Size, Stream};
use chromacheck_oracle::converted;
use chromacheck_oracle::reference::{Fault, Sampling};
use chromacheck_screenshot::chart::{self, Label};
use chromacheck_screenshot::{self as screenshot, Examination, Screenshot, Stated, examine, examine_scrambled};

use super::Told;

/// The mean distance between a frame and its decoded copy in any channel, in levels of 255. Another matrix gives more.
const MAX_CODING_ERROR: f64 = 1.5;

/// What the video really is.
#[derive(Clone, Copy)]
pub struct Truth {
    pub stream: Stream,
    /// If its file names no matrix, a player has to guess one.
    pub is_matrix_stated: bool,
    /// What says so.
    pub witness: &'static str,
}

impl Truth {
    pub fn told(Told { stream, frame }: &Told) -> Option<Self> {
        // A raw frame says nothing of its conversion.
        let of_frame = frame.as_ref().filter(|it| it.stated.matrix || it.is_range_stated).and_then(|frame| {
            let stream = Stream::new(frame.state.model, frame.state.range).ok()?;
            Some(Self { stream, is_matrix_stated: frame.stated.matrix, witness: "--frame" })
        });
        stream.map(|stream| Self { stream, is_matrix_stated: true, witness: "--stream" }).or(of_frame)
    }

    /// The stream that a program which has chosen `own` is held to.
    pub fn for_choice(self, own: Stream) -> Stream {
        if self.is_matrix_stated { self.stream } else { Stream { model: own.model, ..self.stream } }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    /// What the planes were held to, as its name in a sentence.
    reference: Option<String>,
    likeness: Likeness,
    /// What a chart's label says, and whether its file names the matrix.
    label: Option<(Stream, bool)>,
    /// That of the frame which the planes were held to.
    #[serde(skip)]
    pub size: Option<Size>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Likeness {
    /// It is another frame, or the program has filtered or converted it.
    #[default]
    Unlike,
    Same,
    /// With Cr before Cb, as in NV21, which the conversion may allow for.
    Exchanged,
    Faulty(PictureFault),
}

impl Source {
    /// `frames` has the most telling first.
    pub fn of(frames: &[&Picture], told: &Told) -> Self {
        let Some(frame) = &told.frame else { return Self::of_chart(frames[0]) };
        let best = frames.iter().find_map(|planes| same_codes(planes, &frame.picture)).or_else(|| {
            let likenesses = frames.iter().map(|planes| likeness(planes, &frame.picture, frame.state));
            likenesses.into_iter().find(|it| *it != Likeness::Unlike)
        });
        Self {
            reference: Some(frame.title.clone()),
            likeness: best.unwrap_or_default(),
            label: None,
            size: Some(frame.picture.size()),
        }
    }

    fn of_chart(planes: &Picture) -> Self {
        let usual = Label::default();
        let shown = shown(planes, usual.state());
        if let Some(chart::Sighting::Read(label, _)) = chart::find(&shown, Some(shown.area()))
            && label.misfit().is_none()
        {
            let right = label.draw();
            let likeness = same_codes(planes, &right).unwrap_or_else(|| likeness(planes, &right, label.state()));
            // A chart that was converted on its way here is no longer what its label says.
            let stream = Stream::new(label.model, label.range).ok().filter(|_| likeness != Likeness::Unlike);
            let reference = Some(format!("the chart ({})", label.caption()));
            return Self {
                reference,
                likeness,
                label: stream.map(|stream| (stream, label.is_tagged)),
                size: Some(label.size),
            };
        }
        // A wrong pitch scrambles the label too. The image then has the chart's size, or is as wide as its padded rows.
        let is_usual =
            planes.size().height == usual.size.height && planes.size().width.abs_diff(usual.size.width) < 256;
        let label = Label { format: planes.format(), size: if is_usual { usual.size } else { planes.size() }, ..usual };
        let Some(right) = label.misfit().is_none().then(|| label.draw()) else { return Self::default() };
        let stream = screenshot::Stream::new(Sampling::new(&right, label.state(), false), Stated::default());
        match examine_scrambled(&shown, &stream, Some(shown.area()), &[]).map(|it| likeness_of(&it)) {
            Some(likeness @ Likeness::Faulty(_)) => {
                Self { reference: Some("the chart".to_owned()), likeness, ..Self::default() }
            }
            _ => Self::default(),
        }
    }

    pub fn label(&self) -> Option<Truth> {
        self.label.map(|(stream, is_matrix_stated)| Truth { stream, is_matrix_stated, witness: "the chart's label" })
    }

    pub fn is_known(&self) -> bool {
        self.likeness != Likeness::Unlike
    }

    /// `None` if nothing says which plane holds Cb.
    pub fn is_cr_first(&self) -> Option<bool> {
        matches!(self.likeness, Likeness::Same | Likeness::Exchanged).then_some(self.likeness == Likeness::Exchanged)
    }

    pub fn fault(&self) -> Option<&PictureFault> {
        if let Likeness::Faulty(fault) = &self.likeness { Some(fault) } else { None }
    }

    pub fn account(&self) -> String {
        let Some(reference) = &self.reference else {
            return "not judged: decoding and uploading, since nothing says what the planes should hold. Play the chart of \
                `chromacheck clip`, or give --frame"
                .to_owned();
        };
        match self.likeness {
            Likeness::Unlike => {
                format!(
                    "not judged: decoding and uploading, since no frame that was taken has the codes of {reference}"
                )
            }
            Likeness::Same => format!("the planes hold {reference}"),
            Likeness::Exchanged => format!("the planes hold {reference}, with Cr before Cb"),
            Likeness::Faulty(_) => format!("the planes should hold {reference}, and do not"),
        }
    }
}

pub fn exchanged(picture: &Picture) -> Picture {
    Picture::from_fn(picture.format(), picture.size(), |channel, x, y| picture.code([Y, CR, CB][channel], x, y))
}

/// The quick way, for planes that hold the frame texel for texel, with or without padding.
fn same_codes(planes: &Picture, right: &Picture) -> Option<Likeness> {
    let level = |picture: &Picture, channel, x, y| {
        f64::from(picture.code(channel, x, y)) / f64::from(1 << (picture.format().bits() - 8))
    };
    let is_same = |own: usize, channel: usize| {
        let (Size { width, height }, room) = (right.channel_size(channel), planes.channel_size(own));
        let places = || itertools::iproduct!((0..height).step_by(5), (0..width).step_by(7));
        let distance = |(y, x)| (level(planes, own, x, y) - level(right, channel, x, y)).abs();
        width <= room.width
            && height <= room.height
            && places().map(distance).sum::<f64>() <= MAX_CODING_ERROR * places().count() as f64
    };
    let orders = [([Y, CB, CR], Likeness::Same), ([Y, CR, CB], Likeness::Exchanged)];
    let found = orders.into_iter().find(|(order, _)| (0..3).all(|channel| is_same(order[channel], channel)));
    found.map(|(_, likeness)| likeness)
}

/// The planes as a right player would show them.
fn shown(planes: &Picture, state: SamplerState) -> Screenshot {
    Screenshot::of_pixels(&converted(planes.size(), Sampling::new(planes, state, false)))
}

fn likeness(planes: &Picture, right: &Picture, state: SamplerState) -> Likeness {
    let stated = Stated { matrix: true, unmanaged: true, ..Stated::default() };
    let (shown, stream) = (shown(planes, state), screenshot::Stream::new(Sampling::new(right, state, false), stated));
    examine(&shown, &stream, Some(shown.area())).map_or(Likeness::Unlike, |examined| likeness_of(&examined))
}

fn likeness_of(examined: &Examination) -> Likeness {
    let Some(diagnosis) = &examined.diagnosis else {
        return if examined.is_right() { Likeness::Same } else { Likeness::Unlike };
    };
    match (diagnosis.fault, diagnosis.second) {
        _ if examined.doubt.is_some() => Likeness::Unlike,
        (Fault::Flipped, None) => Likeness::Same,
        (Fault::ChromaSwapped, None | Some(Fault::Flipped)) => Likeness::Exchanged,
        (Fault::PlanePitch | Fault::ChromaZero | Fault::BitShift, _) => {
            Likeness::Faulty(PictureFault::new(diagnosis.clone(), Origin::Planes))
        }
        _ => Likeness::Unlike,
    }
}
