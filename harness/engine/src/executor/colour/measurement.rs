//! What the probes of one video found.

use std::fmt;

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::colour::number;
use chromacheck_oracle::reference::{Fault, Swizzle};

/// Why a shader does not pass.
#[derive(Clone, Debug)]
pub enum Concern {
    /// Someone could mean it.
    Suspicion(Diagnosis),
    /// It cannot be decided. Holds why, and what would settle it.
    Doubt(String),
    /// No one could mean it, or the user has declared otherwise.
    Fault(Diagnosis),
}

impl Concern {
    /// `effect` follows "the shader".
    pub fn of(fault: Fault, effect: &str, is_certain: bool) -> Self {
        let diagnosis = Diagnosis::of(fault, &format!("the shader {effect}"));
        if is_certain || fault.entry().is_never_meant { Self::Fault(diagnosis) } else { Self::Suspicion(diagnosis) }
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match self {
            Self::Suspicion(diagnosis) | Self::Fault(diagnosis) => Some(diagnosis),
            Self::Doubt(_) => None,
        }
    }

    /// Of several concerns, the one with the highest rank is reported.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Suspicion(_) => 1,
            Self::Doubt(_) => 2,
            Self::Fault(_) => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    NotWritten,
    Zero,
    Constant(f32),
    /// It differs from pixel to pixel, whatever the video.
    Varies,
    FollowsVideo,
}

/// What follows "its alpha".
impl fmt::Display for Alpha {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWritten => f.write_str("is not written"),
            Self::Zero => f.write_str("is always 0"),
            Self::Constant(alpha) => write!(f, "is {}", number(f64::from(*alpha))),
            Self::Varies => f.write_str("varies across the target"),
            Self::FollowsVideo => f.write_str("follows the video"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ColourMeasurement {
    /// What follows "the shader", as in "applies a curve".
    pub effect: String,
    /// What follows "the shader shows".
    pub place: Option<String>,
    pub alpha: Option<Alpha>,
    pub concern: Option<Concern>,
    /// Further lines for the concern's message, such as the weights that were found.
    pub details: Vec<String>,
    /// The lines of the source that have those weights, from 1.
    pub lines: Vec<u32>,
    /// The faults that the shader's own arithmetic would hide.
    pub unseen: Vec<Fault>,
    /// Whether it converts raw codes, of a stream that is not declared.
    pub needs_stream: bool,
    /// Whether the colour comes out as it is.
    pub is_unchanged: bool,
    /// Whether it is shown to convert the stream right by hand, whatever else it does.
    pub is_proved: bool,
    /// Whether luma also reaches the colour beside the conversion, as a packed alpha does.
    pub luma_bypasses: bool,
    /// The swizzle that does the same to flat colours.
    pub swizzle: Option<Swizzle>,
    /// Whether flat colours of the video change the output's colour.
    pub is_shown: bool,
}

impl ColourMeasurement {
    pub fn faulty(fault: Fault, effect: String) -> Self {
        Self { concern: Some(Concern::of(fault, &effect, false)), effect, is_shown: true, ..Self::default() }
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.concern.as_ref()?.diagnosis()
    }

    pub fn is(&self, fault: Fault) -> bool {
        self.diagnosis().is_some_and(|diagnosis| diagnosis.fault == fault)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.concern, Some(Concern::Fault(_)))
    }

    /// Keeps the graver concern, and of two alike the earlier.
    pub fn raise(&mut self, other: Option<Concern>) {
        if other.as_ref().map(Concern::rank) > self.concern.as_ref().map(Concern::rank) {
            (self.concern, self.details, self.lines) = (other, Vec::new(), Vec::new());
        }
    }
}
