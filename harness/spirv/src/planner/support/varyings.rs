//! Outputs that match the next stage's inputs.

use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::writer::{Place, Writer};
use crate::planner::inputs::{Input, Source};
use crate::{Scalar, ScalarKind};

/// In a tessellation control stage: the number of vertices, and the value that says which one this is.
pub type Corner = (u32, Word);

/// Declares and writes an output for `input`. `uv` is a value of four floats.
pub fn write(w: &mut Writer, input: &Input, uv: Word, corner: Option<Corner>) {
    let varying = input.varying;
    let numeric = varying.numeric;
    let scalar = scalar_type(w, numeric.scalar);
    let column = if numeric.rows == 1 { scalar } else { w.builder.type_vector(scalar, numeric.rows) };
    // Each type that holds columns, from the innermost out, with the number of its parts.
    let mut levels = Vec::new();
    let mut whole = column;
    if numeric.columns > 1 {
        levels.push((whole, numeric.columns));
        whole = w.builder.type_matrix(whole, numeric.columns);
    }
    for &length in varying.arrays.iter().rev() {
        levels.push((whole, length));
        whole = w.array(whole, length);
    }

    let per_patch = varying.qualifiers.contains(&Decoration::Patch);
    let corner = corner.filter(|_| !per_patch);
    let declared = corner.map_or(whole, |(count, _)| w.array(whole, count));
    let variable = w.located(StorageClass::Output, declared, varying.location);
    if varying.component != 0 {
        w.decorate(variable.pointer, Decoration::Component, &[varying.component]);
    }
    if per_patch {
        w.decorate(variable.pointer, Decoration::Patch, &[]);
    }

    let mut places = vec![corner.map_or(variable, |(_, index)| w.part(variable, whole, index))];
    for &(part, count) in levels.iter().rev() {
        let parts = itertools::iproduct!(places, 0..count);
        places = parts.map(|(place, index)| w.part_at(place, part, index)).collect::<Vec<Place>>();
    }
    let rows = numeric.rows as usize;
    for (index, place) in places.into_iter().enumerate() {
        let wide = match &input.source {
            Source::Constant(value) => constant(w, numeric.scalar.kind, &value[index * rows..][..rows]),
            Source::Uv | Source::Position => {
                let ty = w.floats(numeric.rows);
                w.leading(ty, uv, numeric.rows)
            }
        };
        let value = resize(w, numeric.scalar, column, wide);
        w.store(place, value);
    }
}

fn scalar_type(w: &mut Writer, scalar: Scalar) -> Word {
    match (scalar.kind, scalar.bits) {
        (_, 16) => w.require(Capability::StorageInputOutput16, Some("SPV_KHR_16bit_storage")),
        (ScalarKind::Float, 64) => w.require(Capability::Float64, None),
        (_, 64) => w.require(Capability::Int64, None),
        _ => {}
    }
    match scalar.kind {
        ScalarKind::Float => w.builder.type_float(scalar.bits, None),
        kind => w.builder.type_int(scalar.bits, (kind == ScalarKind::Signed).into()),
    }
}

/// Always 32 bits wide: a device may store 16-bit numbers and have no constants of them.
fn constant(w: &mut Writer, kind: ScalarKind, numbers: &[f64]) -> Word {
    let scalar = scalar_type(w, Scalar { kind, bits: 32 });
    let bits = |number: f64| if kind == ScalarKind::Float { (number as f32).to_bits() } else { number as i64 as u32 };
    match numbers.iter().map(|number| w.builder.constant_bit32(scalar, bits(*number))).collect::<Vec<_>>()[..] {
        [only] => only,
        ref components => {
            let vector = w.builder.type_vector(scalar, components.len() as u32);
            w.builder.constant_composite(vector, components.iter().copied())
        }
    }
}

fn resize(w: &mut Writer, scalar: Scalar, ty: Word, wide: Word) -> Word {
    match scalar.kind {
        _ if scalar.bits == 32 => wide,
        ScalarKind::Float => w.compute(Op::FConvert, ty, &[wide]),
        ScalarKind::Signed => w.compute(Op::SConvert, ty, &[wide]),
        _ => w.compute(Op::UConvert, ty, &[wide]),
    }
}
