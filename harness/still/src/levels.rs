//! From samples to 8-bit levels, rounding only once.
//!
//! moxcms gives the curves and the matrices, and they are applied here from tables. Its own transforms are quick only
//! if all of it is optimised, which would add much to a first build.

use anyhow::{Context, Result};
use image::metadata::Orientation;
use image::{RgbImage, imageops};
use moxcms::{ColorProfile, Layout, RenderingIntent, TransferCharacteristics as Curve, TransformOptions};

use chromacheck_core::model::{Size, Transfer};

use crate::decode::Still;
use crate::encoding::{Reading, Rendering};

/// The entries of a tabulated curve, less one.
const STEPS: usize = 4096;
/// The level that shows through transparency. Black would be taken for a black video.
const BACKDROP: f32 = 128.0;
const HLG_GAMMA: f32 = 1.2;
const BT2020_LUMINANCE: [f32; 3] = [0.2627, 0.6780, 0.0593];

/// From samples to light, to other primaries, and to levels.
struct Conversion {
    /// For each channel, by sample.
    light: [Vec<f32>; 3],
    /// Whether `light` is HLG's scene light, which still needs the system gamma.
    is_scene_light: bool,
    matrix: [[f32; 3]; 3],
    /// By the fourth root of light, which spaces dark levels finely enough even for PQ.
    levels: Vec<f32>,
}

impl Conversion {
    #[inline(always)]
    fn apply(&self, samples: [usize; 3]) -> [f32; 3] {
        let dot = |one: [f32; 3], other: [f32; 3]| one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
        let light = [0, 1, 2].map(|at| self.light[at][samples[at]]);
        let gain = if self.is_scene_light { dot(light, BT2020_LUMINANCE).powf(HLG_GAMMA - 1.0) } else { 1.0 };
        let level = |light: f32| self.levels[(light.clamp(0.0, 1.0).sqrt().sqrt() * STEPS as f32 + 0.5) as usize];
        self.matrix.map(|row| level(gain * dot(row, light)))
    }
}

impl Still {
    /// Once it is upright.
    pub fn shown_size(&self) -> Size {
        use Orientation::*;
        let is_turned = matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        if is_turned { Size::new(self.size.height, self.size.width) } else { self.size }
    }

    /// Upright, as its orientation asks.
    pub fn levels(&self, reading: Reading) -> Result<Vec<[u8; 3]>> {
        let signal: Vec<f32> = self.signal().collect();
        let levels = match self.encoding.profile.as_deref().filter(|_| reading != Reading::Stored) {
            None => self.map(|samples| samples.map(|sample| 255.0 * signal[sample])),
            Some(profile) if profile.is_matrix_shaper() => {
                let conversion = self.conversion(profile, reading, &signal)?;
                self.map(|samples| conversion.apply(samples))
            }
            Some(profile) => self.through_tables(profile)?,
        };
        Ok(upright(self.size, levels, self.orientation))
    }

    /// The share of the pixels that are mostly transparent.
    pub fn transparency(&self) -> f32 {
        if !self.colour.has_alpha() {
            return 0.0;
        }
        let (alpha, half) = (usize::from(self.colour.channel_count()) - 1, self.top() / 2);
        let pixels = self.samples.chunks_exact(self.colour.bytes_per_pixel().into());
        pixels.filter(|pixel| self.sample(pixel, alpha) <= half).count() as f32 / self.size.area() as f32
    }

    pub(crate) fn top(&self) -> usize {
        if self.colour.bytes_per_pixel() > self.colour.channel_count() { 65535 } else { 255 }
    }

    #[inline(always)]
    pub(crate) fn sample(&self, pixel: &[u8], channel: usize) -> usize {
        match pixel.len() > usize::from(self.colour.channel_count()) {
            true => u16::from_ne_bytes([pixel[2 * channel], pixel[2 * channel + 1]]).into(),
            false => pixel[channel].into(),
        }
    }

    /// What each sample stands for, from 0 to 1.
    fn signal(&self) -> impl Iterator<Item = f32> {
        let (top, code) = (self.top(), (self.top() + 1) as f32 / 256.0);
        let (black, span) = if self.encoding.is_narrow { (16.0 * code, 219.0 * code) } else { (0.0, top as f32) };
        (0..=top).map(move |sample| ((sample as f32 - black) / span).clamp(0.0, 1.0))
    }

    /// Lays the level of each pixel over the backdrop. An alpha that hides everything is padding, as in a dump of a
    /// frame buffer, and is ignored.
    fn map(&self, level: impl Fn([usize; 3]) -> [f32; 3] + Sync) -> Vec<[u8; 3]> {
        let alpha = (self.colour.has_alpha() && self.transparency() < 1.0).then(|| self.colour.channel_count() - 1);
        let channels = if self.colour.has_color() { [0, 1, 2] } else { [0; 3] };
        let (bytes, scale) = (usize::from(self.colour.bytes_per_pixel()), (self.top() as f32).recip());
        let mut levels = vec![[0; 3]; self.size.area()];
        self.size.fill_rows(&mut levels, |y, row| {
            for (pixel, levels) in self.samples[y * row.len() * bytes..].chunks_exact(bytes).zip(row) {
                let opacity = alpha.map_or(1.0, |alpha| self.sample(pixel, alpha.into()) as f32 * scale);
                let own = level(channels.map(|channel| self.sample(pixel, channel)));
                *levels = own.map(|own| (BACKDROP + opacity * (own - BACKDROP) + 0.5) as u8);
            }
        });
        levels
    }

