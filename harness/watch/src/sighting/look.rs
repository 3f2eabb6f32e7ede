//! One of the program's images, held against the planes that it was made of.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use chromacheck_core::frame::Picture;
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, SamplerState, Size, Stream, Transfer};
use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Fault, Sampling};
use chromacheck_screenshot::{
    self as screenshot, Area, Doubt, Examination, Fit, Grounds, Pictures, Predictions, SMALLEST, Screenshot, Stated,
    Undecided, examine, outlined,
};

use super::padding;
use super::source::exchanged;
use crate::pictures::{Company, Fate, Rectangle, Shot, TexelFormat};

/// How far a typical cell may be from a fault's picture, in levels of 255. An image has no noise of compression, so a
/// fit that is looser than this is a grade which resembles the fault.
const MAX_ERROR_OF_FAULT: f32 = 2.0;
/// A fit to within rounding.
const MAX_ERROR_IF_EXACT: f32 = 1.2;
/// Of hundreds of explanations, some come near any one colour. So a picture with no edges must fit exactly, and this much of it.
const MIN_SHARE_IF_FLAT: f32 = 0.9;
/// How much of a right picture must fit if nothing was drawn over it. The rest allows for filters and round corners.
const MIN_SHARE_IF_ALONE: f32 = 0.9;
/// On a scale of 0 to 1.
const BLACK: f32 = 3.0 / 255.0;

#[derive(Serialize, Deserialize)]
pub enum Look {
    /// Holds why, as a clause to follow "since".
    Missing(String),
    Black,
    /// No standard fits it, with or without a fault.
    Altered,
    Fits(Box<Fitted>),
}

#[derive(Serialize, Deserialize)]
pub struct Fitted {
    pub stream: Stream,
    /// What it has besides, with the particulars.
    pub faults: Vec<Fault>,
    pub particulars: String,
    pub unseen: Vec<Fault>,
    /// Whether the video was found by its edges. If not, it is nearly flat.
    pub has_edges: bool,
    /// Whether it fits closely, and no other video may have covered this one.
    pub can_accuse: bool,
    /// The image, as its name in a sentence.
    pub image: String,
    /// Whether it fits only under colour management or tone mapping.
    pub is_managed: bool,
    /// How the video is shown in it.
    pub manner: Vec<String>,
    #[serde(skip)]
    pub exhibit: Option<Exhibit>,
}

/// For the report.
pub struct Exhibit {
    pub pictures: Pictures,
    pub located: Pixels,
}

impl Look {
    fn fitted(&self) -> Option<&Fitted> {
        if let Self::Fits(fitted) = self { Some(fitted) } else { None }
    }

    /// Whether it is right, so that no other image can say more.
    pub fn proves(&self, expected: Option<Stream>) -> bool {
        self.fitted().is_some_and(|it| it.faults.is_empty() && expected.is_none_or(|stream| stream == it.stream))
    }

    pub fn confirms(&self, other: &Self) -> bool {
        self.fitted().zip(other.fitted()).is_some_and(|(own, other)| {
            (own.stream, &own.faults, own.can_accuse, other.can_accuse) == (other.stream, &other.faults, true, true)
        })
    }

    /// Whether a matrix for YCbCr has made it. One texture times another can look like luma alone.
    pub fn is_converted(&self) -> bool {
        let needs_no_matrix =
            |it: &Fault| it.entry().is_degenerate || [Fault::LumaOnly, Fault::NoConversion].contains(it);
        self.fitted().is_some_and(|it| !it.faults.iter().any(needs_no_matrix) && !it.unseen.contains(&Fault::LumaOnly))
    }
}

pub struct Viewer<'a> {
    pub picture: &'a Picture,
    /// Without the planes' padding, if that is known.
    pub frame_size: Option<Size>,
    /// The standard that is tried first.
    pub expected: Option<Stream>,
    /// Whether either chroma plane may be Cb.
    pub is_order_open: bool,
    pub makes_exhibit: bool,
    pub predictions: &'a Predictions,
}

/// An image, and the part of it that the video was drawn to.
struct Canvas<'a> {
    shot: &'a Shot,
    is_last: bool,
    screenshot: Screenshot,
    is_grey: bool,
}

