//! Large scenarios at a small size, where the many draws that blame and twins need cost far less.

use std::sync::Arc;

use anyhow::Result;

use chromacheck_case::{Content, Frame, Image, Scenario};
use chromacheck_core::frame::{Pattern, Picture, Y};
use chromacheck_core::model::Size;
use chromacheck_core::request::{Codec, FrameSource};
use chromacheck_spirv::planner::Target;

use super::bound_program::BoundProgram;
use super::render_worker::{Isolation, RenderWorker};
use crate::verdict::Ending;

const REDUCED_AREA: f64 = 160.0 * 90.0;
/// Below this the controls are cheap as they are.
const LEAST_FACTOR: f64 = 3.0;

/// A miniature of a user's frame is made of squares of it with this side, which keep its detail as it is.
const TILE: u32 = 32;
const MINIATURE_AREA: f64 = 256.0 * 144.0;

/// With each side divided by `factor`. `of_file` gives what stands in for a frame from a file.
fn scaled(scenario: &Scenario, factor: f64, of_file: impl Fn(&Frame, Size) -> Content) -> Scenario {
    let is_decoded = scenario.images.iter().any(|image| image.frame.source == FrameSource::Decode);
    let scaled = |size: Size| {
        let [width, height] = [size.width, size.height].map(|side| (f64::from(side) / factor / 2.0).ceil() as u32 * 2);
        if is_decoded { Codec::coded_size(Size::new(width, height)) } else { Size::new(width, height) }
    };
    let image = |Image { frame, sampler }: &Image| {
        let size = scaled(frame.size);
        let content = match frame.content {
            Content::Pattern { pattern, seed } => Content::Pattern { pattern, seed },
            Content::File { .. } => of_file(frame, size),
        };
        Image { frame: Frame { size, content, ..frame.clone() }, sampler: *sampler }
    };
    let all = |images: &[Image]| images.iter().map(image).collect();
    let target = Target { size: scaled(scenario.target.size), ..scenario.target };
    Scenario::new(all(&scenario.images), None, scenario.injected.as_deref().map(all), target).along(scenario.pipeline)
}

/// The scenario with small frames of the same colours and detail. `None` if it is small already, or has two draws.
pub fn miniature(scenario: &Scenario) -> Option<Scenario> {
    let factor = (scenario.target.size.area() as f64 / MINIATURE_AREA).sqrt();
    let of_file = |frame: &Frame, size| {
        let mut content = frame.content.clone();
        if let Content::File { picture, .. } = &mut content {
            *picture = Arc::new(mosaic(picture, size));
        }
        content
    };
    (factor >= 2.0 && scenario.earlier.is_none()).then(|| scaled(scenario, factor, of_file))
}

/// Squares from all over `picture`, side by side.
fn mosaic(picture: &Picture, size: Size) -> Picture {
    let (from, to) = ([picture.size().width, picture.size().height], [size.width, size.height]);
    Picture::from_fn(picture.format(), size, |channel, x, y| {
        let [x, y] = [0, 1].map(|axis| {
            let shift = u32::from(picture.format().halved()[axis] && channel != Y);
            let at = [x, y][axis] << shift;
            let start = (at / TILE * TILE * from[axis] / to[axis]) & !1;
            (start + at % TILE).min(from[axis] - 1) >> shift
        });
        picture.code(channel, x, y)
    })
}

/// The scenario at a small size, with how it ends, if that is as `ending` says. Fails only when the driver cannot be
/// started.
pub fn reproduced(
    bound: BoundProgram,
    scenario: &Scenario,
    ending: &Ending,
    renderer: &mut RenderWorker,
) -> Result<Option<(Scenario, Ending)>> {
    let factor = (scenario.target.size.area() as f64 / REDUCED_AREA).sqrt();
    let has_controls = bound.program.output.swizzle().is_some() && bound.program.broken().is_empty();
    let Ending::Wrong { diagnosis, max_error, .. } = ending else { return Ok(None) };
    if factor < LEAST_FACTOR || !has_controls || scenario.earlier.is_some() {
        return Ok(None);
    }
    let reduced = scaled(scenario, factor, |_, _| Content::Pattern { pattern: Pattern::Chart, seed: 0 });
    let again = bound.ending(&reduced, renderer, Isolation::Shared)?;
    // Two pictures that nothing explains are alike only if they are about as far out.
    let is_alike = matches!(&again, Ending::Wrong { diagnosis: other, max_error: error, .. }
        if other.faults() == diagnosis.faults() && (0.5..=2.0).contains(&(error / max_error)));
    Ok(is_alike.then_some((reduced, again)))
}
