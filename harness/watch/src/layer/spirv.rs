//! Which bindings a module declares, and what its code does with their images.
//!
//! The layer looks at no others, and reads no more of a buffer than its block.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A sampled image, combined with a sampler or not.
    Texture,
    Sampler,
    StorageImage,
    /// Holds the block's size.
    Uniforms(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Declared {
    pub set: u32,
    pub binding: u32,
    pub kind: Kind,
    /// Whether the code may read its image, and write it.
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone, Copy)]
enum Type {
    Resource(Kind),
    Data { bytes: u32, length: u32 },
    Matrix { rows: u32, columns: u32 },
}

mod op {
    pub const ENTRY_POINT: u32 = 15;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLER: u32 = 26;
    pub const TYPE_SAMPLED_IMAGE: u32 = 27;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const IMAGE_TEXEL_POINTER: u32 = 60;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const COPY_OBJECT: u32 = 83;
    pub const IMAGE_READ: u32 = 98;
    pub const IMAGE_WRITE: u32 = 99;
    pub const IMAGE_SPARSE_READ: u32 = 320;
}

mod decoration {
    pub const BLOCK: u32 = 2;
    pub const ROW_MAJOR: u32 = 4;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const NON_WRITABLE: u32 = 24;
    pub const NON_READABLE: u32 = 25;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

const VERTEX_MODEL: u32 = 0;
const HEADER_WORDS: usize = 5;
const UNIFORM_CONSTANT_CLASS: u32 = 0;
const UNIFORM_CLASS: u32 = 2;
/// The `Sampled` operand of an image type that is read with no sampler.
const STORAGE: u32 = 2;

#[derive(Default)]
struct Walk {
    /// By id, member and decoration.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    constants: HashMap<u32, u32>,
    /// A pointer has the type that it points to.
    types: HashMap<u32, Type>,
    declared: Vec<Declared>,
    /// For each id that stands for a variable, its pointer or its image: the variable, and its place in `declared`.
    origins: HashMap<u32, (u32, usize)>,
}

/// Each instruction's opcode and operands.
fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let ([first, operands @ ..], after) = rest.split_at_checked((rest.first()? >> 16) as usize)? else {
            return None;
        };
        rest = after;
        Some((first & 0xffff, operands))
    })
}

/// What it declares, and whether it has a vertex shader.
pub fn read(code: &[u8]) -> (Vec<Declared>, bool) {
    let words: Vec<u32> = code.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect();
    let (mut walk, mut is_in_code, mut has_vertex_shader) = (Walk::default(), false, false);
    for (op, operands) in instructions(&words) {
        is_in_code |= op == op::FUNCTION;
        has_vertex_shader |= op == op::ENTRY_POINT && operands.first() == Some(&VERTEX_MODEL);
        _ = if is_in_code { walk.follow(op, operands) } else { walk.step(op, operands) };
    }
    walk.declared.sort_by_key(|it| (it.set, it.binding));
    walk.declared.dedup_by(|other, kept| {
        let is_alias = (other.set, other.binding, other.kind) == (kept.set, kept.binding, kept.kind);
        kept.is_read |= is_alias && other.is_read;
        kept.is_written |= is_alias && other.is_written;
        is_alias
    });
    (walk.declared, has_vertex_shader)
}

impl Walk {
    fn decoration(&self, id: u32, member: Option<u32>, which: u32) -> Option<u32> {
        self.decorations.get(&(id, member, which)).copied()
    }