    fn conversion(&self, profile: &ColorProfile, reading: Reading, signal: &[f32]) -> Result<Conversion> {
        // moxcms's light is 1 at the peak, and for HLG has the system gamma on each channel.
        let (hdr, peak) = match self.encoding.transfer {
            Transfer::Sdr => (None, 1.0),
            Transfer::Pq => (Some(Curve::Smpte2084), 10_000.0),
            Transfer::Hlg => (Some(Curve::Hlg), 1000.0),
        };
        let (target, curve, gain) = match (reading, hdr) {
            (Reading::Signal, Some(curve)) => (ColorProfile::new_bt2020(), curve, 1.0),
            (Reading::Desktop { white, .. }, _) => (ColorProfile::new_srgb(), Curve::Srgb, peak / white),
            _ => (ColorProfile::new_srgb(), Curve::Srgb, 1.0),
        };
        let is_scene_light =
            hdr == Some(Curve::Hlg) && matches!(reading, Reading::Desktop { rendering: Rendering::Luminance, .. });
        let steps = || (0..=STEPS).map(|step| step as f32 / STEPS as f32);
        let tabulate = |own: &Option<moxcms::ToneReprCurve>| -> Result<Vec<f32>> {
            let own = own.as_ref().and_then(|it| it.make_linear_evaluator().ok());
            let own = own.context("a curve of its profile is damaged")?;
            let light = |at: f32| hdr.map_or_else(|| own.evaluate_value(at), |curve| curve.linearize(at.into()) as f32);
            let table: Vec<_> =
                steps().map(light).map(|it| if is_scene_light { it.powf(HLG_GAMMA.recip()) } else { it }).collect();
            let between = |at: f32| {
                let below = (at as usize).min(STEPS - 1);
                table[below] + (at - below as f32) * (table[below + 1] - table[below])
            };
            Ok(signal.iter().map(|signal| between(signal * STEPS as f32)).collect())
        };
        Ok(Conversion {
            light: [tabulate(&profile.red_trc)?, tabulate(&profile.green_trc)?, tabulate(&profile.blue_trc)?],
            is_scene_light,
            matrix: profile.transform_matrix(&target).v.map(|row| row.map(|weight| gain * weight as f32)),
            levels: steps().map(|root| 255.0 * curve.gamma(root.powi(4).into()) as f32).collect(),
        })
    }

    /// For a profile that has look-up tables in place of a matrix. Such a profile is sampled on a lattice.
    fn through_tables(&self, profile: &ColorProfile) -> Result<Vec<[u8; 3]>> {
        const SIDE: usize = 52;
        let has_colorimetry = profile.lut_a_to_b_colorimetric.is_some();
        let rendering_intent =
            if has_colorimetry { RenderingIntent::RelativeColorimetric } else { RenderingIntent::Perceptual };
        let options = TransformOptions { rendering_intent, ..TransformOptions::default() };
        let transform = profile.create_transform_f32(Layout::Rgb, &ColorProfile::new_srgb(), Layout::Rgb, options);
        let strides = [SIDE * SIDE, SIDE, 1];
        let points: Vec<_> =
            (0..SIDE.pow(3)).flat_map(|at| strides.map(|by| (at / by % SIDE) as f32 / (SIDE - 1) as f32)).collect();
        let mut lattice = vec![0.0; points.len()];
        transform.and_then(|it| it.transform(&points, &mut lattice)).context("its ICC profile cannot be applied")?;
        let scale = (SIDE - 1) as f32 / self.top() as f32;
        Ok(self.map(|samples| {
            let below = samples.map(|sample| ((sample as f32 * scale) as usize).min(SIDE - 2));
            let mut levels = [0.0; 3];
            for corner in 0..8 {
                let place = [0, 1, 2].map(|axis| below[axis] + (corner >> axis & 1));
                let nearness = |axis: usize| 1.0 - (samples[axis] as f32 * scale - place[axis] as f32).abs();
                let weight = 255.0 * nearness(0) * nearness(1) * nearness(2);
                let point = &lattice[3 * (place[0] * strides[0] + place[1] * strides[1] + place[2])..];
                levels.iter_mut().zip(point).for_each(|(level, value)| *level += weight * value);
            }
            levels
        }))
    }
}

fn upright(size: Size, levels: Vec<[u8; 3]>, orientation: Orientation) -> Vec<[u8; 3]> {
    use Orientation::*;
    if orientation == NoTransforms {
        return levels;
    }
    let stored = RgbImage::from_raw(size.width, size.height, levels.into_flattened()).expect("each pixel has a level");
    let mut turned = match orientation {
        Rotate90 | Rotate90FlipH => imageops::rotate90(&stored),
        Rotate180 | FlipVertical => imageops::rotate180(&stored),
        Rotate270 | Rotate270FlipH => imageops::rotate270(&stored),
        NoTransforms | FlipHorizontal => stored,
    };
    if matches!(orientation, FlipHorizontal | FlipVertical | Rotate90FlipH | Rotate270FlipH) {
        imageops::flip_horizontal_in_place(&mut turned);
    }
    turned.as_chunks().0.to_vec()
}
