//! The tessellation stage that pairs with the one under test. Each patch comes out as one unchanged triangle.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

use chromacheck_core::model::Stage;
use chromacheck_core::request::ShaderStage;

use super::varyings;
use super::writer::Writer;
use crate::planner::inputs::Input;

pub const CORNERS: u32 = 3;
/// `gl_MaxPatchVertices`, the length that a compiler gives the input arrays of a tessellation stage.
const MAX_PATCH: u32 = 32;

/// Of each group a pipeline needs one, from either stage: GLSL declares most in the evaluation stage, HLSL in the
/// control stage. The first is what the harness declares when the shader under test does not.
const MODE_GROUPS: [&[ExecutionMode]; 3] = [
    &[ExecutionMode::Triangles],
    &[ExecutionMode::SpacingEqual, ExecutionMode::SpacingFractionalOdd, ExecutionMode::SpacingFractionalEven],
    &[ExecutionMode::VertexOrderCcw, ExecutionMode::VertexOrderCw],
];

fn declare_missing_modes(w: &mut Writer, declared: &[ExecutionMode]) {
    for group in MODE_GROUPS {
        if !group.iter().any(|mode| declared.contains(mode)) {
            w.mode(group[0], &[]);
        }
    }
}

/// Passes on the position and feeds the evaluation stage's inputs. `declared` are that stage's modes.
pub fn control(declared: &[ExecutionMode], next: &[Input]) -> ShaderStage {
    let mut w = Writer::new(Stage::TessControl);
    w.mode(ExecutionMode::OutputVertices, &[CORNERS]);
    declare_missing_modes(&mut w, declared);
    let (uint, float, vec4) = (w.uints(1), w.floats(1), w.floats(4));
    let corner = w.built_in(StorageClass::Input, uint, BuiltIn::InvocationId);
    let corner = w.load(corner);

    let patch = w.array(vec4, MAX_PATCH);
    let uvs = w.located(StorageClass::Input, patch, 0);
    let uv = w.part(uvs, vec4, corner);
    let uv = w.load(uv);
    for input in next {
        varyings::write(&mut w, input, uv, Some((CORNERS, corner)));
    }

    let sides = [(StorageClass::Input, MAX_PATCH), (StorageClass::Output, CORNERS)];
    let [from, to] = sides.map(|(class, length)| {
        let all = w.array(vec4, length);
        let all = w.built_in(class, all, BuiltIn::Position);
        w.part(all, vec4, corner)
    });
    w.copy(from, to);

    for (which, length) in [(BuiltIn::TessLevelOuter, 4), (BuiltIn::TessLevelInner, 2)] {
        let (ty, one) = (w.array(float, length), w.float(1.0));
        let levels = w.built_in(StorageClass::Output, ty, which);
        w.decorate(levels.pointer, Decoration::Patch, &[]);
        let ones = w.builder.constant_composite(ty, vec![one; length as usize]);
        w.store(levels, ones);
    }
    w.finish()
}

/// Where a control stage leaves its colour.
#[derive(Clone, Copy)]
pub enum Rate {
    PerVertex,
    PerPatch,
}

/// Interpolates the position and passes on the colour. `declared` are the control stage's modes.
pub fn evaluation(declared: &[ExecutionMode], rate: Rate) -> ShaderStage {
    let mut w = Writer::new(Stage::TessEvaluation);
    // As a shader object, this stage must name the domain even where the control stage does.
    if declared.contains(&ExecutionMode::Triangles) {
        w.mode(ExecutionMode::Triangles, &[]);
    }
    declare_missing_modes(&mut w, declared);
    let (float, vec3, vec4) = (w.floats(1), w.floats(3), w.floats(4));
    let patch = w.array(vec4, MAX_PATCH);

    let colour = match rate {
        Rate::PerVertex => {
            let colours = w.located(StorageClass::Input, patch, 0);
            w.part_at(colours, vec4, 0)
        }
        Rate::PerPatch => {
            let colour = w.located(StorageClass::Input, vec4, 0);
            w.decorate(colour.pointer, Decoration::Patch, &[]);
            colour
        }
    };
    let to = w.located(StorageClass::Output, vec4, 0);
    w.copy(colour, to);

    let weights = w.built_in(StorageClass::Input, vec3, BuiltIn::TessCoord);
    let weights = w.load(weights);
    let positions = w.built_in(StorageClass::Input, patch, BuiltIn::Position);
    let mut sum = w.vector(&[0.0; 4]);
    for corner in 0..CORNERS {
        let position = w.part_at(positions, vec4, corner);
        let (position, weight) = (w.load(position), w.component(float, weights, corner));
        let share = w.compute(Op::VectorTimesScalar, vec4, &[position, weight]);
        sum = w.compute(Op::FAdd, vec4, &[sum, share]);
    }
    let to = w.built_in(StorageClass::Output, vec4, BuiltIn::Position);
    w.store(to, sum);
    w.finish()
}
