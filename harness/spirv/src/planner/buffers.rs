//! The contents of buffers and push constants.

use itertools::{Itertools, iproduct};

use super::binding_spec::Value;
use super::error::{PlanError, refuse};
use super::unset;
use super::values::{self, Values};
use crate::{Block, Length, Member, ScalarKind};

/// A runtime array gets an element for each pixel of a 128x128 target, as far as this many bytes allow.
const RUNTIME_ELEMENTS: u64 = 128 * 128;
const RUNTIME_BYTES: u64 = 1 << 20;
const MAX_BYTES: u64 = 1 << 24;

/// How `values` may name a block.
pub struct Names<'a> {
    /// The name that works even in a stripped module: the block's slot, or `push`.
    pub place: String,
    pub is_called: &'a dyn Fn(&str) -> bool,
}

pub struct Contents {
    pub bytes: Vec<u8>,
    /// The contents in words, for reports.
    pub description: String,
}

/// The bytes of the buffer that is supplied for a block, or `None` if the block is too large to be given values.
pub fn size(block: &Block) -> Option<u64> {
    let scalars = block.members.iter().map(|member| lengths(member).fold(1, u64::saturating_mul));
    let size = block.members.iter().map(end).fold(block.bytes, u64::max);
    (scalars.fold(0, u64::saturating_add).max(size) <= MAX_BYTES).then_some(size)
}

/// Fills a block from `values`. Other members are zero, or the identity for a square matrix.
pub fn fill(block: &Block, names: &Names, values: &mut Values) -> Result<Contents, PlanError> {
    let Some(size) = size(block) else {
        refuse!(NotRunnable, "its buffer at {} is larger than the {MAX_BYTES} bytes that can be supplied", names.place);
    };
    let mut bytes = vec![0; size.next_multiple_of(4) as usize];
    let mut said = Vec::new();
    let mut set = |name: &str, parts: &[(&Member, u64)], value: &Value| {
        let (words, numbers) = match value {
            Value::Numbers(numbers) => (values::show(numbers), numbers.clone()),
            Value::Identity => {
                let each = parts.iter().map(|(member, _)| values::identity(name, member.numeric));
                ("the identity".to_owned(), each.flatten_ok().try_collect()?)
            }
            Value::Uv => return Err(values::no_uv(name)),
            Value::Layout(layout) => return Err(values::no_layout(name, *layout)),
        };
        said.push(format!("{name} = {words}"));
        write(&mut bytes, name, parts, &numbers)
    };

    let names_member = |typed: &str| block.members.iter().any(|member| indices(member, names, typed).is_some());
    let names_block = |typed: &str| typed == names.place || ((names.is_called)(typed) && !names_member(typed));
    let whole = values.take_all(&names.place, names_block);
    for &(name, value) in &whole {
        let parts = block.members.iter().flat_map(|member| elements(member, &[])).sorted_by_key(|part| part.1);
        set(name, &parts.collect_vec(), value)?;
    }
    for member in &block.members {
        let given = values.take_all(&member.name, |typed| indices(member, names, typed).is_some());
        let default = if given.is_empty() && whole.is_empty() && is_square(member) {
            set(&member.name, &elements(member, &[]), &Value::Identity)?;
            Value::Identity
        } else {
            Value::Numbers(vec![0.0; components(member)])
        };
        let mut covered = Vec::from_iter(whole.first().map(|_| Vec::new()));
        for (name, value) in given {
            let indices = indices(member, names, name).unwrap_or_default();
            if indices.len() > member.arrays.len() || indices.iter().zip(lengths(member)).any(|(at, n)| *at >= n) {
                refuse!(Mistake, "`values` has `{name}`, but `{}` has no such element", member.name);
            }
            set(name, &elements(member, &indices), value)?;
            covered.push(indices);
        }
        values.note_unset(unset::of_member(block, member, &names.place, &covered, default));
    }
    let description = if said.is_empty() { "all zeros".into() } else { format!("{}; any others 0", said.join(", ")) };
    Ok(Contents { bytes, description })
}

/// Square matrices default to the identity, since a transform of zeros would send every pixel to one point.
fn is_square(member: &Member) -> bool {
    let numeric = member.numeric;
    numeric.columns > 1 && numeric.columns == numeric.rows && numeric.scalar.kind == ScalarKind::Float
}