impl Viewer<'_> {
    pub fn look(&self, shot: &Shot, is_last: bool) -> Look {
        let size = Size::new(shot.pixels.size[0], shot.pixels.size[1]);
        let area = drawn_area(shot, size);
        if area.sides().iter().any(|&side| side < SMALLEST as f64) {
            return Look::Missing(format!("a picture of {} is too small", area.rounded().size));
        }
        let pixels = match shot.rgba() {
            Ok(values) => Pixels { size, values },
            Err(error) => return Look::Missing(format!("{error:#}")),
        };
        let some = || pixels.values.iter().step_by(13);
        if some().all(|pixel| pixel[..3].iter().all(|level| *level < BLACK)) {
            return if shot.company == Company::Videos { Look::Altered } else { Look::Black };
        }
        let greys = some().filter(|[r, g, b, _]| (r - g).abs().max((b - g).abs()) < BLACK).count();
        let is_grey = 4 * greys > 3 * some().count();
        let canvas = &Canvas { shot, is_last, screenshot: Screenshot::of_pixels(&pixels), is_grey };
        let frame = padding::frame_size(self.picture.size(), self.frame_size, area.rounded().size);
        let frame = frame.and_then(|size| padding::cropped(self.picture, size));
        let fitted =
            frame.iter().chain([self.picture]).find_map(|picture| Viewer { picture, ..*self }.explain(canvas, area));
        fitted.map_or(Look::Altered, |fitted| Look::Fits(Box::new(fitted)))
    }

    fn explain(&self, canvas: &Canvas, area: Area) -> Option<Fitted> {
        let fitted = self.fit(self.picture, canvas, area).map(|fitted| {
            let other_order = (self.is_order_open && fitted.faults.contains(&Fault::ChromaSwapped))
                .then(|| self.fit(&exchanged(self.picture), canvas, area));
            let mut fitted = other_order.flatten().unwrap_or(fitted);
            fitted.unseen.extend(self.is_order_open.then_some(Fault::ChromaSwapped));
            fitted
        });
        fitted.or_else(|| self.tone_mapped(canvas, area))
    }

    /// Where the expected standard fits only with a wrong matrix or range, the standard that fits without.
    fn fit(&self, picture: &Picture, canvas: &Canvas, area: Area) -> Option<Fitted> {
        let SamplerState { model, range, .. } = SamplerState::default();
        let expected = self.expected.unwrap_or(Stream { model, range });
        let held = |stream, area| held(picture, stream, canvas, area, self.predictions);
        let examined = held(expected, area)?;
        let named =
            examined.diagnosis.iter().flat_map(|it| [it.fault].into_iter().chain(it.second).chain(it.also.clone()));
        let named = named.collect_vec();
        let others = iproduct!(Range::ALL, ColourModel::WITH_MATRIX).map(|(&range, model)| Stream { model, range });
        let differences = |other: &Stream| differences(*other, expected);
        let others =
            others.filter(|other| *other != expected && differences(other).iter().all(|it| named.contains(it)));
        let mut others = others.sorted_by_key(|other| std::cmp::Reverse(differences(other).len()));
        let is_its_own = |it: &Fitted| !it.faults.iter().any(|it| [Fault::WrongMatrix, Fault::WrongRange].contains(it));
        let of_other = |stream| self.fitted(&held(stream, examined.placement.area)?, stream, canvas);
        // A matrix that is not the expected one is no fault by itself, so it is not reported unless it is identified.
        let own = || self.fitted(&examined, expected, canvas).filter(|it| !it.faults.contains(&Fault::WrongMatrix));
        others.find_map(|stream| of_other(stream).filter(is_its_own)).or_else(own)
    }

    /// Planes do not say that they are HDR. A free tone curve can imitate much, so only a right picture counts.
    fn tone_mapped(&self, canvas: &Canvas, area: Area) -> Option<Fitted> {
        let stream = self.expected.unwrap_or(Stream { model: ColourModel::Bt2020, range: Range::Narrow });
        if stream.model != ColourModel::Bt2020 || self.picture.format().bits() == 8 {
            return None;
        }
        let right = Sampling::new(self.picture, stream.converted_by(SamplerState::default()), false);
        let plain = screenshot::Stream::new(right, Stated { matrix: true, ..Stated::default() });
        let mut all = [Transfer::Pq, Transfer::Hlg].into_iter().filter_map(|transfer| {
            examine(&canvas.screenshot, &screenshot::Stream { transfer, is_reduced: true, ..plain.clone() }, Some(area))
        });
        let examined = all.find(|it| it.is_right() && it.grounds >= Grounds::Pattern)?;
        Some(Fitted { can_accuse: false, ..self.fitted(&examined, stream, canvas)? })
    }

    /// `None` unless the explanation is beyond doubt.
    fn fitted(&self, examined: &Examination, stream: Stream, canvas: &Canvas) -> Option<Fitted> {
        let has_edges = examined.grounds >= Grounds::Pattern;
        let (share, error) = match examined.fit {
            Fit::Colours { share, error } => (share, error),
            other => (other.score(), 0.0),
        };
        let diagnosis = examined.diagnosis.as_ref();
        let mut faults = diagnosis.iter().flat_map(|it| [it.fault].into_iter().chain(it.second)).collect_vec();
        let is_sure = match examined.doubt {
            _ if examined.is_unexplained() || examined.undecided.is_some() || faults.contains(&Fault::Black) => false,
            doubt if has_edges => doubt.is_none(),
            None | Some(Doubt::Rivals) => faults.len() < 2 && error <= MAX_ERROR_IF_EXACT && share >= MIN_SHARE_IF_FLAT,
            Some(_) => false,
        };
        if !is_sure {
            return None;
        }
        let Canvas { shot, is_last, screenshot, is_grey } = canvas;
        let mut manner = vec![format!("at {}", examined.placement.area.within(screenshot.area()).rounded())];
        let mut allow = |fault, words: &str| {
            manner.extend(faults.contains(&fault).then(|| words.to_owned()));
            faults.retain(|it| *it != fault);
        };
        allow(Fault::Flipped, "mirrored");
        // Only what a display takes for sRGB must be encoded once.
        let is_deep = TexelFormat::of(shot.format).and_then(TexelFormat::bits).is_none_or(|bits| bits > 10);
        if !is_last || is_deep || shot.colour_space.is_some_and(|space| space != 0) {
            allow(Fault::SrgbMissing, "in linear light");
        }
        if !is_last {
            allow(Fault::SrgbTwice, "encoded as sRGB once more");
        }
        if faults.is_empty() && shot.company == Company::Alone && share < MIN_SHARE_IF_ALONE {
            return None;
        }
        let steps = examined.management.steps();
        // One curve on top of another is how a program's control of gamma looks.
        let may_be_a_curve = !steps.is_empty()
            && faults.iter().any(|it| matches!(it, Fault::SrgbTwice | Fault::SrgbMissing | Fault::WrongRange));
        manner.extend(examined.tones.map(|_| "tone mapped".to_owned()));
        manner.extend((!steps.is_empty()).then(|| format!("colour managed ({})", steps.join(", "))));
        manner.extend((share < 0.97).then(|| format!("with {:.0}% of it covered", 100.0 * (1.0 - share))));
        let faults = faults.into_iter().map(|it| if it == Fault::LumaOnly && *is_grey { Fault::Grey } else { it });
        let exhibit = || Exhibit {
            pictures: examined.pictures(screenshot),
            located: outlined(screenshot, examined.placement.area),
        };
        Some(Fitted {
            stream,
            faults: faults.collect(),
            particulars: diagnosis.and_then(|it| it.particulars.clone()).unwrap_or_default(),
            unseen: examined.unseen.iter().map(|(fault, _)| *fault).unique().collect(),
            has_edges,
            can_accuse: error <= MAX_ERROR_OF_FAULT && shot.company != Company::Videos && !may_be_a_curve,
            image: name_of(shot, *is_last),
            is_managed: !steps.is_empty() || examined.tones.is_some(),
            manner,
            exhibit: self.makes_exhibit.then(exhibit),
        })
    }
}

