//! Whether a renderer samples an ordinary texture right, with no YCbCr conversion anywhere.

use anyhow::Result;

use chromacheck_core::model::{Blob, Filter, Size};
use chromacheck_core::request::{Pixels, TexelFormat, Texture, TextureShape};
use chromacheck_oracle::reference::Expectation;
use chromacheck_oracle::{Comparator, Comparison};
use chromacheck_spirv::planner::{Feed, Target};

use super::bound_program::{BoundProgram, Stop};
use super::render_worker::RenderWorker;

/// What is wrong with the control's picture of an RGBA texture, magnified unevenly and past its edges.
pub fn rgba_fault(renderer: &mut RenderWorker) -> Result<Option<String>> {
    let (size, target) = (Size::new(7, 5), Target { size: Size::new(19, 16), uv: [-0.125, 1.125] });
    // No two neighbours or channels are alike.
    let level = |x: usize, y: usize, channel: usize| ((x * 5 + y * y * 3 + channel * 7) % 17) as f64 / 16.0;
    let texels = Pixels::from_fn(size, |x, y| [level(x, y, 0), level(x, y, 1), level(x, y, 2), 1.0]);
    let (format, layers) = (TexelFormat::Rgba32Float, vec![Blob::of(&texels.values)]);
    let texture = Texture { format, shape: TextureShape::Flat, size, layers, rows: Vec::new(), filter: Filter::Linear };
    let bound = BoundProgram::of_control(&renderer.driver.device);
    let pixels = match bound.draw(&[Feed::Texture(texture)], &target, renderer) {
        Ok(pixels) => pixels,
        Err(Stop::Ended(ending)) => return Ok(Some(ending.message().to_string())),
        Err(Stop::Failed(error)) => return Err(error),
    };
    let comparator = Comparator { expectation: Expectation::of_rgba(&[&texels], bound.view(target)), golden: None };
    let comparison = Comparison::of(&comparator, &pixels);
    Ok((!comparison.is_right()).then(|| comparison.describe(&comparator, &pixels)))
}
