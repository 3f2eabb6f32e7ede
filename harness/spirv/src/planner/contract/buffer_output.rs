//! A shader that writes its picture to an array in a storage buffer.

use itertools::Itertools;

use chromacheck_core::model::{Blob, DescriptorKind, FloatLayout, Size, Slot};
use chromacheck_core::request::TargetBuffer;

use crate::planner::binding_spec::Value;
use crate::planner::buffers::{self, Names};
use crate::planner::error::{PlanError, refuse};
use crate::planner::values::Values;
use crate::uses::Role;
use crate::{Block, Member, Reflection, Scalar, ScalarKind, Variable};

const FLOAT: Scalar = Scalar { kind: ScalarKind::Float, bits: 32 };
/// In bytes. An element may be a structure with more than the colour in it.
const LONGEST_PIXEL: u32 = 256;

#[derive(Debug)]
pub struct BufferOutput {
    pub slot: Slot,
    pub buffer: TargetBuffer,
    /// The contents in words, for reports.
    pub description: String,
    /// The array's name, and how many pixels it holds if its length is fixed.
    capacity: Option<(String, usize)>,
}

/// The first array of floats or colours that the shader writes, or the one in the buffer named `target`.
pub fn written_array(shader: &Reflection) -> Option<(&Variable, &Block, &Member)> {
    let buffers = shader.variables.iter().filter(|it| it.kind == DescriptorKind::StorageBuffer && it.arrays.is_empty());
    buffers.sorted_by_key(|buffer| !buffer.is_called("target")).find_map(|variable| {
        let block = variable.block.as_ref()?;
        let is_written = |member: &&Member| {
            block.uses.iter().any(|it| it.role == Role::Written && it.indices(&member.steps).is_some())
        };
        Some((variable, block, block.members.iter().filter(|it| can_hold_pixels(it)).find(is_written)?))
    })
}

fn can_hold_pixels(member: &Member) -> bool {
    let [array] = member.arrays[..] else { return false };
    let is_pixel = match member.numeric.rows {
        1 => array.stride == FLOAT.bytes(),
        rows => (3..=4).contains(&rows) && (rows * FLOAT.bytes()..=LONGEST_PIXEL).contains(&array.stride),
    };
    is_pixel && member.numeric.scalar == FLOAT && member.numeric.columns == 1
}

impl BufferOutput {
    pub fn new((variable, block, array): (&Variable, &Block, &Member), values: &mut Values) -> Result<Self, PlanError> {
        let names = Names { place: variable.slot.to_string(), is_called: &|typed| variable.is_called(typed) };
        // HLSL's structured buffers have one member, whose name is the compiler's own.
        let is_alone = block.members.len() == 1;
        let name = if is_alone { variable.label() } else { array.name.clone() };
        let fits = |typed: &str| {
            buffers::names(array, &names, typed) || (is_alone && (variable.is_called(typed) || typed == names.place))
        };
        let stride = (array.arrays[0].stride / FLOAT.bytes()) as usize;
        let (pixel_stride, channels) = match (array.numeric.rows, values.take_one(&name, fits)?) {
            (1, Some((_, Value::Layout(FloatLayout::Planar)))) => (1, 3),
            (1, Some((_, Value::Layout(FloatLayout::Rgb)))) => (3, 3),
            (1, Some((_, Value::Layout(FloatLayout::Rgba)))) => (4, 4),
            (1, _) => refuse!(
                NotRunnable,
                "it writes plain floats to `{name}`. Say how they hold the picture, with `values` in a case or \
                 --set {name}=planar, rgb or rgba"
            ),
            (rows, _) => (stride, rows as usize),
        };
        // Only the members before the array get values.
        let before = block.members.iter().filter(|member| member.offset < array.offset).cloned().collect_vec();
        let mut header = match before.is_empty() && array.offset == 0 {
            true => Vec::new(),
            false => {
                buffers::fill(&Block { members: before, bytes: array.offset, ..block.clone() }, &names, values)?.bytes
            }
        };
        header.truncate(array.offset as usize);
        let order = if pixel_stride == 1 { "a plane for each" } else { "pixel by pixel" };
        let floats = array.arrays[0].length.count().map(|count| count as usize * stride);
        Ok(Self {
            slot: variable.slot,
            buffer: TargetBuffer {
                header: Blob::new(header),
                pixel_stride,
                channels,
                least_bytes: block.bytes as usize,
            },
            description: format!("the target, row by row from the top: {channels} channels, {order}"),
            capacity: floats.map(|floats| (name, floats / pixel_stride.max(channels))),
        })
    }

    /// Why the array cannot be a picture of this size.
    pub fn misfit(&self, size: Size) -> Option<String> {
        let (name, pixels) = self.capacity.as_ref().filter(|(_, pixels)| *pixels != size.area())?;
        Some(format!(
            "`{name}` holds {pixels} pixels, and the target is {size}: give its size with `target` or --target"
        ))
    }
}
