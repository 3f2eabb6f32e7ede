//! Compiling and linking a program, and setting its uniforms.

use glow::HasContext;

use chromacheck_core::model::Stage;
use chromacheck_core::request::AttributeFormat;
use chromacheck_core::request::gles::{GlesProgram, Uniform};

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::objects::Objects;

const MOST_LOG_LINES: usize = 5;

/// Leaves the program in use, with its uniforms set.
pub fn build(objects: &mut Objects, given: &GlesProgram) -> Result<glow::Program> {
    let gl = &objects.context.gl;
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program()?;
        objects.programs.push(program);
        for (stage, text) in &given.shaders {
            let shader = gl.create_shader(match stage {
                Stage::Vertex => glow::VERTEX_SHADER,
                Stage::Fragment => glow::FRAGMENT_SHADER,
                Stage::Compute => glow::COMPUTE_SHADER,
                _ => return Err(Failure::Unsupported(format!("no {stage} shader is run on OpenGL ES"))),
            })?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            // It lasts as long as the program that it is attached to.
            gl.delete_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                // Mesa lists every overload of a function that it cannot find.
                let log = gl.get_shader_info_log(shader).lines().take(MOST_LOG_LINES).collect::<Vec<_>>().join("\n");
                return Err(Failure::Refused(format!("glCompileShader, of the {stage} shader: {}", log.trim())));
            }
        }
        given.attributes.iter().for_each(|(name, location)| gl.bind_attrib_location(program, *location, name));
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(Failure::Refused(format!("glLinkProgram: {}", gl.get_program_info_log(program).trim())));
        }
        gl.use_program(Some(program));
        given.uniforms.iter().for_each(|uniform| set(objects.context, program, uniform));
        objects.context.check_own("setting the uniforms").map(|()| program)
    }
}

/// The name and type of each uniform outside a block, or of the first element of an array.
pub fn active_uniforms(Context { gl, .. }: &Context, program: glow::Program) -> Vec<(String, u32)> {
    // SAFETY: the context is current.
    unsafe {
        let all = (0..gl.get_active_uniforms(program)).filter_map(|index| gl.get_active_uniform(program, index));
        all.filter(|it| gl.get_uniform_location(program, &it.name).is_some()).map(|it| (it.name, it.utype)).collect()
    }
}

fn set(Context { gl, .. }: &Context, program: glow::Program, uniform: &Uniform) {
    use AttributeFormat::{Float, Signed, Unsigned};
    let Uniform { name, format, rows, columns, words } = uniform;
    let (floats, signed) = (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: the context is current, and glow counts the elements by the length of the slice.
    unsafe {
        let at = gl.get_uniform_location(program, name);
        let at = at.as_ref();
        match (format, columns, rows) {
            _ if at.is_none() => {}
            (Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
            (Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Signed, _, 1) => gl.uniform_1_i32_slice(at, signed),
            (Signed, _, 2) => gl.uniform_2_i32_slice(at, signed),
            (Signed, _, 3) => gl.uniform_3_i32_slice(at, signed),
            (Signed, ..) => gl.uniform_4_i32_slice(at, signed),
            (Unsigned, _, 1) => gl.uniform_1_u32_slice(at, words),
            (Unsigned, _, 2) => gl.uniform_2_u32_slice(at, words),
            (Unsigned, _, 3) => gl.uniform_3_u32_slice(at, words),
            (Unsigned, ..) => gl.uniform_4_u32_slice(at, words),
        }
    }
}
