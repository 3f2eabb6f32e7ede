//! Passes a large picture with a few draws of its own size, where the twin's bounds would take some sixty.
//!
//! The whole judgement is made in miniature. At full size, every pixel must then lie between the twin's pictures of
//! two legal frames, and enough of them must tell the video from another. Anything less goes to the full judgement, so
//! no failure is ever named here.

use itertools::Itertools;

use chromacheck_core::request::Pixels;
use chromacheck_oracle::{Bracket, Perturbation};

use super::{Bounds, Judgement, Twins, replacing};
use crate::executor::bound_program::Stop;
use crate::executor::feeds::Frames;
use crate::executor::reduced;
use crate::verdict::Ending;

impl Twins<'_, '_> {
    pub(super) fn pass_briefly(&mut self, pixels: &Pixels) -> Result<Option<Judgement>, Stop> {
        let Self { bound, pass, .. } = *self;
        let is_plain = pass.golden().is_none() && !bound.program.shown.contains(&false);
        let Some(miniature) = is_plain.then(|| reduced::miniature(pass.scenario)).flatten() else { return Ok(None) };
        let Ok(staged) = bound.stage(&miniature, &mut Frames::default(), self.renderer)? else { return Ok(None) };
        let Some(small) = bound.picture_if_any(&staged, self.renderer) else { return Ok(None) };
        let judged = Twins { bound, pass: &staged.passes[0], renderer: self.renderer }.judge(&small)?;
        // A flat picture is warned of, and only the large one can say whether it is flat.
        if !matches!(judged.ending, Ending::Right(_)) || judged.warning.is_some() {
            return Ok(None);
        }
        let passed = |error| Judgement { ending: Ending::Right(error), bounds: Bounds::Deferred, ..judged };
        Ok(self.bracketed(pixels)?.map(passed))
    }

    /// The picture's largest error, if it is shown to be within the bounds.
    fn bracketed(&mut self, pixels: &Pixels) -> Result<Option<f64>, Stop> {
        let samplings = self.bound.samplings(self.pass).into_iter().enumerate();
        let videos = samplings.map(|(video, sampling)| self.twin_texture(video, sampling, &[])).collect_vec();
        let mut bracket = Bracket::new(pixels, &self.perturbed(&videos, Perturbation::CENTRE)?);
        for (nth, corner) in Perturbation::corners().enumerate() {
            // The first two are always drawn, since they also show how far a legal error moves each pixel.
            if nth >= 2 && bracket.is_closed() {
                break;
            }
            bracket.add(&self.perturbed(&videos, corner)?);
        }
        let mut largest = bracket.is_closed().then_some(0.0);
        for replaced in 0..videos.len() {
            let Some(so_far) = largest else { break };
            let negative = videos[replaced].contrasts().next().expect("there are contrasts");
            largest =
                bracket.max_error(&self.draw(replacing(&videos, replaced, negative))?).map(|error| error.max(so_far));
        }
        Ok(largest)
    }
}
