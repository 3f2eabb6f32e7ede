//! Which components a shader reads of planes that are ordinary textures. That tells how its program uploads them.

use itertools::{Itertools, iproduct};

use chromacheck_case::Image;

use super::bound_program::{BoundProgram, Pass, Stop};
use super::feeds::Rows;
use super::render_worker::RenderWorker;
use super::uploads::stand_in;

/// For each plane of the first image, whether the colour depends on its red, green, blue and alpha.
pub fn components_read(bound: BoundProgram, pass: &Pass, renderer: &mut RenderWorker) -> Result<Vec<[bool; 4]>, Stop> {
    let textures = bound.program.access[0].textures();
    let grey = |(index, image): (usize, &Image)| {
        bound.rows_feed(index, image, &Rows::flat(image.frame.size, [0.5, 0.5, 0.5, 1.0]))
    };
    let (image, others) = (&pass.images[0], pass.images.iter().enumerate().skip(1).map(grey).collect_vec());
    let mut draw = |changed: Option<(u32, usize)>| {
        let texel = |plane, _| std::array::from_fn(|at| if changed == Some((plane, at)) { 0.75 } else { 0.5 });
        let first = stand_in(&textures, &bound.setup(0, image), image.frame.layers, texel);
        bound.draw(&[&[first], &others[..]].concat(), &pass.scenario.target, renderer)
    };
    let plain = draw(None)?;
    let mut read = vec![[false; 4]; textures.len()];
    for (plane, component) in iproduct!(0..textures.len(), 0..4) {
        let changed = draw(Some((plane as u32, component)))?;
        let colours = plain.values.iter().zip(&changed.values);
        read[plane][component] = { colours }.any(|(one, other)| (0..3).any(|at| (one[at] - other[at]).abs() > 1e-6));
    }
    Ok(read)
}
