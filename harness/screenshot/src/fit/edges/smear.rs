//! Measures green along a side that is too spread or too dim to be a line or a band.

use std::ops::RangeInclusive;

use super::{PIECES, REACH, SMEAR, Strip};
use crate::grid::{Rgb, greenness, is_known, luma, quantile};

/// The green that lies across a side beyond what is on either hand, in levels times pixels. JPEG spreads a thin line
/// until no line of pixels is green, but keeps its sum.
#[derive(Clone, Copy, Debug, Default)]
pub struct Smear {
    /// What three quarters of the pieces have.
    pub green: f32,
    /// The less of the red and the blue that a typical piece lacks. Codes of zero take both away.
    pub purity: f32,
    /// The same sum just past the side's ends, where only a window's border goes on.
    pub beside: f32,
    /// How many levels lighter or darker than the video its lines are at most, as under a progress bar.
    pub shade: f32,
    /// How many levels greener than grey and than the video three quarters of the pieces are, in every line that is
    /// further in than a progress bar reaches. Controls dim a band, but give no green of their own.
    pub band: f32,
}

impl Strip<'_> {
    pub(super) fn smear(&self) -> Smear {
        const NEAR: isize = SMEAR - 2;
        let (outside, inside) = (-SMEAR - 3..=-SMEAR, SMEAR + 1..=2 * SMEAR - 2);
        let known = |level: f32| if level.is_nan() { 0.0 } else { level };
        let mean = |lines: &RangeInclusive<isize>, level: &dyn Fn(isize) -> f32| {
            known(lines.clone().map(level).sum::<f32>() / lines.clone().count() as f32)
        };
        // How far a line is from the video, beyond what the lines further in are.
        let miss = |of: fn(Rgb) -> f32, line: isize, piece: usize| {
            let miss = |line: isize| of(self.line(line)[piece]) - of(self.predicted(line, piece).0);
            known(miss(line) - mean(&inside, &miss))
        };
        let around = |of: fn(Rgb) -> f32, piece: usize| mean(&outside, &|line| of(self.line(line)[piece]));
        let sum = |of: fn(Rgb) -> f32, around: f32, piece: usize| {
            let beyond = (-NEAR..0).map(|line| known(of(self.line(line)[piece]) - around));
            beyond.chain((0..=NEAR).map(|line| miss(of, line, piece))).sum::<f32>()
        };
        let green = |piece: usize| {
            // The side may lie half a pixel out.
            let (around, own) = (around(greenness, piece), greenness(self.line(0)[piece]) - miss(greenness, 0, piece));
            let step = if is_known(self.line(-REACH)[piece]) { known(own - around).abs() } else { 0.0 };
            sum(greenness, around.max(0.0), piece) - step / 2.0
        };
        let lacks: [fn(Rgb) -> f32; 2] = [|[r, g, _]| g - r, |[_, g, b]| g - b];
        let purity =
            |piece: usize| lacks.map(|of| sum(of, around(of, piece), piece)).into_iter().fold(f32::MAX, f32::min);
        let beside = |which: usize| {
            let level = |line: isize| known(greenness(self.flank(which, line))).max(0.0);
            let around = mean(&outside, &level).max(mean(&inside, &level));
            (-NEAR..=NEAR).map(|line| level(line) - around).sum::<f32>()
        };
        let band = |piece: usize| {
            let excess = |line| greenness(self.line(line)[piece]) - 1.5 * self.predicted(line, piece).1.max(0.0);
            (2..=SMEAR).map(|line| known(excess(line))).fold(f32::MAX, f32::min)
        };
        let along = |of: &dyn Fn(usize) -> f32, share: f32| quantile((0..PIECES).map(of).collect(), share);
        Smear {
            green: along(&green, 0.25),
            purity: along(&purity, 0.5),
            band: along(&band, 0.25),
            beside: beside(0).max(beside(1)),
            shade: (2..NEAR).map(|line| along(&|piece| miss(luma, line, piece).abs(), 0.5)).fold(0.0, f32::max),
        }
    }
}
