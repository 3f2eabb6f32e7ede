//! Where in the frame the shader reads, and how much of the target it draws. Flat colours show neither.

use std::f64::consts::{SQRT_2, TAU};

use itertools::Itertools;

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::frame::{Picture, Y};
use chromacheck_core::request::Pixels;
use chromacheck_oracle::colour::{Look, Place, encoded};
use chromacheck_oracle::differences;
use chromacheck_oracle::reference::Fault;

use super::gauge::{GREYS, Gauge};
use super::measurement::Concern;
use super::probe::{MID_GREY, Probe, is_written};
use crate::executor::bound_program::Stop;

/// A video in less of the target than this is smaller than any inset.
const LEAST_SHARE: f64 = 0.01;
/// Where a pixel looks is found to one of this many cells along each side of the frame.
const MOST_CELLS: u32 = 64;
/// With a shorter side than this, a frame or a target has no places to tell apart.
const LEAST_SIDE: u32 = 8;
/// What is left of a wave four texels long. Bilinear sampling keeps 0.71 to 1 of it.
const BLURRED_BELOW: f64 = 0.62;
const SHARPENED_ABOVE: f64 = 1.12;
/// Less of the padding than this is the rounding of a filter's weights, and does not show.
const LEAST_BLEED: f64 = 4.0 / 255.0;

/// `showing` is how many pixels show the video, if it is the only one.
pub fn undrawn(pixels: &Pixels, showing: Option<usize>) -> Option<Concern> {
    let (area, unwritten) = (pixels.values.len(), pixels.values.iter().filter(|pixel| !is_written(pixel)).count());
    let effect = match showing {
        _ if 2 * unwritten >= area => format!("leaves {unwritten} of {area} pixels unwritten"),
        Some(showing @ 1..) if (showing as f64) < LEAST_SHARE * area as f64 => {
            format!("shows the video in only {showing} of {area} pixels")
        }
        _ => return None,
    };
    Some(Concern::of(Fault::Undrawn, &effect, false))
}

/// Finds where each of the gauge's pixels looks. `None` if too few of them tell dark from light.
///
/// Each draw gives one bit of a cell's number as dark or light, so no curve or threshold in the shader moves the answer.
/// The numbers are in Gray code, in which a filter that blends two cells can spoil only the bit that parts them.
pub fn place(probe: &mut Probe, gauge: &Gauge) -> Result<Option<Place>, Stop> {
    let (frame, target) = (probe.image().frame.size, probe.pass.scenario.target.size);
    if [frame, target].iter().any(|size| size.width.min(size.height) < LEAST_SIDE) {
        return Ok(None);
    }
    let cells = [frame.width, frame.height].map(|side| side.min(MOST_CELLS));
    let mut numbers = vec![Some([0u32; 2]); gauge.pixels.len()];
    for axis in 0..2 {
        for bit in (0..=(cells[axis] - 1).ilog2()).rev() {
            let is_set = |along: f64| {
                let cell = (along * f64::from(cells[axis])) as u32;
                f64::from((cell ^ cell >> 1) >> bit & 1)
            };
            for (number, is_light) in numbers.iter_mut().zip(gauge.sides(probe, axis, is_set)?) {
                *number = number.zip(is_light).map(|(mut number, is_light)| {
                    number[axis] = number[axis] << 1 | (number[axis] & 1 ^ u32::from(is_light));
                    number
                });
            }
        }
    }
    let (width, height) = (target.width as usize, target.height as usize);
    let look = |(&pixel, number): (&usize, Option<[u32; 2]>)| {
        let number = number?;
        Some(Look {
            from: [(pixel % width, width), (pixel / width, height)].map(|(at, side)| (at as f64 + 0.5) / side as f64),
            at: [0, 1].map(|axis| (f64::from(number[axis].min(cells[axis] - 1)) + 0.5) / f64::from(cells[axis])),
            is_edge: [0, 1].map(|axis| number[axis] == 0 || number[axis] >= cells[axis] - 1),
        })
    };
    let looks = gauge.pixels.iter().zip(numbers).filter_map(look).collect_vec();
    let steps = [cells.map(|cells| 1.0 / f64::from(cells)), [width, height].map(|side| 1.0 / side as f64)];
    Ok((!looks.is_empty() && 2 * looks.len() >= gauge.pixels.len()).then(|| Place::of(&looks, frame, steps)))
}

