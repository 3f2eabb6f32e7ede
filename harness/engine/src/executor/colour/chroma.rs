//! Whether a shader that reads planes takes chroma from where it takes luma.

use std::f64::consts::TAU;

use itertools::{Itertools, izip};

use chromacheck_core::model::{SamplerState, Siting};
use chromacheck_oracle::colour::{Rgb, plane_contrasts};
use chromacheck_oracle::reference::Fault;

use super::gauge::Gauge;
use super::measurement::Concern;
use super::probe::Probe;
use crate::executor::bound_program::Stop;

/// The length of the wave whose phase gives a pixel's place, in luma texels. It divides no half or quarter of a usual frame.
const WAVE: f64 = 22.0;
/// In a smaller frame the clamp at the edges bends the wave too much.
const LEAST_SIDE: u32 = 32;
/// All in chroma texels. Beyond this, chroma is nearer to the next sample than to its own under any siting.
const ELSEWHERE: f64 = 0.7;
/// How far it may lie from a siting. The two sitings are a quarter apart.
const MOST_OFF: f64 = 0.15;
/// If the pixels differ by more than this, the shader picks whole samples, and its mean says little.
const MOST_SPREAD: f64 = 0.12;

pub enum ChromaPlace {
    Right,
    Wrong(Concern),
    /// The shader's grade or the frame's size hides it.
    Unknown,
}

/// Where each of the gauge's pixels looks along `axis`, in luma texels within one wave.
fn phases(probe: &mut Probe, gauge: &Gauge, axis: usize) -> Result<Vec<Option<f64>>, Stop> {
    let size = probe.image().frame.size;
    let angle = |along: f64| TAU * along * f64::from([size.width, size.height][axis]) / WAVE;
    let sines = gauge.levels(probe, axis, |along| 0.5 + 0.45 * angle(along).sin())?;
    let cosines = gauge.levels(probe, axis, |along| 0.5 + 0.45 * angle(along).cos())?;
    let phase = |(sine, cosine): (Option<f64>, Option<f64>)| {
        let (sine, cosine) = (sine? - 0.5, cosine? - 0.5);
        // A wide blur leaves too little of the wave.
        (sine.hypot(cosine) > 0.1).then(|| sine.atan2(cosine) * WAVE / TAU)
    };
    Ok(izip!(sines, cosines).map(phase).collect())
}

pub fn place(probe: &mut Probe, greys: &Gauge, stream: SamplerState) -> Result<ChromaPlace, Stop> {
    let [_, cb, cr] = plane_contrasts(stream.model);
    // A tone map may flatten the light colours, and a curve for HDR the dark ones. So fainter ones are tried too.
    for (grey, share) in [(0.5, 1.0), (0.375, 0.5), (0.625, 0.5)] {
        let around = |colours: [Rgb; 2]| colours.map(|colour| colour.map(|it| grey + share * (it - 0.5)));
        let of_luma = greys.of(probe, around(greys.colours))?;
        match with_colours(probe, &of_luma, [cb, cr].map(around), stream)? {
            ChromaPlace::Unknown => {}
            known => return Ok(known),
        }
    }
    Ok(ChromaPlace::Unknown)
}

fn with_colours(
    probe: &mut Probe,
    greys: &Gauge,
    [cb, cr]: [[Rgb; 2]; 2],
    stream: SamplerState,
) -> Result<ChromaPlace, Stop> {
    let (frame, is_stated) = (&probe.image().frame, !probe.pass.scenario.unstated.siting);
    if frame.size.width.min(frame.size.height) < LEAST_SIDE {
        return Ok(ChromaPlace::Unknown);
    }
    let of_luma = [phases(probe, greys, 0)?, phases(probe, greys, 1)?];
    let mut found = ChromaPlace::Right;
    for (name, colours) in [("Cb", cb), ("Cr", cr)] {
        let gauge = greys.of(probe, colours)?;
        for (axis, is_halved) in frame.format.halved().into_iter().enumerate() {
            // A probe's frame has cosited chroma, which lies a quarter of a texel before a plane's own centres.
            let (texel, cosited) = if is_halved { (2.0, 0.25) } else { (1.0, 0.0) };
            let apart = |(luma, chroma): (&Option<f64>, Option<f64>)| {
                Some(((chroma? - (*luma)? + WAVE / 2.0).rem_euclid(WAVE) - WAVE / 2.0) / texel + cosited)
            };
            let apart = izip!(&of_luma[axis], phases(probe, &gauge, axis)?)
                .filter_map(apart)
                .sorted_by(f64::total_cmp)
                .collect_vec();
            if 2 * apart.len() < greys.pixels.len() || apart.is_empty() {
                return Ok(ChromaPlace::Unknown);
            }
            let middle = &apart[apart.len() / 4..=apart.len() * 3 / 4];
            let (mean, spread) =
                (middle.iter().sum::<f64>() / middle.len() as f64, middle[middle.len() - 1] - middle[0]);
            let shifted = format!(
                "reads {name} {:+.2} of a chroma texel from luma along {}",
                (mean * 20.0).round() / 20.0 + 0.0,
                ["x", "y"][axis]
            );
            let concern =
                |effect: &str, is_certain| ChromaPlace::Wrong(Concern::of(Fault::WrongSiting, effect, is_certain));
            let asked = if stream.siting[axis] == Siting::Cosited { cosited } else { 0.0 };
            if spread > 2.0 * ELSEWHERE {
                return Ok(concern(&format!("reads {name} from another place than luma"), true));
            } else if mean.abs() > ELSEWHERE {
                return Ok(concern(&shifted, true));
            } else if spread > MOST_SPREAD {
                continue;
            } else if is_stated && (mean - asked).abs() > MOST_OFF {
                return Ok(concern(&format!("{shifted}, where {} chroma lies at {asked}", stream.siting[axis]), true));
            } else if !(-MOST_OFF..=cosited + MOST_OFF).contains(&mean) && matches!(found, ChromaPlace::Right) {
                found = concern(&format!("{shifted}, where no siting has it"), false);
            }
        }
    }
    Ok(found)
}
