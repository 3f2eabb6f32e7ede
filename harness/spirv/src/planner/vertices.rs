//! The triangles that a draw covers the target with.

use std::sync::{Mutex, PoisonError};

use itertools::iproduct;

use chromacheck_core::model::Blob;
use chromacheck_core::request::{AttributeFormat, Launch, VertexAttribute};

use super::Target;

/// What one vertex attribute holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    /// (u, v, 0, 1).
    Uv,
    /// In clip space: (x, y, 0, 1).
    Position,
    Constant([f64; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    /// One triangle that holds the whole target, with `uv` interpolated across it.
    Whole,
    /// A small triangle around each pixel's centre, with that pixel's `uv` on all its corners.
    EachPixel,
}

impl Cover {
    /// In target widths and heights.
    const WHOLE: [[f64; 2]; 3] = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]];
    /// In pixels. Eighths are exact in the 4 bits of sub-pixel precision that every device has.
    const AROUND_CENTRE: [[f64; 2]; 3] = [[0.125, 0.125], [0.875, 0.125], [0.5, 0.875]];
}

#[derive(Debug)]
pub struct Vertices {
    cover: Cover,
    attributes: Vec<(VertexAttribute, Attribute)>,
    /// The tests of a case nearly always share one target, and a triangle for each pixel is slow to make.
    last: Mutex<Option<(Target, Launch)>>,
}

impl Vertices {
    pub fn new(cover: Cover, attributes: Vec<(VertexAttribute, Attribute)>) -> Self {
        Self { cover, attributes, last: Mutex::default() }
    }

    pub fn draw(&self, target: &Target) -> Launch {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(made_for, _)| made_for != target);
        last.get_or_insert_with(|| (*target, self.make(target))).1.clone()
    }

    fn make(&self, target: &Target) -> Launch {
        let corners = corners(self.cover, target);
        let [first, last] = target.uv.map(f64::from);
        let four = |[x, y]: [f64; 2]| [x, y, 0.0, 1.0];
        let values: Vec<[u32; 4]> = iproduct!(&corners, &self.attributes)
            .map(|(corner, (described, attribute))| {
                let numbers = match attribute {
                    Attribute::Uv => four(corner.sampled.map(|along| first + along * (last - first))),
                    Attribute::Position => four(corner.position.map(|along| 2.0 * along - 1.0)),
                    Attribute::Constant(value) => *value,
                };
                numbers.map(|number| match described.format {
                    AttributeFormat::Float => (number as f32).to_bits(),
                    AttributeFormat::Signed | AttributeFormat::Unsigned => number as i64 as u32,
                })
            })
            .collect();
        Launch::Draw {
            attributes: self.attributes.iter().map(|(described, _)| *described).collect(),
            vertices: Blob::of(&values),
            vertex_count: corners.len() as u32,
        }
    }
}

/// Both points are fractions of the target's width and height.
struct Corner {
    position: [f64; 2],
    sampled: [f64; 2],
}

fn corners(cover: Cover, target: &Target) -> Vec<Corner> {
    let (width, height) = (target.size.width, target.size.height);
    match cover {
        Cover::Whole => Cover::WHOLE.map(|position| Corner { position, sampled: position }).into(),
        Cover::EachPixel => iproduct!(0..height, 0..width, Cover::AROUND_CENTRE)
            .map(|(y, x, offset)| {
                let at = |[dx, dy]: [f64; 2]| [(x as f64 + dx) / width as f64, (y as f64 + dy) / height as f64];
                Corner { position: at(offset), sampled: at([0.5; 2]) }
            })
            .collect(),
    }
}
