//! Reads a level in the frame back from a pixel of the output, through whatever the shader does to colour.

use chromacheck_oracle::colour::Rgb;

use super::probe::{MOST_SAMPLED, Probe, is_written, spread};
use crate::executor::bound_program::Stop;

/// Every step between these is among the swatches, so none needs a new draw.
pub const GREYS: [Rgb; 2] = [[0.125; 3], [0.875; 3]];
/// The levels, from 0 for the first colour to 1 for the second, at which each pixel's output is known.
const STEPS: usize = 6;
const MOST_PIXELS: usize = 64 * 64;
/// Outputs that are nearer than this cannot be told apart.
const LEAST_CONTRAST: f64 = 0.004;

pub struct Gauge {
    pub colours: [Rgb; 2],
    pub pixels: Vec<usize>,
    /// Whether the colour is premultiplied by an alpha that follows the video, which may come from another place.
    pub divides: bool,
    /// `None` for a pixel at which the two colours look the same.
    scales: Vec<Option<Scale>>,
}

/// One pixel's outputs, along the line from that of the first colour to that of the second.
struct Scale {
    low: Rgb,
    /// The line's direction, divided by the square of its length.
    towards: Rgb,
    /// How far along it each step lies. `None` unless each lies further than the last.
    shares: Option<[f64; STEPS + 1]>,
}

impl Scale {
    fn of(steps: [Rgb; STEPS + 1]) -> Option<Self> {
        let (low, high) = (steps[0], steps[STEPS]);
        let mut scale = Self { low, towards: [high[0] - low[0], high[1] - low[1], high[2] - low[2]], shares: None };
        let square = Some(scale.share(high)).filter(|&square| square > LEAST_CONTRAST * LEAST_CONTRAST)?;
        scale.towards = scale.towards.map(|it| it / square);
        scale.shares = Some(steps.map(|it| scale.share(it))).filter(|all| all.is_sorted_by(|low, high| low < high));
        Some(scale)
    }

    fn share(&self, [r, g, b]: Rgb) -> f64 {
        let Self { low, towards, .. } = self;
        (r - low[0]) * towards[0] + (g - low[1]) * towards[1] + (b - low[2]) * towards[2]
    }
}

fn mix([from, to]: [Rgb; 2], level: f64) -> Rgb {
    [from[0] + level * (to[0] - from[0]), from[1] + level * (to[1] - from[1]), from[2] + level * (to[2] - from[2])]
}

fn colour(pixel: &[f32; 4], divides: bool) -> Option<Rgb> {
    let by = if divides { f64::from(pixel[3]) } else { 1.0 };
    let (r, g, b) = (f64::from(pixel[0]) / by, f64::from(pixel[1]) / by, f64::from(pixel[2]) / by);
    (is_written(pixel) && (r + g + b).is_finite()).then_some([r, g, b])
}

impl Gauge {
    /// A gauge of greys for some of `showing`.
    pub fn of_greys(probe: &mut Probe, showing: &[usize]) -> Result<Self, Stop> {
        let pixels = spread(showing, if probe.is_sampled() { MOST_SAMPLED } else { MOST_PIXELS });
        let [dark, light] = [probe.flat_at(GREYS[0], &pixels)?, probe.flat_at(GREYS[1], &pixels)?];
        // Under a straight alpha that follows the grey, the quotient would be the same for both.
        let is_premultiplied = |(dark, light): &(&[f32; 4], &[f32; 4])| {
            light[3] > 1.5 * dark[3] && dark[3] > 0.01 && light[1] / light[3] > 1.5 * dark[1] / dark[3]
        };
        let divides = 2 * dark.iter().zip(&light).filter(is_premultiplied).count() > pixels.len();
        Self { colours: GREYS, pixels, divides, scales: Vec::new() }.of(probe, GREYS)
    }

    /// A gauge of the same pixels, for the levels between two other colours.
    pub fn of(&self, probe: &mut Probe, colours: [Rgb; 2]) -> Result<Self, Stop> {
        let mut outputs = vec![Some([[0.0; 3]; STEPS + 1]); self.pixels.len()];
        for step in 0..=STEPS {
            let drawn = probe.flat_at(mix(colours, step as f64 / STEPS as f64), &self.pixels)?;
            for (outputs, output) in outputs.iter_mut().zip(self.read(&drawn)) {
                match (outputs.as_mut(), output) {
                    (Some(outputs), Some(output)) => outputs[step] = output,
                    _ => *outputs = None,
                }
            }
        }
        let scales = outputs.into_iter().map(|steps| Scale::of(steps?)).collect();
        Ok(Self { colours, pixels: self.pixels.clone(), divides: self.divides, scales })
    }

    fn read<'p>(&'p self, drawn: &'p [[f32; 4]]) -> impl Iterator<Item = Option<Rgb>> + 'p {
        drawn.iter().map(|pixel| colour(pixel, self.divides))
    }

    /// Draws these levels along `axis`. Gives how far each pixel's output lies towards the second colour's, and its scale.
    fn draw<T>(
        &self,
        probe: &mut Probe,
        axis: usize,
        level: impl Fn(f64) -> f64 + Sync,
        reading: impl Fn(f64, &Scale) -> Option<T>,
    ) -> Result<Vec<Option<T>>, Stop> {
        let drawn = probe.striped_at(axis, |along| mix(self.colours, level(along)), &self.pixels)?;
        let read = |(output, scale): (Option<Rgb>, &Option<Scale>)| {
            let scale = scale.as_ref()?;
            reading(scale.share(output?), scale)
        };
        Ok(self.read(&drawn).zip(&self.scales).map(read).collect())
    }

    /// For a frame of the two colours alone, whether each pixel sees more of the second.
    pub fn sides(
        &self,
        probe: &mut Probe,
        axis: usize,
        level: impl Fn(f64) -> f64 + Sync,
    ) -> Result<Vec<Option<bool>>, Stop> {
        self.draw(probe, axis, level, |share, _| Some(share > 0.5))
    }

    /// The level that each pixel sees. `None` where its output does not rise from each step to the next.
    pub fn levels(
        &self,
        probe: &mut Probe,
        axis: usize,
        level: impl Fn(f64) -> f64 + Sync,
    ) -> Result<Vec<Option<f64>>, Stop> {
        self.draw(probe, axis, level, |share, scale| {
            let shares = scale.shares.as_ref()?;
            let step = shares[1..STEPS].iter().filter(|&&known| known <= share).count();
            Some((step as f64 + (share - shares[step]) / (shares[step + 1] - shares[step])) / STEPS as f64)
        })
    }
}
