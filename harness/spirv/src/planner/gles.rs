//! The program for an OpenGL ES driver: the user's own source, the other stage, and the name of all that is bound.

use itertools::Itertools;
use rspirv::spirv::Decoration;

use chromacheck_core::model::{DescriptorKind, Stage};
use chromacheck_core::request::gles::{GlesProgram, NamedResource, Uniform};
use chromacheck_core::request::{AttributeFormat, Resource};

use super::error::{PlanError, refuse};
use super::inputs::Source;
use super::resources::Template;
use super::shader::{GlesSource, Shader};
use crate::{Member, Numeric, ScalarKind, Variable, Varying};

/// The block in which glslang gathers the uniforms that are in none.
const LOOSE_UNIFORMS: &str = "gl_DefaultUniformBlock";

/// `own` is the shader under test, and then the user's vertex stage if there is one. `fed` is what the inputs of a
/// fragment shader without one are given. `None` unless the shader under test has source for OpenGL ES.
pub fn program(
    own: &[Shader],
    fed: &[(Varying, Source)],
    bindings: &[Template],
) -> Result<Option<GlesProgram>, PlanError> {
    let Some(source) = own[0].gles else { return Ok(None) };
    let shaders = own.iter().filter_map(|shader| Some((shader.stage(), shader.gles?.text.clone()))).collect();
    let mut program = GlesProgram { shaders, attributes: Vec::new(), resources: Vec::new(), uniforms: Vec::new() };
    match (own[0].stage(), own.iter().find(|shader| shader.stage() == Stage::Vertex)) {
        (Stage::Compute, _) => {}
        (Stage::Fragment, None) => {
            program.shaders.push((Stage::Vertex, vertex(source, fed)?));
            program.attributes = vec![("a_uv".to_owned(), 0), ("a_position".to_owned(), 1)];
        }
        (stage, Some(vertex)) => {
            program.attributes = vertex.reflection.inputs.iter().map(|it| (it.name.clone(), it.location)).collect();
            let colour = vertex.reflection.outputs.iter().find(|it| it.location == 0 && stage == Stage::Vertex);
            program.shaders.extend(colour.map(|colour| (Stage::Fragment, fragment(source, colour))));
        }
        (stage, None) => refuse!(NotRunnable, "no {stage} shader is run on OpenGL ES"),
    }
    for variable in own.iter().flat_map(|shader| &shader.reflection.variables) {
        let bound = bindings.iter().find(|binding| binding.slot == variable.slot).filter(|_| variable.used);
        match (&variable.block, bound.and_then(Template::constant)) {
            _ if bound.is_none() => {}
            _ if variable.kind == DescriptorKind::StorageBuffer => {
                refuse!(NotRunnable, "{variable} is a storage buffer, and none is bound on OpenGL ES")
            }
            (Some(block), Some(Resource::Buffer(bytes))) if block.name.as_deref() == Some(LOOSE_UNIFORMS) => {
                program.uniforms.extend(block.members.iter().flat_map(|member| uniforms(member, bytes)));
            }
            _ => program.resources.extend(resources(variable)),
        }
    }
    Ok(Some(program))
}

/// Each combination of indices into arrays of these lengths, the last varying fastest.
fn indices(lengths: impl Iterator<Item = u32>) -> impl Iterator<Item = Vec<u32>> {
    lengths.map(|length| 0..length).multi_cartesian_product()
}

fn subscripts(indices: &[u32]) -> String {
    indices.iter().map(|index| format!("[{index}]")).join("")
}

fn resources(variable: &Variable) -> Vec<NamedResource> {
    let name = variable.block.as_ref().and_then(|block| block.name.clone()).unwrap_or(variable.label());
    let elements = indices(variable.arrays.iter().map(|length| length.count().unwrap_or(1))).enumerate();
    let named = |(element, at): (_, Vec<_>)| NamedResource {
        name: name.clone() + &subscripts(&at),
        slot: variable.slot,
        element,
    };
    elements.map(named).collect()
}

