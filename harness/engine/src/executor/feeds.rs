//! Frames packed into the bytes that are uploaded to a driver.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use chromacheck_case::Frame;
use chromacheck_core::frame::{Pattern, Picture, pack};
use chromacheck_core::model::{Blob, Filter, Size};
use chromacheck_core::request::{DeviceInfo, Pixels, TexelFormat, Texture, TextureShape};

/// A larger picture is sent and read back in parts, and is not kept.
pub const MOST_PIXELS_WHOLE: usize = 256 * 256;
/// Neighbouring tests mostly share their frames.
const FRAMES_KEPT: usize = 4;

#[derive(Clone)]
pub struct Packed {
    pub picture: Arc<Picture>,
    pub layers: Vec<Blob>,
}

#[derive(Default)]
pub struct Frames(VecDeque<(Frame, Packed)>);

impl Frames {
    pub fn packed(&mut self, frame: &Frame) -> Packed {
        if let Some((_, packed)) = self.0.iter().find(|(kept, _)| kept.holds_the_same(frame)) {
            return packed.clone();
        }
        let picture = frame.picture();
        let decoy = |layer: u32| Pattern::Noise.draw(frame.format, frame.size, u64::from(u32::MAX - layer));
        let layer = |layer| Blob::new(if layer == frame.layer { pack(&picture) } else { pack(&decoy(layer)) });
        let packed = Packed { layers: (0..frame.layers).map(layer).collect(), picture };
        self.0.truncate(FRAMES_KEPT - 1);
        self.0.push_front((frame.clone(), packed.clone()));
        packed
    }
}

/// A picture that holds a row once, however often it has it. A probe's picture has few, however large it is.
pub struct Rows {
    pub distinct: Pixels,
    /// Which of them each row of the picture is.
    pub order: Vec<u32>,
}

impl Rows {
    /// Rows for which `key` gives the same must be the same.
    pub fn new<K: Eq + Hash>(
        size: Size,
        key: impl Fn(usize) -> K,
        pixel: impl Fn(usize, usize) -> [f64; 4] + Sync + Send,
    ) -> Self {
        let (mut known, mut firsts) = (HashMap::new(), Vec::new());
        let of_row = |y| {
            *known.entry(key(y)).or_insert_with(|| {
                firsts.push(y);
                firsts.len() as u32 - 1
            })
        };
        let order = (0..size.height as usize).map(of_row).collect();
        let distinct = Pixels::from_fn(Size::new(size.width, firsts.len() as u32), |x, row| pixel(x, firsts[row]));
        Self { distinct, order }
    }

    /// Finds the rows that repeat the one above them.
    pub fn of(Pixels { size, mut values }: Pixels) -> Self {
        let (width, mut order, mut kept) = (size.width as usize, Vec::new(), 0);
        for y in 0..size.height as usize {
            let row = |y: usize| bytemuck::cast_slice::<_, u8>(&values[y * width..][..width]);
            if y == 0 || row(y) != row(kept - 1) {
                values.copy_within(y * width..(y + 1) * width, kept * width);
                kept += 1;
            }
            order.push(kept as u32 - 1);
        }
        values.truncate(kept * width);
        Self { distinct: Pixels { size: Size::new(size.width, kept as u32), values }, order }
    }

    pub fn flat(size: Size, colour: [f64; 4]) -> Self {
        Self::new(size, |_| (), |_, _| colour)
    }

    pub fn at(&self, x: usize, y: usize) -> [f64; 4] {
        self.distinct.at(x, self.order[y] as usize)
    }

    pub fn whole(&self) -> Pixels {
        let Pixels { size: Size { width, .. }, values } = &self.distinct;
        let rows: Vec<_> = self.order.iter().map(|&row| &values[(row * width) as usize..][..*width as usize]).collect();
        Pixels { size: Size::new(*width, self.order.len() as u32), values: rows.concat() }
    }
}

/// An ordinary float texture with `pixels` in the frame's layer, and black in the others.
pub fn texture(pixels: &Pixels, frame: &Frame, arrayed: bool, filter: Filter, device: &DeviceInfo) -> Texture {
    let floats = pixels.values.as_flattened();
    let (format, texels) = match device.filters_rgba32f {
        true => (TexelFormat::Rgba32Float, Blob::of(floats)),
        false => (
            TexelFormat::Rgba16Float,
            Blob::of(&floats.iter().map(|&value| half::f16::from_f32(value).to_bits()).collect::<Vec<_>>()),
        ),
    };
    let layer = |layer| if layer == frame.layer { texels.clone() } else { Blob::new(vec![0; texels.len()]) };
    let shape = if arrayed { TextureShape::FlatArray } else { TextureShape::Flat };
    Texture {
        format,
        shape,
        size: pixels.size,
        layers: (0..frame.layers).map(layer).collect(),
        rows: Vec::new(),
        filter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_repeat_are_held_once_and_give_the_picture_back() {
        let (size, level) = (Size::new(3, 6), |y: usize| [1.0f64, 1.0, 2.0, 2.0, 2.0, 1.0][y]);
        let pixel = |x: usize, y: usize| [x as f64, level(y), 0.0, 1.0];
        let whole = Pixels::from_fn(size, pixel);
        let found = [Rows::of(whole.clone()), Rows::new(size, |y| level(y).to_bits(), pixel)];
        assert_eq!(found.map(|rows| (rows.distinct.size.height, rows.whole())), [(3, whole.clone()), (2, whole)]);
    }
}
