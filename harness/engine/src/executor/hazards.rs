//! Draws the jobs that break a rule, whose behaviour is undefined, away from all sound jobs.
//!
//! Each needs a device that no other has harmed, and a GPU opens devices slowly. So declared hazards share one for as long
//! as each shows what was foretold, and a sound draw after it comes out right. Any other is drawn again on a new device,
//! and only that result counts.

use std::sync::Arc;

use anyhow::Result;

use chromacheck_case::Test;
use chromacheck_core::request::Rendered;
use chromacheck_oracle::Faults;
use chromacheck_oracle::reference::Fault;

use super::bound_program::{BoundProgram, Staged};
use super::render_worker::{Drawn, Isolation, RenderWorker, Workers};
use super::worker_pool::Taken;
use super::{Executor, Forecast};
use crate::results::PinnedPicture;
use crate::verdict::Ending;

/// What a draw shows, if that is a refusal or a named fault. A right picture or a vague one could be left from another draw.
fn outcome(bound: BoundProgram, staged: &Staged, rendered: &[Rendered]) -> Option<PinnedPicture> {
    let ([pass], [rendered], Some(_)) = (&staged.passes[..], rendered, bound.program.output.swizzle()) else {
        return None;
    };
    match bound.pixels(rendered.clone()).map(|pixels| bound.judge(pass, &pixels)) {
        Err(Ending::Refused(_)) => Some(PinnedPicture::NoPicture),
        Ok(Ending::Wrong { diagnosis, .. }) => match diagnosis.faults() {
            Faults(Fault::Unexplained | Fault::NotWritten, _) => None,
            faults => Some(PinnedPicture::Fault(faults)),
        },
        _ => None,
    }
}

impl Executor<'_> {
    pub(super) fn draw_undefined(
        &self,
        bound: BoundProgram,
        test: Test,
        staged: &Staged,
        renderer: &mut RenderWorker,
    ) -> Result<Drawn> {
        let Some(Workers { tainted, hazards_seen, sound_draw: Some(sound), .. }) =
            renderer.shared.filter(|_| self.driver.confines_shaders_to_the_device())
        else {
            return Ok(renderer.draw(&[&staged.job], Isolation::Alone)?.remove(0));
        };
        let seen = Arc::clone(hazards_seen.lock().unwrap().entry(test.case.name.clone()).or_default());
        let pinned = match self.forecasts.get(test.name().as_str()) {
            Some(Forecast::Hazard(picture)) => Some(*picture),
            _ => None,
        };
        let is_sound = |worker: &mut RenderWorker| {
            worker.try_once(&vec![sound.request.clone()]).is_some_and(|it| sound.is_right(&it))
        };
        let give_back = |worker: RenderWorker| worker.into_worker().into_iter().for_each(|it| tainted.give_back(it));

        // With nothing foretold, the first test of a case goes ahead on a new device, and the others wait for it.
        let is_declared = !test.variant.expect.rules.is_empty();
        let guard = Some(seen.lock().unwrap()).filter(|seen| seen.is_empty() && pinned.is_none());
        let fresh = match tainted.take()? {
            Taken::New(worker) => Some(worker),
            Taken::Used(worker) if is_declared && guard.is_none() => {
                let mut shared = RenderWorker::with(self.driver, self.timeout, Some(worker));
                if let Some(rendered) = shared.try_once(&staged.job)
                    && let Some(shown) = outcome(bound, staged, &rendered)
                    && (pinned == Some(shown) || seen.lock().unwrap().contains(&shown))
                    && is_sound(&mut shared)
                {
                    give_back(shared);
                    return Ok(Drawn::of(Ok(rendered)));
                }
                shared.into_worker().and_then(|worker| self.driver.reopen(worker))
            }
            Taken::Used(worker) => self.driver.reopen(worker),
        };
        let mut alone = RenderWorker::with(self.driver, self.timeout, fresh);
        let drawn = alone.draw(&[&staged.job], Isolation::Shared)?.remove(0);
        let shown = drawn.rendered.as_ref().ok().and_then(|rendered| outcome(bound, staged, rendered));
        guard.unwrap_or_else(|| seen.lock().unwrap()).extend(shown);
        if drawn.rendered.is_ok() && is_sound(&mut alone) {
            give_back(alone);
        }
        Ok(drawn)
    }
}
