//! A storage buffer that a shader writes its picture to, in place of the target image.

use itertools::iproduct;
use serde::{Deserialize, Serialize};

use super::{Pixels, SENTINEL};
use crate::model::{Blob, Size};

/// Pixels of 32-bit floats, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TargetBuffer {
    /// The members that come before the first pixel.
    pub header: Blob,
    /// The floats from one pixel to the next. It is 1 when each channel has a plane of its own.
    pub pixel_stride: usize,
    pub channels: usize,
    /// What the shader declares, which may have more members after the pixels.
    pub least_bytes: usize,
}

impl TargetBuffer {
    /// The index of the first pixel's first float.
    pub fn start(&self) -> usize {
        self.header.len() / size_of::<f32>()
    }

    /// The floats from one channel of a pixel to the next.
    pub fn channel_stride(&self, size: Size) -> usize {
        if self.pixel_stride == 1 { size.area() } else { 1 }
    }

    /// Each pixel and channel, with the index of its float.
    fn places(&self, size: Size) -> impl Iterator<Item = (usize, usize, usize)> {
        let (start, pixel_stride, channel_stride) = (self.start(), self.pixel_stride, self.channel_stride(size));
        iproduct!(0..size.area(), 0..self.channels)
            .map(move |(pixel, channel)| (pixel, channel, start + pixel * pixel_stride + channel * channel_stride))
    }

    pub fn bytes(&self, size: Size) -> usize {
        let pixels = size.area() * self.pixel_stride.max(self.channels) * size_of::<f32>();
        (self.header.len() + pixels).max(self.least_bytes)
    }

    /// What it holds before the shader runs.
    pub fn cleared(&self, size: Size) -> Vec<f32> {
        let mut floats: Vec<f32> = bytemuck::pod_collect_to_vec(&self.header);
        floats.resize(self.bytes(size).div_ceil(size_of::<f32>()), 0.0);
        self.places(size).for_each(|(_, channel, at)| floats[at] = SENTINEL[channel]);
        floats
    }

    /// A channel that the buffer lacks holds the sentinel.
    pub fn pixels(&self, floats: &[f32], size: Size) -> Pixels {
        let mut values = vec![SENTINEL; size.area()];
        self.places(size).for_each(|(pixel, channel, at)| values[pixel][channel] = floats[at]);
        Pixels { size, values }
    }
}