/// The array indices in `typed`, if it names this member, with or without the block's name before it.
fn indices(member: &Member, names: &Names, typed: &str) -> Option<Vec<u64>> {
    let mut pieces = typed.split('[');
    let mut name = pieces.next()?.to_owned();
    let mut indices = Vec::new();
    for piece in pieces {
        let (index, rest) = piece.split_once(']')?;
        indices.push(index.trim().parse().ok()?);
        name.push_str(rest);
    }
    let in_block =
        |(block, rest): (&str, &str)| (block == names.place || (names.is_called)(block)) && member.is_called(rest);
    (member.is_called(&name) || name.split_once('.').is_some_and(in_block)).then_some(indices)
}

fn lengths(member: &Member) -> impl Iterator<Item = u64> {
    member.arrays.iter().map(|array| match array.length.count() {
        Some(count) => count.into(),
        None => (RUNTIME_BYTES / u64::from(array.stride.max(1))).clamp(1, RUNTIME_ELEMENTS),
    })
}

/// The offset at which the member's outermost array ends.
fn end(member: &Member) -> u64 {
    let outermost = member.arrays.first().zip(lengths(member).next());
    outermost.map_or(0, |(array, length)| member.offset.saturating_add(length * u64::from(array.stride)))
}

/// The offset of each scalar, vector or matrix under the leading `indices`.
pub fn elements<'a>(member: &'a Member, indices: &[u64]) -> Vec<(&'a Member, u64)> {
    let mut offsets = vec![member.offset];
    for (depth, (array, length)) in member.arrays.iter().zip(lengths(member)).enumerate() {
        let range = indices.get(depth).map_or(0..length, |&index| index..index + 1);
        offsets = iproduct!(offsets, range).map(|(base, index)| base + index * u64::from(array.stride)).collect();
    }
    offsets.into_iter().map(|offset| (member, offset)).collect()
}

fn components(member: &Member) -> usize {
    (member.numeric.rows * member.numeric.columns) as usize
}

/// A value may stop short in a runtime array. In any other array, the value of one element fills them all.
fn write(bytes: &mut [u8], name: &str, parts: &[(&Member, u64)], value: &[f64]) -> Result<(), PlanError> {
    let wanted: usize = parts.iter().map(|(member, _)| components(member)).sum();
    let open_ended =
        parts.len() > 1 && parts.iter().any(|(it, _)| it.arrays.iter().any(|it| it.length == Length::Runtime));
    let repeats =
        !open_ended && parts.iter().all(|(it, _)| std::ptr::eq(*it, parts[0].0) && components(it) == value.len());
    if value.len() > wanted || (value.len() < wanted && !open_ended && !repeats) {
        return Err(values::wrong_length(name, wanted, value));
    }
    let value = value.iter().cycle().take(if repeats { wanted } else { value.len() });
    let scalars = parts.iter().flat_map(|&(member, start)| {
        iproduct!(0..u64::from(member.numeric.columns), 0..u64::from(member.numeric.rows)).map(move |(column, row)| {
            (member, start + column * u64::from(member.column_stride) + row * u64::from(member.row_stride))
        })
    });
    for ((member, offset), number) in scalars.zip(value) {
        let encoded = values::encode(name, member.numeric.scalar, *number)?;
        let Some(place) = bytes.get_mut(offset as usize..offset as usize + encoded.len()) else {
            refuse!(NotRunnable, "the member `{}` lies outside its block", member.name);
        };
        place.copy_from_slice(&encoded);
    }
    Ok(())
}

/// Whether `typed` names this member or a part of it.
pub fn names(member: &Member, names: &Names, typed: &str) -> bool {
    indices(member, names, typed).is_some()
}

/// Merges the contents of two blocks that alias one buffer. Non-zero words of `view` win.
pub fn overlay(bytes: &mut Vec<u8>, view: &[u8]) {
    bytes.resize(bytes.len().max(view.len()), 0);
    for (word, new) in bytes.chunks_mut(4).zip(view.chunks(4)).filter(|(_, new)| new.iter().any(|byte| *byte != 0)) {
        word.copy_from_slice(new);
    }
}
