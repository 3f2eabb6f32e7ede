//! What the shader makes of the codes at the ends of the range, which the known colours stay clear of.

use itertools::Itertools;

use chromacheck_core::frame::Picture;
use chromacheck_oracle::colour::Rgb;
use chromacheck_oracle::reference::Fault;

use super::flat::OUT_OF_RANGE;
use super::measurement::Concern;
use super::probe::{MID_GREY, Probe, is_written, spread};
use crate::executor::bound_program::Stop;

const MOST_PIXELS: usize = 32;
/// Red rises from each of these to the next, from below black to above white. Full range has codes for the second
/// colour, and none for the first.
const RISING: [Rgb; 6] = [OUT_OF_RANGE[0], OUT_OF_RANGE[2], [0.125; 3], [0.75; 3], [0.875; 3], OUT_OF_RANGE[1]];
/// Two outputs are the same colour within a level of 255.
const SAME: f32 = 0.004;

/// Whether a rising input makes nearly every pixel jump back by over half of the range, as an integer that overflows does.
pub fn wrap(probe: &mut Probe, showing: &[usize]) -> Result<Option<Concern>, Stop> {
    let pixels = spread(showing, MOST_PIXELS);
    let drawn: Vec<_> = RISING.into_iter().map(|colour| probe.flat_at(colour, &pixels)).try_collect()?;
    let wraps = |&at: &usize| {
        let written = drawn.iter().map(|all| all[at]).filter(is_written);
        let steps = written.map(|pixel| pixel[0].clamp(0.0, 1.0)).tuple_windows().map(|(from, to)| to - from);
        let steps = steps.collect_vec();
        steps.iter().any(|&step| step < -0.5) && steps.iter().map(|step| step.max(0.0)).sum::<f32>() > 0.5
    };
    let is_found = 4 * (0..pixels.len()).filter(wraps).count() > 3 * pixels.len();
    let effect = "turns the lightest colours dark or the darkest light, as an integer that is not clamped does";
    Ok(is_found.then(|| Concern::of(Fault::Unexplained, effect, false)))
}

/// Whether the pixels beside the video have the green that its conversion by hand gives for codes of zero.
pub fn green_bars(probe: &mut Probe, showing: &[usize]) -> Result<Option<Concern>, Stop> {
    let (frame, area) = (&probe.image().frame, probe.pass.scenario.target.size.area());
    let Some(&middle) = showing.get(showing.len() / 2).filter(|_| showing.len() < area && probe.by_hand().is_some())
    else {
        return Ok(None);
    };
    let green = probe.draw_frame(&Picture::from_fn(frame.format, frame.size, |_, _, _| 0))?.values[middle];
    if green[1] < green[0].max(green[2]).max(0.0) + 0.05 {
        return Ok(None);
    }
    let is_green = |pixel: &&[f32; 4]| (0..3).all(|at| (pixel[at] - green[at]).abs() <= SAME);
    let count = probe.flat(MID_GREY)?.values.iter().filter(is_green).count();
    let effect = format!("converts codes of zero, which are green and not black, in {count} pixels beside the video");
    Ok((count > 0).then(|| Concern::of(Fault::Unexplained, &effect, true)))
}