fn uniforms(member: &Member, bytes: &[u8]) -> Vec<Uniform> {
    let Numeric { scalar, rows, columns } = member.numeric;
    let format = match scalar.kind {
        ScalarKind::Float => AttributeFormat::Float,
        ScalarKind::Signed => AttributeFormat::Signed,
        _ => AttributeFormat::Unsigned,
    };
    let element = |at: Vec<u32>| {
        let start = member.arrays.iter().zip(&at).map(|(array, index)| u64::from(array.stride * index)).sum::<u64>();
        let word = |(column, row): (u32, u32)| {
            let offset = member.offset + start + u64::from(column * member.column_stride + row * member.row_stride);
            bytes.get(offset as usize..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_le_bytes(*word))
        };
        let words = (0..columns).cartesian_product(0..rows).map(word).collect();
        Uniform { name: member.name_of_element(&at), format, rows, columns, words }
    };
    // glslang leaves a number named `/*video*/` where it has taken a sampler out of a structure.
    let is_real = !member.name.contains("/*");
    indices(member.arrays.iter().map(|it| it.length.count().unwrap_or(1))).filter(|_| is_real).map(element).collect()
}

fn type_name(Numeric { scalar, rows, columns }: Numeric) -> String {
    let (scalar, prefix) = match scalar.kind {
        ScalarKind::Float => ("float", ""),
        ScalarKind::Signed => ("int", "i"),
        _ => ("uint", "u"),
    };
    match (rows, columns) {
        (1, _) => scalar.to_owned(),
        (_, 1) => format!("{prefix}vec{rows}"),
        _ if rows == columns => format!("mat{rows}"),
        _ => format!("mat{columns}x{rows}"),
    }
}

/// As the other stage must declare it, where `storage` is `in` or `out`.
fn declaration(source: &GlesSource, varying: &Varying, storage: &str) -> String {
    let qualifiers = [(Decoration::Flat, "flat "), (Decoration::Centroid, "centroid ")];
    let qualifiers = qualifiers.iter().filter(|(it, _)| varying.qualifiers.contains(it)).map(|it| it.1).join("");
    let storage = if source.version == 100 { "varying" } else { storage };
    // From 3.10 on, a variable with a location matches only another with one.
    let layout = if source.has_locations { format!("layout(location = {}) ", varying.location) } else { String::new() };
    let (kind, arrays) = (type_name(varying.numeric), subscripts(&varying.arrays));
    format!("{layout}{qualifiers}{storage} highp {kind} {}{arrays};\n", varying.name)
}

fn version_line(source: &GlesSource) -> String {
    format!("#version {}{}\n", source.version, if source.version == 100 { "" } else { " es" })
}

fn vertex(source: &GlesSource, fed: &[(Varying, Source)]) -> Result<String, PlanError> {
    let storage = if source.version == 100 { "attribute" } else { "in" };
    let mut text = format!("{}{storage} vec4 a_uv;\n{storage} vec4 a_position;\n", version_line(source));
    let mut body = "    gl_Position = a_position;\n".to_owned();
    for (varying, given) in fed {
        if varying.name.contains('.') {
            refuse!(NotRunnable, "its input `{}` is in a block or a structure: give its vertex shader", varying.name);
        }
        text += &declaration(source, varying, "out");
        let components = (varying.numeric.rows * varying.numeric.columns) as usize;
        for (element, at) in indices(varying.arrays.iter().copied()).enumerate() {
            let number = |number: &f64| match varying.numeric.scalar.kind {
                ScalarKind::Float => format!("{:?}", *number as f32),
                ScalarKind::Signed => format!("{}", *number as i64),
                _ => format!("{}u", *number as i64 as u32),
            };
            let value = match given {
                Source::Constant(numbers) => {
                    numbers[element * components..][..components].iter().map(number).join(", ")
                }
                Source::Uv | Source::Position => "a_uv".to_owned(),
            };
            body += &format!("    {}{} = {}({value});\n", varying.name, subscripts(&at), type_name(varying.numeric));
        }
    }
    Ok(format!("{text}void main() {{\n{body}}}\n"))
}

/// Carries the vertex stage's colour to the target.
fn fragment(source: &GlesSource, colour: &Varying) -> String {
    let (output, name) =
        if source.version == 100 { ("", "gl_FragColor") } else { ("out highp vec4 o_colour;\n", "o_colour") };
    let input = declaration(source, colour, "in");
    format!("{}{input}{output}void main() {{\n    {name} = {};\n}}\n", version_line(source), colour.name)
}
