//! Draws flat triangles: the vertex stage for each corner, and the fragment stage at each pixel's centre.

use itertools::{Itertools, iproduct};

use chromacheck_core::model::Size;
use chromacheck_core::request::{Pixels, SENTINEL, VertexAttribute};

use crate::stage::{CompiledStage, Tables, Varyings};
use crate::{Outcome, lacking};

pub struct Draw<'a> {
    pub vertex: &'a CompiledStage,
    pub fragment: &'a CompiledStage,
    pub tables: Tables<'a>,
    pub target: Size,
}

impl Draw<'_> {
    /// `vertices` has four words for each attribute of each vertex.
    pub fn run(&self, attributes: &[VertexAttribute], vertices: &[u8], count: usize) -> Outcome<Pixels> {
        let values: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(vertices);
        let shade = |index: usize| {
            let mut inputs = Varyings::default();
            for (attribute, value) in attributes.iter().zip(values.iter().skip(index * attributes.len())) {
                inputs.locations[attribute.location as usize] = *value;
            }
            self.vertex.run(&self.tables, &inputs).unwrap_or_default()
        };
        let mut pixels = Pixels { size: self.target, values: vec![SENTINEL; self.target.area()] };
        for corners in (0..count).map(shade).tuples::<(_, _, _)>().map(<[Varyings; 3]>::from) {
            if corners.iter().any(|&Varyings { position: [.., z, w], .. }| w != 1.0 || !(0.0..=1.0).contains(&z)) {
                return Err(lacking("perspective and clipping"));
            }
            self.fill(&corners, &mut pixels.values);
        }
        Ok(pixels)
    }

    fn fill(&self, corners: &[Varyings; 3], pixels: &mut [[f32; 4]]) {
        let sides = [self.target.width, self.target.height].map(f64::from);
        let points =
            corners.map(|corner| [0, 1].map(|axis| (f64::from(corner.position[axis]) + 1.0) / 2.0 * sides[axis]));
        let [columns, rows] = [0, 1].map(|axis| {
            let along = points.map(|point| point[axis]);
            let (least, most) = (along.into_iter().fold(f64::MAX, f64::min), along.into_iter().fold(0.0, f64::max));
            least as usize..most.min(sides[axis]).ceil() as usize
        });
        let ([a, b, c], mut inputs) = (points, corners[0]);
        for (y, x) in iproduct!(rows, columns) {
            let centre = [x as f64 + 0.5, y as f64 + 0.5];
            let weights = [area(centre, b, c), area(a, centre, c), area(a, b, centre)].map(|part| part / area(a, b, c));
            if !weights.iter().all(|&weight| weight >= 0.0 && weight.is_finite()) {
                continue;
            }
            let blend = |value: &dyn Fn(&Varyings) -> f32| {
                corners.iter().zip(weights).map(|(corner, weight)| f64::from(value(corner)) * weight).sum::<f64>()
                    as f32
            };
            inputs.position = [centre[0] as f32, centre[1] as f32, blend(&|corner| corner.position[2]), 1.0];
            for (&location, part) in iproduct!(&self.fragment.smooth, 0..4) {
                inputs.locations[location][part] =
                    blend(&|corner| f32::from_bits(corner.locations[location][part])).to_bits();
            }
            if let Some(outputs) = self.fragment.run(&self.tables, &inputs) {
                pixels[y * self.target.width as usize + x] = outputs.locations[0].map(f32::from_bits);
            }
        }
    }
}

/// Twice a triangle's area, with the sign of its winding.
fn area(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
