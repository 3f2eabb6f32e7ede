//! The reproducer of a test on OpenGL ES: one C file that does what that renderer does for these requests.

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use chromacheck_core::model::{Filter, Stage};
use chromacheck_core::request::gles::{DMA_BUF_IMPORT, GPU_ALIGNMENT, GlesProgram, Uniform};
use chromacheck_core::request::{
    AttributeFormat, DeviceInfo, Launch, RenderRequest, Resource, SENTINEL, TexelFormat, Texture, TextureShape, Video,
};

use super::script::Script;
use super::syntax::{self, list, members, string};
use super::template::{self, Part};
use super::{PermittedPixel, compare};

/// The reproducer's files by name. The requests share their program. `device` says how a frame is given to it.
pub fn files(
    requests: &[RenderRequest],
    permitted: &[Vec<PermittedPixel>],
    device: &DeviceInfo,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut script = Script::default();
    script.uses(Part::Pixels);
    program(&mut script, requests[0].program.gles.as_deref().context("the test has no source for OpenGL ES")?)?;
    let mut targets = Vec::new();
    for request in requests {
        script.paragraph(if targets.is_empty() { "Draw." } else { "Draw again, with the same program." });
        targets.push(draw(&mut script, request, device)?);
    }
    script.paragraph("Compare.");
    compare(&mut script, &targets, permitted);
    script.statement("return passed;");
    let fillings = [("$SENTINEL", SENTINEL.iter().join(", ")), ("$RUN", syntax::indent(script.body.trim()))];
    let source = template::source(&template::OF_GLES, &script.uses, &fillings);
    let texts = [("repro.c", &*source), ("Makefile", template::GLES_MAKEFILE)];
    Ok(texts.into_iter().map(|(name, text)| (name.to_owned(), text.into())).chain(script.files).collect())
}

fn program(script: &mut Script, given: &GlesProgram) -> Result<()> {
    script.paragraph("The program.");
    script.statement("GLuint program = glCreateProgram();");
    for (stage, text) in &given.shaders {
        let (kind, extension) = match stage {
            Stage::Vertex => ("GL_VERTEX_SHADER", "vert"),
            Stage::Fragment => ("GL_FRAGMENT_SHADER", "frag"),
            Stage::Compute => ("GL_COMPUTE_SHADER", "comp"),
            _ => bail!("no {stage} shader is run on OpenGL ES"),
        };
        let file = script.file_name(&stage.to_string(), extension, text.clone().into_bytes());
        script.statement(&format!("attach_shader(program, {kind}, {file});"));
    }
    for (name, location) in &given.attributes {
        script.statement(&format!("glBindAttribLocation(program, {location}, {});", string(name)));
    }
    script.statement("link_and_use(program);");
    given.uniforms.iter().for_each(|uniform| script.statement(&set(uniform)));
    Ok(())
}

fn set(Uniform { name, format, rows, columns, words }: &Uniform) -> String {
    let number = |&word: &u32| match (format, f32::from_bits(word)) {
        (AttributeFormat::Float, float) if float.is_nan() => "NAN".to_owned(),
        (AttributeFormat::Float, float) => format!("{float:?}").replace("inf", "INFINITY"),
        (AttributeFormat::Signed, _) => (word as i32).to_string(),
        (AttributeFormat::Unsigned, _) => word.to_string(),
    };
    let (suffix, kind) = match format {
        AttributeFormat::Float => ("f", "GLfloat"),
        AttributeFormat::Signed => ("i", "GLint"),
        AttributeFormat::Unsigned => ("ui", "GLuint"),
    };
    let (shape, transposes) = match columns {
        1 => (rows.to_string(), ""),
        _ if rows == columns => (format!("Matrix{rows}"), "GL_FALSE, "),
        _ => (format!("Matrix{columns}x{rows}"), "GL_FALSE, "),
    };
    let (name, numbers) = (string(name), words.iter().map(number).join(", "));
    format!("glUniform{shape}{suffix}v(glGetUniformLocation(program, {name}), 1, {transposes}({kind}[]){{{numbers}}});")
}