/// Whether stripes in each of red, green and blue show along their edges, where flat colours show nothing. A difference
/// that is neither made positive nor added to a grey loses half of the edges, and is a sharpener that lacks its picture.
pub fn finds_edges(probe: &mut Probe) -> Result<bool, Stop> {
    let flat = probe.flat(MID_GREY)?;
    for channel in 0..3 {
        let level = |[u, v]: [f64; 2]| GREYS[(8.0 * u + 4.0 * v) as usize % 2][0];
        let mut draw = |of: fn(f64) -> f64| {
            probe.draw(|place| [0, 1, 2].map(|at| if at == channel { of(level(place)) } else { 0.5 }))
        };
        let (striped, negative) = (draw(|level| level)?, draw(|level| 1.0 - level)?);
        let is_unsigned = differences(&striped, &negative).all(|apart| apart <= LEAST_BLEED);
        let is_lifted = flat.values[flat.values.len() / 2][1] > 0.25;
        if !(is_unsigned || is_lifted)
            || 50 * differences(&flat, &striped).filter(|&apart| apart > LEAST_BLEED).count() < flat.values.len()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The word for what a filter does to fine detail, if the shader has one.
pub fn filter(probe: &mut Probe, gauge: &Gauge, place: &Place) -> Result<Option<&'static str>, Stop> {
    let size = probe.image().frame.size;
    if !place.keeps_detail(probe.pass.scenario.target.size) || gauge.colours != GREYS {
        return Ok(None);
    }
    let mut kept = Vec::new();
    for (axis, side) in [size.width, size.height].into_iter().enumerate() {
        let wave = |along: f64| 0.5 + 0.2 * (TAU * along * f64::from(side) / 4.0).sin();
        let levels = gauge.levels(probe, axis, wave)?.into_iter().flatten().collect_vec();
        let power = levels.iter().map(|level| (level - 0.5).powi(2)).sum::<f64>() / levels.len() as f64;
        kept.extend((2 * levels.len() > gauge.pixels.len()).then(|| SQRT_2 * power.sqrt() / 0.2));
    }
    let sharpened = kept.iter().any(|&it| it > SHARPENED_ABOVE).then_some("sharpened");
    Ok(sharpened.or(kept.iter().any(|&it| it < BLURRED_BELOW).then_some("blurred")))
}

/// How a picture of the visible part's size is displaced from it, if it is.
pub fn displacement(place: &Place, visible: Crop) -> Option<String> {
    let shown = place.crop();
    let slack = visible.size.width.max(visible.size.height).div_ceil(MOST_CELLS);
    let is_as_large =
        shown.size.width.abs_diff(visible.size.width).max(shown.size.height.abs_diff(visible.size.height)) <= slack;
    let moved = ["columns", "rows"].into_iter().enumerate().filter_map(|(axis, unit)| {
        Some(shown.origin[axis].abs_diff(visible.origin[axis]))
            .filter(|&by| by > slack)
            .map(|by| format!("{by} {unit}"))
    });
    let moved = Some(moved.collect_vec()).filter(|moved| is_as_large && !moved.is_empty())?;
    Some(format!("the picture is displaced by {}: it shows {shown}, which no clamp mends", moved.join(" and ")))
}

/// Draws two frames that differ only outside `visible`.
pub fn padding_read(probe: &mut Probe, visible: Crop) -> Result<Option<Concern>, Stop> {
    let image = probe.image();
    let (format, size) = (image.frame.format, image.frame.size);
    let state = probe.by_hand().unwrap_or(image.sampler);
    let grey = encoded(format, size, state, |_, _| MID_GREY);
    let padded = Picture::from_fn(format, size, |channel, x, y| {
        let [right, down] = format.halved().map(|halved| u32::from(halved && channel != Y));
        let is_visible =
            [(0, 0), (right, down)].iter().any(|(dx, dy)| visible.contains((x << right) + dx, (y << down) + dy));
        if is_visible { grey.code(channel, x, y) } else { 0 }
    });
    let (plain, padded) = (probe.draw_frame(&grey)?, probe.draw_frame(&padded)?);
    let changed = differences(&plain, &padded).positions(|apart| apart > LEAST_BLEED).collect_vec();
    Ok(changed.first().map(|first| {
        let (x, y) = (first % plain.size.width as usize, first / plain.size.width as usize);
        let effect =
            format!("reads the padding outside {visible} in {} pixels, the first at ({x}, {y})", changed.len());
        Concern::of(Fault::PaddingRead, &effect, probe.by_hand().is_some())
    }))
}
