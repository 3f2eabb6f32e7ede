//! The vertex data of a draw.

use super::driver::Driver;
use super::json::{Json, hex, object};
use super::memory::Buffer;
use super::table::Shared;
use super::vk;

/// Enough for two triangles.
const MOST_VERTICES: u32 = 6;
/// No device has more vertex buffers.
const MOST_BINDINGS: usize = 64;

#[derive(Clone)]
struct Attribute {
    location: u32,
    binding: u32,
    format: i32,
    offset: u32,
    /// `None` where the pipeline leaves it to the command that binds the buffer.
    stride: Option<u32>,
    is_per_instance: bool,
}

#[derive(Clone, Default)]
pub struct VertexInput(Vec<Attribute>);

macro_rules! vertex_input {
    ($bindings:expr, $attributes:expr, $has_strides:expr) => {
        VertexInput(Vec::from_iter($attributes.iter().filter_map(|it| {
            let of = $bindings.iter().find(|binding| binding.binding == it.binding)?;
            let (stride, is_per_instance) =
                ($has_strides.then_some(of.stride), of.input_rate == vk::input_rate::INSTANCE);
            let (location, binding, format, offset) = (it.location, it.binding, it.format, it.offset);
            Some(Attribute { location, binding, format, offset, stride, is_per_instance })
        })))
    };
}

impl VertexInput {
    pub fn of_pipeline(info: &vk::PipelineVertexInputStateCreateInfo, has_strides: bool) -> Self {
        vertex_input!(info.bindings(), info.attributes(), has_strides)
    }
}

/// A place in a buffer. `None` for one that the layer does not know.
pub type Place = Option<(Shared<Buffer>, u64)>;

/// What is bound for vertices.
#[derive(Clone, Default)]
pub struct Geometry {
    pub input: VertexInput,
    /// Each with the stride that a command last gave it.
    buffers: Vec<(Place, Option<u32>)>,
    /// With their `VkIndexType`.
    pub indices: (Place, i32),
}

/// The arguments of a direct draw.
#[derive(Clone, Copy, PartialEq)]
pub struct Counts {
    pub count: u32,
    pub instances: u32,
    /// The first vertex, or the first index.
    pub first: u32,
    /// What is added to each index, if the draw has any.
    pub vertex_offset: Option<i32>,
    pub first_instance: u32,
}

impl Geometry {
    pub fn bind(&mut self, binding: usize, place: Place, stride: Option<u64>) {
        if binding < MOST_BINDINGS {
            self.buffers.resize(self.buffers.len().max(binding + 1), (None, None));
            self.buffers[binding] = (place, stride.map(|it| it as u32).or(self.buffers[binding].1));
        }
    }

    pub fn set_input(
        &mut self,
        bindings: &[vk::VertexInputBindingDescription2EXT],
        attributes: &[vk::VertexInputAttributeDescription2EXT],
    ) {
        self.input = vertex_input!(bindings, attributes, false);
        for it in bindings {
            let place = self.buffers.get(it.binding as usize).and_then(|(place, _)| place.clone());
            self.bind(it.binding as usize, place, Some(it.stride.into()));
        }
    }

    fn first_indices(&self, counts: Counts, driver: &Driver) -> Option<Vec<u32>> {
        let count = counts.count.min(MOST_VERTICES);
        let Some(added) = counts.vertex_offset else {
            return Some((0..count).map(|it| counts.first.wrapping_add(it)).collect());
        };
        let (buffer, offset) = self.indices.0.as_ref()?;
        let width = match self.indices.1 {
            vk::index_type::UINT8_KHR => 1,
            vk::index_type::UINT16 => 2,
            vk::index_type::UINT32 => 4,
            _ => return None,
        };
        let bytes =
            buffer.read(driver, offset.checked_add(u64::from(counts.first) * width)?, u64::from(count) * width)?;
        let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, &byte| index << 8 | u32::from(byte));
        Some(bytes.chunks_exact(width as usize).map(|bytes| index(bytes).wrapping_add_signed(added)).collect())
    }

    fn value(&self, attribute: &Attribute, index: u32, driver: &Driver) -> Option<Json> {
        let (place, stride) = self.buffers.get(attribute.binding as usize)?;
        let ((buffer, start), stride) = (place.as_ref()?, attribute.stride.or(*stride)?);
        let offset = start.checked_add(u64::from(index) * u64::from(stride) + u64::from(attribute.offset))?;
        let length = attribute_bytes(attribute.format)?;
        let bytes = buffer.read(driver, offset, length).filter(|bytes| bytes.len() as u64 == length)?;
        Some(hex(bytes.into_iter().map(Some)))
    }

    pub fn describe(&self, counts: Counts, uniforms: Vec<Json>, driver: &Driver) -> Json {
        let indices = self.first_indices(counts, driver).unwrap_or_default();
        let attributes = self.input.0.iter().map(|attribute| {
            let index = |&vertex: &u32| if attribute.is_per_instance { counts.first_instance } else { vertex };
            let values: Option<Vec<_>> = indices.iter().map(|it| self.value(attribute, index(it), driver)).collect();
            object! { location: attribute.location, format: attribute.format, values: values.filter(|it| !it.is_empty()) }
        });
        object! {
            count: counts.count,
            instances: counts.instances,
            indices: indices,
            first_instance: counts.first_instance,
            attributes: attributes.collect::<Vec<_>>(),
            uniforms: uniforms,
        }
    }
}

/// Vulkan lists its plain formats by the width of a component, and then by their number.
fn attribute_bytes(format: i32) -> Option<u64> {
    let bytes = match format {
        9..=29 => (format - 9) / 7 + 1,
        30..=36 => 3,
        37..=69 | 122 => 4,
        70..=97 => 2 * ((format - 70) / 7 + 1),
        98..=109 => 4 * ((format - 98) / 3 + 1),
        110..=121 => 8 * ((format - 110) / 3 + 1),
        _ => return None,
    };
    Some(bytes as u64)
}

#[test]
fn an_attribute_has_the_bits_that_its_format_names() {
    for format in 9..=122 {
        let name = format!("{:?}", ash::vk::Format::from_raw(format));
        let widths = name.split('_').next().unwrap().split(char::is_alphabetic).flat_map(str::parse::<u64>);
        assert_eq!(attribute_bytes(format), Some(widths.sum::<u64>() / 8), "{name}");
    }
}