/// Gives the name of the target.
fn draw(script: &mut Script, request: &RenderRequest, device: &DeviceInfo) -> Result<String> {
    let size = request.target;
    let target =
        script.declare("struct Target", "target", &format!("draw_to_new_target({}, {})", size.width, size.height));
    for (unit, (name, resource)) in (1..).zip(request.named_resources()) {
        let name = string(name);
        if matches!(resource, Resource::Video(_) | Resource::Texture(_)) {
            script.statement(&format!("use_unit(program, {name}, {unit});"));
        }
        let statement = match resource {
            Resource::Video(video) => {
                format!("bind_external({}, {});", frame(script, video, device)?, filter(video.setup.sampler.filter))
            }
            Resource::Texture(texture) => self::texture(script, texture)?,
            Resource::Buffer(bytes) => {
                format!("load_block(program, {name}, {unit}, {});", script.file("block", "bin", bytes.to_vec()))
            }
            Resource::Target => format!("bind_as_image(program, {name}, &{target});"),
            _ => bail!("{name} cannot be bound on OpenGL ES"),
        };
        script.statement(&statement);
    }
    match &request.program.launch {
        Launch::Draw { attributes, vertices, vertex_count } => {
            let file = script.file("vertices", "bin", vertices.to_vec());
            script.statement(&format!("load_buffer(GL_ARRAY_BUFFER, {file});"));
            for (attribute, offset) in attributes.iter().zip((0..).step_by(16)) {
                let (function, kind) = match attribute.format {
                    AttributeFormat::Float => ("glVertexAttribPointer", "GL_FLOAT, GL_FALSE"),
                    AttributeFormat::Signed => ("glVertexAttribIPointer", "GL_INT"),
                    AttributeFormat::Unsigned => ("glVertexAttribIPointer", "GL_UNSIGNED_INT"),
                };
                let (at, stride) = (attribute.location, 16 * attributes.len());
                script.statement(&format!("glEnableVertexAttribArray({at});"));
                script.statement(&format!("{function}({at}, 4, {kind}, {stride}, (void *){offset});"));
            }
            script.statement(&format!("glDrawArrays(GL_TRIANGLES, 0, {vertex_count});"));
        }
        Launch::Dispatch { groups: [x, y, z] } => {
            script.statement(&format!("glDispatchCompute({x}, {y}, {z});"));
            script.statement("glMemoryBarrier(GL_ALL_BARRIER_BITS);");
        }
        Launch::MeshTasks { .. } | Launch::TraceRays => bail!("OpenGL ES lacks the stage"),
    }
    script.statement(&format!("read_back(&{target});"));
    Ok(target)
}

fn filter(filter: Filter) -> &'static str {
    if filter == Filter::Linear { "GL_LINEAR" } else { "GL_NEAREST" }
}

/// An expression for the frame's `EGLImage`.
fn frame(script: &mut Script, video: &Video, device: &DeviceInfo) -> Result<String> {
    let (format, width, height) = (video.setup.format, video.setup.size.width, video.setup.size.height);
    if !device.has(DMA_BUF_IMPORT) {
        let token = format.angle_format().with_context(|| format!("ANGLE takes no {format}"))?;
        let (file, filter) =
            (script.file_name("frame", "yuv", video.layers[0].to_vec()), filter(video.setup.sampler.filter));
        let name = format.vk_name().replace("VK_FORMAT", "GL");
        let format = script.share("GLenum", "format", format!("{token:#x} /* {name}_ANGLE */"));
        return Ok(format!("upload_frame_to_angle({format}, {width}, {height}, {filter}, {file})"));
    }
    let fourcc = format.drm_fourcc().with_context(|| format!("{format} has no DRM FourCC"))?;
    let laid = video.dma_bufs(if device.software { 1 } else { GPU_ALIGNMENT });
    let load = |bytes| {
        let file = script.file("frame", "bin", bytes);
        script.declare("int", "dma_buf", &format!("load_dma_buf({file})"))
    };
    let buffers = laid.buffers.into_iter().map(load).collect_vec();
    let whole = [
        format!("EGL_WIDTH, {width}, EGL_HEIGHT, {height}"),
        format!("EGL_LINUX_DRM_FOURCC_EXT, FOURCC(\"{fourcc}\")"),
    ];
    let planes = laid.planes.iter().enumerate().flat_map(|(index, plane)| {
        let values = [
            ("FD", buffers[plane.buffer].clone()),
            ("OFFSET", plane.offset.to_string()),
            ("PITCH", plane.pitch.to_string()),
        ];
        values.map(|(key, value)| format!("EGL_DMA_BUF_PLANE{index}_{key}_EXT, {value}"))
    });
    let hints = video.egl_hints().map(|[(key, _), (value, _)]| format!("{key}, {value}"));
    let attributes = list(whole.into_iter().chain(planes).chain(hints).chain(["EGL_NONE".to_owned()]));
    Ok(format!("import_frame({})", script.declare("EGLAttrib[]", "frame", &attributes)))
}

fn texture(script: &mut Script, texture: &Texture) -> Result<String> {
    let (format, kind) = match texture.format {
        TexelFormat::Rgba32Float => ("GL_RGBA32F", "GL_FLOAT"),
        TexelFormat::Rgba16Float => ("GL_RGBA16F", "GL_HALF_FLOAT"),
        TexelFormat::Rgba8Unorm => ("GL_RGBA8", "GL_UNSIGNED_BYTE"),
        TexelFormat::Other { .. } => bail!("on OpenGL ES a texture is one of floats"),
    };
    let target = match texture.shape {
        TextureShape::Flat => "GL_TEXTURE_2D",
        TextureShape::FlatArray => "GL_TEXTURE_2D_ARRAY",
        TextureShape::Volume => "GL_TEXTURE_3D",
        _ => bail!("on OpenGL ES a texture is a 2D or a 3D one"),
    };
    let names = [("target", target), ("format", format), ("type", kind), ("filter", filter(texture.filter))];
    let sides =
        [("width", texture.size.width), ("height", texture.size.height), ("depth", texture.layers.len() as u32)];
    let described = names
        .map(|(key, name)| (key, name.to_owned()))
        .into_iter()
        .chain(sides.map(|(key, side)| (key, side.to_string())));
    let described = script.share("struct Texture", "texture", members(described));
    let file = script.file("texels", "bin", texture.layers.iter().flat_map(|layer| layer.to_vec()).collect());
    Ok(format!("load_texture({described}, {file});"))
}