/// The faults that a conversion for `own` has on a stream that is `truth`.
pub fn differences(own: Stream, truth: Stream) -> Vec<Fault> {
    let all = [(own.model != truth.model, Fault::WrongMatrix), (own.range != truth.range, Fault::WrongRange)];
    all.into_iter().filter_map(|(differs, fault)| differs.then_some(fault)).collect()
}

/// Colour management can imitate a slight fault, and hide one. So it is allowed for only where the picture does not fit
/// exactly without, and has edges: it can make nearly any flat colour of another.
fn held<'a>(
    picture: &'a Picture,
    stream: Stream,
    canvas: &Canvas,
    area: Area,
    predictions: &'a Predictions,
) -> Option<Examination<'a>> {
    let right = Sampling::new(picture, stream.converted_by(SamplerState::default()), false);
    let examined = |unmanaged| {
        let stated = Stated { matrix: true, unmanaged, ..Stated::default() };
        // Scrambled rows and codes take long to look for, and the first try has done that.
        let stream = screenshot::Stream {
            is_reduced: !unmanaged,
            predictions: Some(predictions),
            ..screenshot::Stream::new(right, stated)
        };
        examine(&canvas.screenshot, &stream, Some(area))
    };
    let is_open = |it: &Examination| {
        it.grounds < Grounds::Pattern || matches!(it.undecided, Some(Undecided::Rival(_) | Undecided::Faint(_)))
    };
    let plain = examined(true)?;
    let is_exact = !matches!(plain.fit, Fit::Colours { error, .. } if error > MAX_ERROR_IF_EXACT);
    if plain.is_sure() && is_exact { Some(plain) } else { examined(false).filter(|it| !is_open(it)).or(Some(plain)) }
}

fn drawn_area(shot: &Shot, size: Size) -> Area {
    let area = |Rectangle { offset, size }| {
        Area([0, 1].map(|axis| [f64::from(offset[axis]), f64::from(offset[axis]) + f64::from(size[axis])]))
    };
    shot.viewport.into_iter().chain(shot.scissor).map(area).fold(Area::whole(size), Area::within)
}

fn name_of(shot: &Shot, is_last: bool) -> String {
    let kind = match shot.fate {
        _ if !is_last => "the first RGB image",
        Fate::Presented => "the presented picture",
        Fate::ReadBack => "the picture that is read back",
        Fate::Exported => "the exported picture",
        Fate::Kept => "the last picture",
    };
    let name = shot.name.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
    format!("{kind}{name} ({:?})", ash::vk::Format::from_raw(shot.view_format))
}
