//! One request with its program in use: the target, the resources, the draw and the readback.

use glow::{HasContext, PixelPackData};

use chromacheck_core::model::Size;
use chromacheck_core::request::gles::GlesProgram;
use chromacheck_core::request::{AttributeFormat, DeviceInfo, Launch, Pixels, RenderRequest, Resource, SENTINEL};

use crate::failure::{Failure, Result};
use crate::objects::Objects;
use crate::{images, program};

const SAMPLER_EXTERNAL: u32 = 0x8d66;
/// Four 32-bit numbers.
const ATTRIBUTE_BYTES: i32 = 16;

/// An RGBA32F texture that holds the sentinel, as the framebuffer.
pub fn target(objects: &mut Objects, size: Size, device: &DeviceInfo) -> Result<glow::Texture> {
    let [most, _] = device.limits.target_size;
    if size.width.max(size.height) > most {
        return Err(Failure::Unsupported(format!("the device allows {most} pixels a side, and the test needs {size}")));
    }
    let gl = &objects.context.gl;
    // SAFETY: the context is current.
    unsafe {
        // No sampler is given unit 0, so that none can read the target.
        gl.active_texture(glow::TEXTURE0);
        let texture = objects.texture(glow::TEXTURE_2D, glow::NEAREST)?;
        gl.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA32F, size.width as i32, size.height as i32);
        gl.bind_texture(glow::TEXTURE_2D, None);
        objects.draw_to(texture)?;
        gl.viewport(0, 0, size.width as i32, size.height as i32);
        gl.disable(glow::DITHER);
        gl.clear_buffer_f32_slice(glow::COLOR, 0, &SENTINEL);
        objects.context.check_own("making the target").map(|()| texture)
    }
}

/// The name without its indices. A driver lists an array by its first element alone.
fn stem(name: &str) -> String {
    name.split('[')
        .enumerate()
        .map(|(at, part)| part.split_once(']').filter(|_| at > 0).map_or(part, |it| it.1))
        .collect()
}

/// The driver's preprocessor may take another branch than glslang's did. A uniform that only the driver sees would
/// stay 0, and the picture would say nothing of the driver.
fn require_known(active: &[(String, u32)], given: &GlesProgram) -> Result<()> {
    let known = given.resources.iter().map(|it| &it.name).chain(given.uniforms.iter().map(|it| &it.name));
    let known: Vec<_> = known.map(|name| stem(name)).collect();
    match active.iter().find(|(name, _)| !known.contains(&stem(name))) {
        Some((name, _)) => {
            Err(Failure::Unsupported(format!("the driver finds a uniform that glslang does not: `{name}`")))
        }
        None => Ok(()),
    }
}

pub fn bind(
    objects: &mut Objects,
    request: &RenderRequest,
    (program, given): (glow::Program, &GlesProgram),
    target: glow::Texture,
    device: &DeviceInfo,
) -> Result<()> {
    let (context, active) = (objects.context, program::active_uniforms(objects.context, program));
    let gl = &context.gl;
    require_known(&active, given)?;
    for (unit, (name, resource)) in (1..).zip(request.named_resources()) {
        let is_external = active.iter().any(|(other, kind)| stem(other) == stem(name) && *kind == SAMPLER_EXTERNAL);
        // SAFETY: the context is current, and the uniform of an image is one integer.
        unsafe {
            if let Resource::Buffer(bytes) = resource {
                let Some(block) = gl.get_uniform_block_index(program, name) else { continue };
                gl.uniform_block_binding(program, block, unit);
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, unit, Some(objects.buffer(glow::UNIFORM_BUFFER, bytes)?));
                continue;
            }
            let Some(location) = gl.get_uniform_location(program, name) else { continue };
            gl.active_texture(glow::TEXTURE0 + unit);
            match resource {
                Resource::Video(video) if is_external => images::video(objects, video, device)?,
                Resource::Texture(texture) if is_external => images::external_texture(objects, texture)?,
                Resource::Texture(texture) => _ = images::texture(objects, texture)?,
                Resource::Target => {
                    let mut binding = [0];
                    gl.get_uniform_i32(program, &location, &mut binding);
                    gl.bind_image_texture(
                        binding[0] as u32,
                        Some(target),
                        0,
                        false,
                        0,
                        glow::WRITE_ONLY,
                        glow::RGBA32F,
                    );
                    continue;
                }
                _ => {
                    let why = format!("`{name}` is no samplerExternalOES, so OpenGL ES cannot give it a YCbCr image");
                    return Err(Failure::Unsupported(why));
                }
            }
            gl.uniform_1_i32(Some(&location), unit as i32);
        }
    }
    context.check_own("binding the resources")
}

pub fn launch(objects: &mut Objects, launch: &Launch) -> Result<()> {
    let gl = &objects.context.gl;
    match launch {
        Launch::Draw { attributes, vertices, vertex_count } => {
            let stride = ATTRIBUTE_BYTES * attributes.len() as i32;
            assert_eq!(vertices.len(), stride as usize * *vertex_count as usize);
            objects.buffer(glow::ARRAY_BUFFER, vertices)?;
            // SAFETY: the context is current, and the buffer holds every attribute of every vertex.
            unsafe {
                for (attribute, offset) in attributes.iter().zip((0..).step_by(ATTRIBUTE_BYTES as usize)) {
                    let at = attribute.location;
                    gl.enable_vertex_attrib_array(at);
                    match attribute.format {
                        AttributeFormat::Float => {
                            gl.vertex_attrib_pointer_f32(at, 4, glow::FLOAT, false, stride, offset)
                        }
                        AttributeFormat::Signed => gl.vertex_attrib_pointer_i32(at, 4, glow::INT, stride, offset),
                        AttributeFormat::Unsigned => {
                            gl.vertex_attrib_pointer_i32(at, 4, glow::UNSIGNED_INT, stride, offset)
                        }
                    }
                }
                objects.context.check_own("setting the vertex attributes")?;
                gl.draw_arrays(glow::TRIANGLES, 0, *vertex_count as i32);
            }
            objects.context.check("glDrawArrays")
        }
        &Launch::Dispatch { groups: [x, y, z] } => {
            // SAFETY: the context is current. It has compiled a compute shader, so it has these functions.
            unsafe {
                gl.dispatch_compute(x, y, z);
                gl.memory_barrier(glow::ALL_BARRIER_BITS);
            }
            objects.context.check("glDispatchCompute")
        }
        Launch::MeshTasks { .. } | Launch::TraceRays => {
            Err(Failure::Unsupported("OpenGL ES lacks the stage".to_owned()))
        }
    }
}

/// GL's first row is where y is -1 in clip space, as is Vulkan's, so nothing is flipped.
pub fn read(objects: &Objects, size: Size) -> Result<Pixels> {
    let mut values = vec![[f32::NAN; 4]; size.area()];
    let to = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut values)));
    // SAFETY: the context is current, and `values` has room for every pixel.
    unsafe { objects.context.gl.read_pixels(0, 0, size.width as i32, size.height as i32, glow::RGBA, glow::FLOAT, to) };
    objects.context.check("glReadPixels").map(|()| Pixels { size, values })
}
