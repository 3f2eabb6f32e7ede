//! What a screenshot shows. Words are made of it elsewhere.

use chromacheck_core::model::{ColourModel, Siting};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use crate::fit::management::Management;
use crate::fit::model::Model;
use crate::grid::Grid;
use crate::placement::{Area, Placement};

pub struct Examination<'a> {
    pub placement: Placement,
    /// `None` for a picture that is right or undecided.
    pub diagnosis: Option<Diagnosis>,
    /// Why a picture with no diagnosis is not shown to be right.
    pub undecided: Option<Undecided>,
    /// How HDR video is shown, if its tones are mapped.
    pub tones: Option<Tones>,
    /// Which of the stream's readings fit, the chosen one first.
    pub readings: Vec<usize>,
    /// The correlation of its edges with the frame's. 0 for a video that was found in another way.
    pub likeness: f32,
    /// A part in which the video shows in other colours than in the rest.
    pub stain: Option<Area>,
    /// Why the diagnosis is only likely.
    pub doubt: Option<Doubt>,
    /// For an unexplained picture, the fault that comes nearest.
    pub nearest: Option<Diagnosis>,
    pub fit: Fit,
    /// How badly the explanation fits, from 0 to 1. Only costs of one place can be compared.
    pub(crate) cost: f32,
    pub grounds: Grounds,
    /// Whether what does not fit goes by its colour, as in a fault with no model, and not by its place.
    pub is_recoloured: bool,
    /// The median miss in its middle, which controls leave clear. `None` under a mapping, whose slack takes that up.
    pub(crate) middle_miss: Option<f32>,
    /// Whether much of it has another hue.
    pub(crate) is_discoloured: bool,
    /// See [`Undecided::Slight`].
    pub(crate) slight_error: Option<f32>,
    /// Whether an unexplained picture is right in a part, and the rest may be something that covers it.
    pub(crate) may_be_covered: bool,
    pub management: Management,
    pub assumptions: Vec<Assumption>,
    pub unseen: Vec<(Fault, Unseen)>,
    /// The right picture, if one is known, and the explanation.
    pub(crate) right: Option<Model<'a>>,
    pub(crate) explanation: Option<Model<'a>>,
    /// Whether each cell fits the explanation. `None` where it is not judged.
    pub(crate) fitting: Option<Grid<Option<bool>>>,
}

