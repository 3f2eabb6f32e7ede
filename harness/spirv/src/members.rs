//! The layout of buffers and push constants.

use anyhow::{Result, ensure};
use rspirv::spirv::{Decoration, Op};

use super::module::Module;
use super::names;
use super::operands::{Id, Operands};
use super::types::{Budget, Length, MAX_DEPTH, Numeric, Peeled};
use super::uses::Use;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The name of its type.
    pub name: Option<String>,
    /// The size up to the end of the last member, counting one element for a runtime array.
    pub bytes: u64,
    pub members: Vec<Member>,
    /// The name of the variable that holds it.
    pub(super) instance: Option<String>,
    pub(super) uses: Vec<Use>,
}

/// A scalar, vector or matrix in a block, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// The path from the block, as `light.colour`. An array of structures adds to `arrays`, not to the name.
    pub name: String,
    /// The byte offset of the first element.
    pub offset: u64,
    pub numeric: Numeric,
    /// The bytes from one component of a vector or column to the next.
    pub row_stride: u32,
    /// The bytes from one column of a matrix to the next.
    pub column_stride: u32,
    /// Every array on the path, outermost first.
    pub arrays: Vec<Dimension>,
    /// The way to it from the block: the index of a member in each structure, and `None` for each array.
    pub(super) steps: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub length: Length,
    pub stride: u32,
}

impl Member {
    /// Whether `typed` may be this member's name in the source.
    pub fn is_called(&self, typed: &str) -> bool {
        let unnumbered: Vec<&str> = self.name.split('.').map(names::without_number).collect();
        [&self.name, &unnumbered.join(".")].iter().any(|name| names::name_match(name, typed).is_some())
            || (typed.starts_with("_m") && names::name_match(&self.numbered_name(), typed).is_some())
    }

    /// The name of one element, as `lights[1].colour`. `indices` has one for each of `arrays`.
    pub fn name_of_element(&self, indices: &[u32]) -> String {
        let (mut names, mut indices) = (self.name.split('.'), indices.iter());
        let part = |step: &Option<u32>| match step {
            Some(_) => names.next().map(|name| format!(".{name}")),
            None => indices.next().map(|index| format!("[{index}]")),
        };
        self.steps.iter().filter_map(part).collect::<String>().trim_start_matches('.').to_owned()
    }

    /// Its name in a stripped module, as `_m1._m0`.
    pub(super) fn numbered_name(&self) -> String {
        self.steps.iter().flatten().map(|index| format!("_m{index}")).collect::<Vec<_>>().join(".")
    }

    fn end(&self) -> u64 {
        let last = |count: u32, stride: u32| u64::from(count.saturating_sub(1)) * u64::from(stride);
        let Numeric { scalar, rows, columns } = self.numeric;
        let elements = self.arrays.iter().map(|array| last(array.length.count().unwrap_or(1), array.stride));
        let within = [last(rows, self.row_stride), last(columns, self.column_stride), scalar.bytes().into()];
        elements.chain(within).fold(self.offset, u64::saturating_add)
    }
}

/// The names, offset and arrays accumulated on the way from the block to a nested type.
#[derive(Clone, Default)]
struct Path {
    names: Vec<String>,
    depth: usize,
    offset: u64,
    arrays: Vec<Dimension>,
    steps: Vec<Option<u32>>,
    /// The stride of the matrices here, and whether they are row major.
    matrix: Option<(u32, bool)>,
}

impl Block {
    pub(super) fn of(module: &Module, structure: Id, budget: &mut Budget) -> Result<Self> {
        let mut members = Vec::new();
        flatten(module, structure, Path::default(), &mut members, budget)?;
        let bytes = members.iter().map(Member::end).max().unwrap_or(0);
        Ok(Self {
            name: module.name(structure, None).map(str::to_owned),
            bytes,
            members,
            instance: None,
            uses: Vec::new(),
        })
    }
}

fn flatten(module: &Module, type_id: Id, mut path: Path, members: &mut Vec<Member>, budget: &mut Budget) -> Result<()> {
    budget.spend(16 + path.arrays.len() + path.names.iter().map(String::len).sum::<usize>())?;
    ensure!(path.depth < MAX_DEPTH, "structures nest more than {MAX_DEPTH} deep");
    let peeled = Peeled::of(module, type_id)?;
    let stride = |array| module.number(array, None, Decoration::ArrayStride).unwrap_or(0);
    path.arrays.extend(peeled.arrays.iter().map(|&(array, length)| Dimension { length, stride: stride(array) }));
    path.steps.extend(peeled.arrays.iter().map(|_| None));
    if let Some(numeric) = Numeric::of(module, peeled.id) {
        let size = numeric.scalar.bytes();
        let (row_stride, column_stride) = match path.matrix {
            Some((stride, true)) => (stride, size),
            Some((stride, false)) => (size, stride),
            None => (size, size * numeric.rows),
        };
        let Path { names, offset, arrays, steps, .. } = path;
        members.push(Member { name: names.join("."), offset, numeric, row_stride, column_stride, arrays, steps });
    } else if peeled.element.op() == Op::TypeStruct {
        for (index, member_type) in (0..).zip(peeled.element.ids()) {
            flatten(module, member_type, step(module, &path, peeled.id, index), members, budget)?;
        }
    }
    Ok(())
}

fn step(module: &Module, path: &Path, structure: Id, index: u32) -> Path {
    let number = |decoration| module.number(structure, Some(index), decoration);
    let mut path = path.clone();
    // slangc wraps arrays and matrices in structures that the source does not have.
    let type_name = module.name(structure, None).unwrap_or_default();
    if !type_name.starts_with("_Array_") && !type_name.starts_with("_MatrixStorage_") {
        path.names.push(module.name(structure, Some(index)).map_or_else(|| format!("_m{index}"), str::to_owned));
    }
    path.steps.push(Some(index));
    path.depth += 1;
    path.offset += u64::from(number(Decoration::Offset).unwrap_or(0));
    let row_major = module.has(structure, Some(index), Decoration::RowMajor);
    path.matrix = number(Decoration::MatrixStride).map(|stride| (stride, row_major));
    path
}
