//! Looks at the numbers inside a shader. From outside, a wrong range cannot be told from a control of contrast.

use itertools::Itertools;

use chromacheck_core::model::ColourModel;
use chromacheck_oracle::colour::{Candidate, Rgb, Signal, TRACED, Trace, candidates, plane_contrasts, swatches};
use chromacheck_spirv::{Tap, tap_at, with_taps_held, with_taps_shown};

use super::copies::Copier;
use super::probe::{Probe, is_written, spread};
use crate::executor::bound_program::Stop;

/// Each batch of taps takes a pipeline, and each tap a few of the pixels that show the video.
const MOST_BATCHES: usize = 8;
const MOST_IN_BATCH: usize = 512;
const PIXELS_FOR_A_TAP: usize = 4;
/// An output that moves less than this share of itself is unchanged.
const UNCHANGED: f32 = 2e-3;

/// What still reaches the output while some numbers are held still.
#[derive(Clone, Copy, PartialEq)]
pub enum Bypass {
    Nothing,
    Luma,
    Chroma,
}

pub struct Inside {
    taps: Vec<(Tap, Trace)>,
    /// One for each tap, with the id of its value.
    pub numbers: Vec<(u32, Option<Signal>)>,
}

impl Inside {
    /// `inputs` are the colours of the swatches as the shader should find them. `None` if it writes no floats, so
    /// that nothing can be shown.
    pub fn trace(probe: &mut Probe, copier: Copier, showing: &[usize], inputs: &[Rgb]) -> Result<Option<Self>, Stop> {
        let (size, colours) = (probe.pass.scenario.target.size, swatches());
        let width = if probe.bound.plan.is_in_line() { size.area() } else { size.width as usize };
        let mut taps = Vec::new();
        let in_batch = (showing.len() / PIXELS_FOR_A_TAP).clamp(1, MOST_IN_BATCH);
        for batch in copier.taps().chunks(in_batch).take(MOST_BATCHES) {
            let Some(program) = copier.edited(|module, entry| with_taps_shown(module, entry, batch)) else {
                return Ok(None);
            };
            let probe = &mut probe.of_copy(&program)?;
            // The middle of the picture is the least likely to lie under a border or a fade.
            let mut of_taps = vec![Vec::new(); batch.len()];
            showing.iter().for_each(|&at| of_taps[tap_at(at % width, at / width, batch.len())].push(at));
            let middles = batch.iter().zip(of_taps).filter_map(|(&tap, all)| Some((tap, *all.get(all.len() / 2)?)));
            let (shown, pixels): (Vec<_>, Vec<_>) = middles.unzip();
            let mut traces = vec![Trace::default(); shown.len()];
            for (step, &swatch) in TRACED.iter().enumerate() {
                for (trace, drawn) in traces.iter_mut().zip(probe.flat_at(colours[swatch], &pixels)?) {
                    trace[step] = if is_written(&drawn) { drawn[0].into() } else { f64::NAN };
                }
            }
            taps.extend(shown.into_iter().zip(traces));
        }
        let numbers = taps.iter().map(|(tap, trace)| (tap.id, Signal::of(inputs, trace))).collect();
        Ok(Some(Self { taps, numbers }))
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        candidates(&self.numbers)
    }

    /// What of the video reaches the colour by another way than `candidate`.
    pub fn bypass(
        &self,
        candidate: &Candidate,
        probe: &mut Probe,
        copier: Copier,
        showing: &[usize],
    ) -> Result<Bypass, Stop> {
        // Each is held at what it is for mid-grey, which is traced first.
        let held = candidate.numbers.iter().map(|&at| (self.taps[at].0, self.taps[at].1[0] as f32)).collect_vec();
        let Some(program) = copier.edited(|module, _| with_taps_held(module, &held)) else { return Ok(Bypass::Chroma) };
        let model = probe.by_hand().map_or(ColourModel::Bt709, |stream| stream.model);
        let (probe, pixels) = (&mut probe.of_copy(&program)?, spread(showing, 64));
        let mut changes = |[one, other]: [Rgb; 2]| {
            Ok::<_, Stop>(differ(&probe.flat_at(one, &pixels)?, &probe.flat_at(other, &pixels)?))
        };
        let [luma, cb, cr] = plane_contrasts(model);
        Ok(match () {
            () if changes(cb)? || changes(cr)? => Bypass::Chroma,
            () if changes(luma)? => Bypass::Luma,
            () => Bypass::Nothing,
        })
    }
}

/// Whether the colour differs in a quarter of the pixels or more. Fewer are an overlay or a border.
fn differ(one: &[[f32; 4]], other: &[[f32; 4]]) -> bool {
    let differs = |(one, other): &(&[f32; 4], &[f32; 4])| {
        let moves = |channel: usize| (one[channel] - other[channel]).abs() > UNCHANGED * one[channel].abs().max(0.05);
        is_written(one) && is_written(other) && (0..3).any(moves)
    };
    4 * one.iter().zip(other).filter(differs).count() >= one.len()
}
