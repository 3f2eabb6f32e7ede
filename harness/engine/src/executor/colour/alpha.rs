//! What the shader writes as alpha.

use itertools::Itertools;

use chromacheck_core::request::Pixels;

use super::flat::CONTRASTING;
use super::measurement::Alpha;
use super::probe::{MOST_SAMPLED, Probe, is_written, spread};
use crate::executor::bound_program::Stop;

/// Half a level of 255.
const SAME: f32 = 0.002;

/// Over the pixels that show the video, or over all if it colours none, as a mask does. `None` if none is written.
///
/// `own` is the test's own picture. If that has a large target, and some alpha, the flat colours are only sampled: they
/// can no longer find it transparent.
pub fn measure(probe: &mut Probe, showing: &[usize], own: Option<&Pixels>) -> Result<Option<Alpha>, Stop> {
    let all = (0..probe.pass.scenario.target.size.area()).filter(|_| showing.is_empty());
    let mut showing = showing.iter().copied().chain(all).collect_vec();
    if probe.bound.plan.channels() < 4 {
        return Ok(Some(Alpha::NotWritten));
    }
    let of_own = own.filter(|_| probe.is_sampled()).and_then(|own| {
        let alphas = showing.iter().map(|&at| &own.values[at]).filter(|it| is_written(it)).map(|it| it[3]);
        alphas.filter(|it| it.is_finite()).minmax().into_option().filter(|&(_, most)| most > SAME)
    });
    if of_own.is_some() {
        showing = spread(&showing, MOST_SAMPLED);
    }
    let mut ranges = vec![(f32::INFINITY, f32::NEG_INFINITY); showing.len()];
    for colour in CONTRASTING {
        let drawn = match of_own {
            Some(_) => probe.flat_at(colour, &showing)?,
            None => probe.flat(colour).map(|whole| showing.iter().map(|&at| whole.values[at]).collect())?,
        };
        for ((least, most), pixel) in ranges.iter_mut().zip(drawn).filter(|it| is_written(&it.1)) {
            (*least, *most) = (least.min(pixel[3]), most.max(pixel[3]));
        }
    }
    let all = ranges.iter().chain(&of_own).flat_map(|&(least, most)| [least, most]).filter(|it| it.is_finite());
    Ok(all.minmax().into_option().map(|(least, most)| match () {
        () if most <= SAME => Alpha::Zero,
        () if most - least <= SAME => Alpha::Constant(most),
        () if ranges.iter().any(|(least, most)| most - least > SAME) => Alpha::FollowsVideo,
        () => Alpha::Varies,
    }))
}
