//! What is predicted of a frame before any screenshot is looked at, kept for the next picture of the same frame.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use chromacheck_core::frame::Picture;
use chromacheck_core::model::SamplerState;

use crate::grid::{Grid, Rgb};

/// Enough for every set of one frame in six standards, with and without colour management. They take about 50 MB.
const MOST_KEPT: usize = 48;

/// Which of a stream's pictures.
#[derive(Clone, Copy, PartialEq)]
pub enum Set {
    Template,
    Common,
    Rare,
    Offsets,
}

/// Some pictures of each model.
pub type Predicted = Vec<Arc<[Grid<Rgb>]>>;

/// The set, the states that the frame is read in, and whether the matrix is stated and colour unmanaged.
pub(super) type Reading = (Set, Vec<SamplerState>, [bool; 2]);

/// Streams that share one must show the whole of a frame, with square texels.
#[derive(Default)]
pub struct Predictions(Mutex<VecDeque<(Arc<Picture>, Reading, Predicted)>>);

impl Predictions {
    /// What `predict` gives, or gave for the same reading of the same frame.
    pub(super) fn of(&self, frame: &Picture, reading: Reading, predict: impl FnOnce() -> Predicted) -> Predicted {
        let Self(kept) = self;
        let known = kept.lock().unwrap().iter().find(|it| it.1 == reading && *it.0 == *frame).map(|it| it.2.clone());
        known.unwrap_or_else(|| {
            let (predicted, mut kept) = (predict(), kept.lock().unwrap());
            let frame =
                kept.iter().map(|it| it.0.clone()).find(|it| **it == *frame).unwrap_or_else(|| frame.clone().into());
            // Frames may be large, so only the latest one's are kept.
            kept.retain(|it| Arc::ptr_eq(&it.0, &frame));
            kept.truncate(MOST_KEPT - 1);
            kept.push_front((frame, reading, predicted.clone()));
            predicted
        })
    }
}