impl Examination<'_> {
    pub(crate) fn new(placement: Placement, diagnosis: Option<Diagnosis>, fit: Fit) -> Self {
        Self {
            placement,
            diagnosis,
            undecided: None,
            tones: None,
            readings: Vec::new(),
            likeness: 0.0,
            stain: None,
            doubt: None,
            nearest: None,
            fit,
            cost: 1.0,
            grounds: Grounds::Pattern,
            is_recoloured: false,
            middle_miss: None,
            is_discoloured: false,
            slight_error: None,
            may_be_covered: false,
            management: Management::NONE,
            assumptions: Vec::new(),
            unseen: Vec::new(),
            right: None,
            explanation: None,
            fitting: None,
        }
    }

    /// A video that was found by its edges, and whose colours cannot be judged.
    pub fn unjudged(area: Area, likeness: f32, why: Undecided) -> Self {
        let examined = Self::new(Placement::upright(area), None, Fit::Edges { likeness });
        Self { undecided: Some(why), grounds: Grounds::Edges, likeness, ..examined }
    }

    /// The first reason for doubt stands.
    pub(crate) fn doubt_if(&mut self, holds: bool, doubt: Doubt) {
        self.doubt = self.doubt.or(holds.then_some(doubt));
    }

    /// A fault, or an earlier reason, stands.
    pub(crate) fn withhold_pass(&mut self, why: Undecided) {
        if self.is_right() {
            self.undecided = Some(why);
        }
    }

    pub fn is_unexplained(&self) -> bool {
        self.diagnosis.as_ref().is_some_and(|it| it.fault == Fault::Unexplained)
    }

    /// Whether `fault` is one of those that are named.
    pub fn has(&self, fault: Fault) -> bool {
        self.diagnosis.as_ref().is_some_and(|it| it.fault == fault || it.second == Some(fault))
    }

    /// Whether it is shown to be right.
    pub fn is_right(&self) -> bool {
        self.diagnosis.is_none() && self.undecided.is_none()
    }

    /// Whether it is right or has a named fault, beyond doubt.
    pub fn is_sure(&self) -> bool {
        self.doubt.is_none() && self.undecided.is_none() && !self.is_unexplained()
    }

    /// Adds a fault. A third goes into the particulars alone.
    pub(crate) fn add(&mut self, other: Diagnosis) {
        self.undecided = None;
        self.diagnosis = Some(match self.diagnosis.take() {
            None => other,
            Some(own) if own.second.is_some() => Diagnosis { second: own.second, ..own.and(other) },
            Some(own) => {
                let also = [&own.also[..], &other.also].concat();
                Diagnosis { also, ..if own.fault < other.fault { own.and(other) } else { other.and(own) } }
            }
        });
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Undecided {
    /// This fault would be visible, and fits as well as colour management or tone mapping does.
    Rival(Diagnosis),
    /// There is a sign of this fault, but no more than scaling or compression can leave in a right picture.
    Faint(Diagnosis),
    /// It is right only if the player maps BT.2020's gamut for a wide display, which could hide a fault.
    WideGamut,
    /// What shows of it is right, and too much is covered or is something else.
    Covered,
    /// The frame is so flat that any rectangle of its colour would pass for it.
    Blank,
    /// Something like it is there, and fits too loosely to prove either its place or a fault.
    Unplaced,
    /// No fault fits it, and the right picture fits only a part, and that loosely.
    Loose,
    /// Some colours are up to this many levels out, which is too little for an overlay or for any named fault.
    Slight(f32),
    /// It is rotated or in perspective.
    Slanted,
    /// Another copy fits nothing, and is not surely of the same frame.
    OtherFrame,
    /// Another chart is there, and its label cannot be read.
    UnreadLabel,
}

/// What a tone mapping does. Levels are of 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tones {
    /// The level of reference white, if the frame is that bright.
    pub white: Option<f32>,
    /// The frame's brightest part in nits, and its level.
    pub peak: [f32; 2],
    /// The light in nits from which all is shown alike, where much of the frame is far brighter.
    pub clipped_from: Option<f32>,
}

/// What says that this is the video, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Grounds {
    /// Nothing: it is flat and grey, as much of any desktop is.
    None,
    /// It is nearly flat, in the colour that the explanation predicts.
    Colour,
    /// It varies as the explanation does.
    Pattern,
    /// Its edges are the frame's.
    Edges,
}

/// How well the explanation fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// The share of the picture whose colours fit, and their typical error in levels of 255.
    Colours { share: f32, error: f32 },
    /// The correlation of the fine detail, in all channels or in luma alone.
    Detail { correlation: f32, is_of_luma: bool },
    /// The correlation of its edges with the frame's. Its colours were not judged.
    Edges { likeness: f32 },
    /// With no right picture: how much better each row matches the next when it is moved sideways, from 0 to 1.
    Rows { gain: f32 },
    /// With no right picture: the share of the rectangle that has only the colours that the fault can give.
    Palette { share: f32 },
}

impl Fit {
    /// From 0 to 1.
    pub fn score(self) -> f32 {
        match self {
            Self::Colours { share, .. } | Self::Palette { share } => share.max(0.0),
            Self::Detail { correlation: score, .. } | Self::Edges { likeness: score } | Self::Rows { gain: score } => {
                score
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// Another explanation fits too.
    Rivals,
    /// The fit is loose, or much of the picture does not fit.
    PoorFit,
    /// The fault leaves most of the video black, as any that darkens it enough would.
    Crushed,
    /// The rectangle has too little in it to prove that it is the video.
    Blank,
    /// There is no right picture to compare with.
    NoReference,
}

/// What the player chose where the stream says nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assumption {
    Matrix(ColourModel),
    Siting([Siting; 2]),
    /// It lies half a texel below the midpoint.
    LowChroma,
    NearestChroma,
}

/// Why a picture cannot show a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unseen {
    /// The fault would change this scene too little, or no more than colour management may.
    Scene,
    Downscaled,
    /// Its colours have too few sharp edges, or compression has blurred them.
    NoDetail,
    /// The right picture is RGB, which has no chroma samples.
    NoFrame,
    /// The player's tone curve is free, and can take up what the fault does.
    ToneMapped,
}
