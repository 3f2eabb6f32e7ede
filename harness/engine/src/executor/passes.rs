//! What the twins and probes of a passing test have shown, for a command that tries a test before it runs it.
//!
//! The run still draws the test itself. It is spared the hundreds of further draws only if the requests and the
//! picture are the very same.

use std::collections::HashMap;
use std::sync::Mutex;

use chromacheck_case::{Image, Output, Test};
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{Blob, Stream};
use chromacheck_core::request::{RenderOutcome, Rendered};
use chromacheck_oracle::reference::Fault;

use super::colour::Colour;
use super::serve::Job;
use crate::verdict::Ending;

/// All that the further draws and their judgement depend on.
#[derive(PartialEq)]
pub(super) struct Drawing {
    case: String,
    job: Job,
    /// The digest of its pixels.
    picture: String,
    images: Vec<Image>,
    meaning: (Output, Option<Stream>, Option<Crop>, Vec<bool>),
}

impl Drawing {
    /// `None` for a test with a golden or an earlier draw.
    pub fn of(Test { case, scenario, .. }: Test, job: &Job, rendered: &[Rendered]) -> Option<Self> {
        let [Rendered { outcome: RenderOutcome::Pixels(pixels), .. }] = rendered else { return None };
        scenario.golden.is_none().then(|| Self {
            case: case.name.clone(),
            job: job.clone(),
            picture: Blob::of(pixels.values.as_flattened()).short_digest(),
            images: scenario.images.clone(),
            meaning: (case.output, case.stream, case.visible, case.shown.clone()),
        })
    }
}

#[derive(Clone)]
pub(super) struct Passed {
    pub ending: Ending,
    pub colour: Colour,
    pub warning: Option<String>,
    pub unseen: Vec<Fault>,
}

/// Those of one device, by the name of their case.
#[derive(Default)]
pub struct Passes(Mutex<HashMap<String, Vec<(Drawing, Passed)>>>);

impl Passes {
    pub(super) fn get(&self, drawing: &Drawing) -> Option<Passed> {
        let all = self.0.lock().unwrap();
        all.get(&drawing.case)?.iter().find(|(known, _)| known == drawing).map(|(_, passed)| passed.clone())
    }

    pub(super) fn add(&self, drawing: Drawing, passed: Passed) {
        self.0.lock().unwrap().entry(drawing.case.clone()).or_default().push((drawing, passed));
    }
}
