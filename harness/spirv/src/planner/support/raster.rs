//! The first and last stages of a pipeline that draws.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass, Word};

use chromacheck_core::model::Stage;
use chromacheck_core::request::{AttributeFormat, ShaderStage, VertexAttribute};

use super::varyings;
use super::writer::Writer;
use crate::planner::inputs::Input;
use crate::planner::vertices::Attribute;

/// What the supplied vertex stages read.
pub const ATTRIBUTES: [(VertexAttribute, Attribute); 2] = [
    (VertexAttribute { location: 0, format: AttributeFormat::Float }, Attribute::Uv),
    (VertexAttribute { location: 1, format: AttributeFormat::Float }, Attribute::Position),
];

/// Feeds the next stage's inputs.
pub fn vertex(next: &[Input]) -> ShaderStage {
    let (mut w, uv) = begin_vertex();
    for input in next {
        varyings::write(&mut w, input, uv, None);
    }
    w.finish()
}

/// Passes all four floats of `uv` on at location 0.
pub fn plain_vertex() -> ShaderStage {
    let (mut w, uv) = begin_vertex();
    let vec4 = w.floats(4);
    let to = w.located(StorageClass::Output, vec4, 0);
    w.store(to, uv);
    w.finish()
}

/// Passes the position on and loads `uv`.
fn begin_vertex() -> (Writer, Word) {
    let mut w = Writer::new(Stage::Vertex);
    let vec4 = w.floats(4);
    let [uv, position] = ATTRIBUTES.map(|(it, _)| w.located(StorageClass::Input, vec4, it.location));
    let to = w.built_in(StorageClass::Output, vec4, BuiltIn::Position);
    w.copy(position, to);
    let uv = w.load(uv);
    (w, uv)
}

/// Carries the colour at location 0 to the target, untouched by interpolation.
pub fn flat_fragment() -> ShaderStage {
    let mut w = Writer::new(Stage::Fragment);
    w.mode(ExecutionMode::OriginUpperLeft, &[]);
    let vec4 = w.floats(4);
    let [from, to] = [StorageClass::Input, StorageClass::Output].map(|class| w.located(class, vec4, 0));
    w.decorate(from.pointer, Decoration::Flat, &[]);
    w.copy(from, to);
    w.finish()
}

/// A mesh stage that emits nothing, since a task stage cannot stand alone.
pub fn empty_mesh() -> ShaderStage {
    let mut w = Writer::new(Stage::Mesh);
    w.mode(ExecutionMode::LocalSize, &[1, 1, 1]);
    w.mode(ExecutionMode::OutputVertices, &[3]);
    w.mode(ExecutionMode::OutputPrimitivesEXT, &[1]);
    w.mode(ExecutionMode::OutputTrianglesEXT, &[]);
    let none = w.uint(0);
    w.perform(Op::SetMeshOutputsEXT, &[none, none]);
    w.finish()
}
