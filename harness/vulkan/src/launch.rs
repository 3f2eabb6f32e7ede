//! Checks and records the draw, dispatch or ray trace that runs a pipeline.

use chromacheck_core::model::Stage;
use chromacheck_core::request::{Launch, Program, RenderRequest};

use super::arena::Span;
use super::commands::Commands;
use super::failure::{Failure, Result};
use super::pipeline::Pipeline;
use super::recipe::ATTRIBUTE_BYTES;

/// Refuses a program whose stages and launch do not go together, before a driver can trip over it.
pub fn check(program: &Program) -> Result<()> {
    use Stage::*;
    let (first, others): (_, &[_]) = match &program.launch {
        Launch::Draw { attributes, vertices, vertex_count } => {
            if vertices.len() < *vertex_count as usize * attributes.len() * ATTRIBUTE_BYTES as usize {
                return Err(Failure::malformed(format!("{} bytes are not {vertex_count} vertices", vertices.len())));
            }
            (Vertex, &[TessControl, TessEvaluation, Geometry, Fragment])
        }
        Launch::Dispatch { .. } => (Compute, &[]),
        Launch::MeshTasks { .. } => (Mesh, &[Task, Fragment]),
        Launch::TraceRays => (RayGeneration, &[ClosestHit, AnyHit, Miss, Intersection, Callable]),
    };
    let expected = 1 + others.iter().filter(|&&stage| program.has(stage)).count();
    if program.has(first) && program.stages.len() == expected && program.has(TessControl) == program.has(TessEvaluation)
    {
        return Ok(());
    }
    let stages: Vec<_> = program.stages.iter().map(|shader| shader.stage).collect();
    Err(Failure::malformed(format!("the stages {stages:?} do not make a {first} pipeline")))
}

/// Stores the vertices, if the launch reads any.
pub fn store_vertices(commands: &mut Commands, launch: &Launch) -> Result<Option<Span>> {
    match launch {
        Launch::Draw { attributes, vertices, .. } if !attributes.is_empty() => commands.arena.store(vertices).map(Some),
        _ => Ok(None),
    }
}

/// The descriptors must be bound, and the render pass begun if the launch takes one.
pub fn record(commands: &Commands, request: &RenderRequest, pipeline: &Pipeline, vertices: Option<Span>) {
    let program = &request.program;
    let constants = request.padded_push_constants();
    pipeline.bind(commands, program);
    // SAFETY: the pipeline and its layout were made for this request, whose needs the device meets.
    commands.record(|device, buffer| unsafe {
        if !constants.is_empty() {
            device.cmd_push_constants(buffer, pipeline.layout.handle.raw(), program.stage_flags(), 0, &constants);
        }
        if let Some(vertices) = vertices {
            device.cmd_bind_vertex_buffers(buffer, 0, &[vertices.buffer], &[vertices.offset]);
        }
        match program.launch {
            Launch::Draw { vertex_count, .. } => device.cmd_draw(buffer, vertex_count, 1, 0, 0),
            Launch::Dispatch { groups: [x, y, z] } => device.cmd_dispatch(buffer, x, y, z),
            Launch::MeshTasks { groups: [x, y, z] } => commands.gpu.mesh.cmd_draw_mesh_tasks(buffer, x, y, z),
            Launch::TraceRays => {}
        }
    });
    if let Some(table) = &pipeline.table {
        table.trace(commands, request.target);
    }
}
