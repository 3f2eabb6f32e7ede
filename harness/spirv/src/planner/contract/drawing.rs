//! The stages whose colour reaches the target as an attachment.

use itertools::Itertools;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode};

use chromacheck_core::model::Stage;

use super::{Start, SupportStages};
use crate::planner::error::{PlanError, refuse};
use crate::planner::inputs::{self, Roles, Source};
use crate::planner::support::raster;
use crate::planner::support::tessellation::{self, Rate};
use crate::planner::values::Values;
use crate::planner::vertices::{Cover, Vertices};
use crate::{Reflection, Scalar, ScalarKind, Varying};

pub fn fragment(
    shader: &Reflection,
    vertex: Option<&Reflection>,
    values: &mut Values,
) -> Result<SupportStages, PlanError> {
    let Some(colour) = colour(shader).filter(|colour| colour.numeric.scalar.kind == ScalarKind::Float) else {
        refuse!(NotRunnable, "it writes no floats to location 0");
    };
    let mut fed = Vec::new();
    let (stages, attributes) = match vertex {
        Some(vertex) => {
            check_link(vertex, shader)?;
            (vec![], inputs::attributes(&inputs::feed(vertex, Roles::GuessUvAndPosition, values)?)?)
        }
        None => {
            let inputs = inputs::feed(shader, Roles::GuessUv, values)?;
            fed.extend(inputs.iter().map(|input| (input.varying.clone(), input.source.clone())));
            (vec![raster::vertex(&inputs)], raster::ATTRIBUTES.into())
        }
    };
    Ok(SupportStages {
        stages,
        start: Start::Draw(Vertices::new(Cover::Whole, attributes)),
        channels: colour.numeric.rows,
        fed,
    })
}

pub fn before_fragment(shader: &Reflection, values: &mut Values) -> Result<SupportStages, PlanError> {
    let stage = shader.entry.stage;
    let is_vec4 =
        |it: &&Varying| it.numeric.rows == 4 && it.numeric.scalar == Scalar { kind: ScalarKind::Float, bits: 32 };
    let Some(colour) = colour(shader).filter(is_vec4) else {
        refuse!(NotRunnable, "a {stage} shader must write its colour to a vec4 at location 0");
    };
    if !shader.built_in_outputs.contains(&BuiltIn::Position) {
        refuse!(NotRunnable, "a {stage} shader must pass the position on as the built-in one");
    }
    check_triangles(shader)?;
    let roles = if stage == Stage::Vertex { Roles::UvThenPosition } else { Roles::UvFirst };
    let inputs = inputs::feed(shader, roles, values)?;
    if stage == Stage::Vertex && !inputs.iter().any(|input| input.source == Source::Position) {
        refuse!(NotRunnable, "a vertex shader must take its position from the attribute at location 1");
    }

    let modes = shader.modes.iter().map(|(mode, _)| *mode).collect_vec();
    let rate = if colour.qualifiers.contains(&Decoration::Patch) { Rate::PerPatch } else { Rate::PerVertex };
    let mut stages = match stage {
        Stage::Vertex => vec![],
        Stage::TessControl => vec![raster::vertex(&inputs), tessellation::evaluation(&modes, rate)],
        Stage::TessEvaluation => vec![raster::plain_vertex(), tessellation::control(&modes, &inputs)],
        _ => vec![raster::vertex(&inputs)],
    };
    stages.push(raster::flat_fragment());
    let attributes = if stage == Stage::Vertex { inputs::attributes(&inputs)? } else { raster::ATTRIBUTES.into() };
    Ok(SupportStages {
        stages,
        start: Start::Draw(Vertices::new(Cover::EachPixel, attributes)),
        channels: 4,
        fed: Vec::new(),
    })
}

fn colour(shader: &Reflection) -> Option<&Varying> {
    shader.outputs.iter().find(|output| output.location == 0 && output.component == 0)
}

fn check_triangles(shader: &Reflection) -> Result<(), PlanError> {
    use ExecutionMode as Mode;
    let stage = shader.entry.stage;
    for (mode, operands) in &shader.modes {
        match mode {
            Mode::InputPoints
            | Mode::InputLines
            | Mode::InputLinesAdjacency
            | Mode::InputTrianglesAdjacency
            | Mode::OutputPoints
            | Mode::OutputLineStrip
            | Mode::Quads
            | Mode::Isolines
            | Mode::PointMode => {
                refuse!(NotRunnable, "a {stage} shader must work on triangles, and this declares {mode:?}")
            }
            Mode::OutputVertices if stage != Stage::Geometry && operands[..] != [tessellation::CORNERS] => {
                refuse!(NotRunnable, "a {stage} shader must work on patches of three vertices")
            }
            _ => {}
        }
    }
    Ok(())
}

/// Without an output behind each input there is no valid pipeline, and no driver could be blamed.
fn check_link(vertex: &Reflection, fragment: &Reflection) -> Result<(), PlanError> {
    if vertex.entry.stage != Stage::Vertex {
        refuse!(Mistake, "{} is given as the vertex shader", vertex.entry);
    }
    for input in fragment.inputs.iter().filter(|input| input.used) {
        let feeds = |output: &Varying| {
            let inside =
                (output.location..output.location.saturating_add(output.locations())).contains(&input.location);
            let reaches = output.component + output.numeric.rows >= input.component + input.numeric.rows;
            inside && output.numeric.scalar == input.numeric.scalar && output.component <= input.component && reaches
        };
        if !vertex.outputs.iter().any(feeds) {
            let (name, location) = (inputs::label(input), input.location);
            refuse!(Misfit, "the vertex shader has no output at location {location} to match the input `{name}`");
        }
    }
    Ok(())
}