    fn step(&mut self, op: u32, operands: &[u32]) -> Option<()> {
        let literal = |rest: &[u32]| rest.first().copied().unwrap_or(0);
        match (op, operands) {
            (op::DECORATE, &[id, which, ref rest @ ..]) => {
                _ = self.decorations.insert((id, None, which), literal(rest))
            }
            (op::MEMBER_DECORATE, &[id, member, which, ref rest @ ..]) => {
                self.decorations.insert((id, Some(member), which), literal(rest));
            }
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, id, value, ..]) => _ = self.constants.insert(id, value),
            (op::VARIABLE, &[pointer, id, UNIFORM_CONSTANT_CLASS | UNIFORM_CLASS, ..]) => {
                let Type::Resource(kind) = *self.types.get(&pointer)? else { return None };
                let set = self.decoration(id, None, decoration::DESCRIPTOR_SET).unwrap_or(0);
                let binding = self.decoration(id, None, decoration::BINDING)?;
                self.origins.insert(id, (id, self.declared.len()));
                self.declared.push(Declared { set, binding, kind, is_read: false, is_written: false });
            }
            (_, &[id, ref rest @ ..]) => _ = self.types.insert(id, self.type_of(op, id, rest)?),
            _ => {}
        }
        Some(())
    }

    /// An image that goes where this cannot follow counts as used in every way that its decorations allow.
    fn follow(&mut self, op: u32, operands: &[u32]) -> Option<()> {
        use op::*;
        match (op, operands) {
            (LOAD | ACCESS_CHAIN | IN_BOUNDS_ACCESS_CHAIN | COPY_OBJECT, &[_, id, from, ..]) => {
                let origin @ (_, place) = *self.origins.get(&from)?;
                self.origins.insert(id, origin);
                self.declared[place].is_read |= self.declared[place].kind == Kind::Texture;
            }
            (IMAGE_READ | IMAGE_SPARSE_READ, &[_, _, image, ..]) => self.note(image, true, false),
            (IMAGE_WRITE, &[image, ..]) => self.note(image, false, true),
            (IMAGE_TEXEL_POINTER, &[_, _, image, ..]) | (STORE, &[_, image, ..]) => self.note(image, true, true),
            (FUNCTION_CALL, [_, _, _, arguments @ ..]) => arguments.iter().for_each(|&it| self.note(it, true, true)),
            _ => {}
        }
        Some(())
    }

    fn note(&mut self, image: u32, reads: bool, writes: bool) {
        let Some(&(variable, place)) = self.origins.get(&image) else { return };
        let [may_read, may_write] = [decoration::NON_READABLE, decoration::NON_WRITABLE]
            .map(|it| self.decoration(variable, None, it).is_none());
        let declared = &mut self.declared[place];
        declared.is_read |= reads && may_read;
        declared.is_written |= writes && may_write && declared.kind == Kind::StorageImage;
    }

    fn type_of(&self, op: u32, id: u32, operands: &[u32]) -> Option<Type> {
        let known = |id: u32| self.types.get(&id).copied();
        let data = |bytes| Type::Data { bytes, length: 1 };
        Some(match (op, operands) {
            (op::TYPE_INT | op::TYPE_FLOAT, &[bits, ..]) => data(bits / 8),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[part, count]) => match known(part)? {
                Type::Data { bytes, length: 1 } => Type::Data { bytes: bytes.saturating_mul(count), length: count },
                Type::Data { length, .. } => Type::Matrix { rows: length, columns: count },
                _ => return None,
            },
            (op::TYPE_IMAGE, &[_, _, _, _, _, STORAGE, ..]) => Type::Resource(Kind::StorageImage),
            (op::TYPE_IMAGE | op::TYPE_SAMPLED_IMAGE, _) => Type::Resource(Kind::Texture),
            (op::TYPE_SAMPLER, _) => Type::Resource(Kind::Sampler),
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[element, ref length @ ..]) => match known(element)? {
                resource @ Type::Resource(_) => resource,
                _ => {
                    let stride = self.decoration(id, None, decoration::ARRAY_STRIDE)?;
                    data(stride.saturating_mul(*self.constants.get(length.first()?)?))
                }
            },
            (op::TYPE_STRUCT, members) => {
                let ends = members.iter().zip(0..).filter_map(|(&member, index)| self.end(id, index, known(member)?));
                let bytes = ends.max().unwrap_or(0);
                let is_block = self.decoration(id, None, decoration::BLOCK).is_some();
                if is_block { Type::Resource(Kind::Uniforms(bytes)) } else { data(bytes) }
            }
            (op::TYPE_POINTER, &[UNIFORM_CONSTANT_CLASS | UNIFORM_CLASS, pointee]) => known(pointee)?,
            _ => return None,
        })
    }

    /// The offset at which a structure's member ends.
    fn end(&self, structure: u32, index: u32, member: Type) -> Option<u32> {
        let decoration = |which| self.decoration(structure, Some(index), which);
        let bytes = match member {
            Type::Data { bytes, .. } => bytes,
            Type::Matrix { rows, columns } => {
                let lines = if decoration(decoration::ROW_MAJOR).is_some() { rows } else { columns };
                decoration(decoration::MATRIX_STRIDE)?.saturating_mul(lines)
            }
            Type::Resource(_) => return None,
        };
        Some(decoration(decoration::OFFSET)?.saturating_add(bytes))
    }
}
