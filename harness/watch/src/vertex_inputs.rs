//! The inputs of a fragment shader, from the vertex data that its vertex shader passes on as they are.

use std::collections::BTreeMap;

use ash::vk::Format;
use itertools::Itertools;

use chromacheck_core::model::Stage;
use chromacheck_spirv::planner::Value;
use chromacheck_spirv::{Module, Reflection, Varying};

use super::pictures::TexelFormat;
use super::recording::{Attribute, VertexShader, Vertices};

/// How far beyond 0 and 1 a texture coordinate may lie, as it does where it is shifted to the chroma's siting.
const MAX_OVERSHOOT: f64 = 0.05;

/// A value for each input that is the same at every vertex, and `uv` for each that is a texture coordinate.
pub fn values(fragment: &Reflection, shader: &VertexShader, vertices: &Vertices) -> Option<BTreeMap<String, Value>> {
    let module = Module::parse(&shader.spirv).ok()?;
    let vertex = module.reflect(&module.entry_point(Stage::Vertex, Some(&shader.entry)).ok()?).ok()?;
    let value = |input: &Varying| {
        let output = vertex.outputs.iter().find(|it| (it.location, it.component) == (input.location, 0))?;
        let source = module.input_passed_to(output.variable)?;
        let source = vertex.inputs.iter().find(|it| it.variable == source && it.locations() == 1)?;
        let all = numbers(vertices.attributes.iter().find(|it| it.location == source.location)?)?;
        let all = all.iter().map(|vertex| vertex.get(..input.numeric.rows as usize)).collect::<Option<Vec<_>>>()?;
        let is_coordinate = |it: &f64| (-MAX_OVERSHOOT..=1.0 + MAX_OVERSHOOT).contains(it);
        match all.iter().all_equal_value() {
            // One vertex of several that is all that was recorded says nothing of the others.
            Ok(numbers) => (all.len() > 2).then(|| Value::Numbers(numbers.to_vec())),
            Err(_) => (input.numeric.rows == 2 && all.concat().iter().all(is_coordinate)).then_some(Value::Uv),
        }
    };
    let plain = fragment.inputs.iter().filter(|it| it.used && it.component == 0 && it.locations() == 1);
    Some(plain.filter_map(|input| Some((format!("location:{}", input.location), value(input)?))).collect())
}

/// The four components at each vertex.
fn numbers(Attribute { format, values, .. }: &Attribute) -> Option<Vec<[f64; 4]>> {
    // From R32_UINT on, each number of components has an unsigned format, a signed one and a float.
    let wide = (Format::R32_UINT.as_raw()..=Format::R32G32B32A32_SFLOAT.as_raw()).position(|it| it == *format);
    let of_vertex = |bytes: Vec<u8>| {
        let Some(index) = wide else {
            let texel = TexelFormat::of(*format).filter(|it| it.bytes <= bytes.len() && !it.is_integer)?;
            return Some(texel.decode(&bytes[..texel.bytes]).map(f64::from));
        };
        let mut numbers = [0.0, 0.0, 0.0, 1.0];
        for (number, &word) in numbers.iter_mut().zip(bytes.as_chunks().0.get(..=index / 3)?) {
            *number = match index % 3 {
                0 => u32::from_le_bytes(word).into(),
                1 => i32::from_le_bytes(word).into(),
                _ => f32::from_le_bytes(word).into(),
            };
        }
        Some(numbers)
    };
    let all = values.as_ref()?.iter().map(|bytes| of_vertex(bytes.0.iter().copied().collect::<Option<_>>()?));
    all.collect::<Option<Vec<_>>>().filter(|all| all.as_flattened().iter().all(|it| it.is_finite()))
}
