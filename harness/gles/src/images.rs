//! Frames and textures, each bound to the active texture unit.

use std::ptr::null_mut;

use glow::{HasContext, PixelUnpackData};
use khronos_egl as egl;

use chromacheck_core::model::Filter;
use chromacheck_core::request::gles::GPU_ALIGNMENT;
use chromacheck_core::request::{DeviceInfo, TexelFormat, Texture, TextureShape, Video};

use crate::context::Context;
use crate::dma_buf;
use crate::failure::{Failure, Result};
use crate::objects::Objects;

const TEXTURE_EXTERNAL: u32 = 0x8d65;
const LINUX_DMA_BUF: egl::Enum = 0x3270;
const DRM_FOURCC: egl::Attrib = 0x3271;
/// Each plane has three attributes from here on: its descriptor, its offset and its pitch.
const PLANE_0_FD: egl::Attrib = 0x3272;

/// Binds the frame as an external texture.
pub fn video(objects: &mut Objects, video: &Video, device: &DeviceInfo) -> Result<()> {
    let image = match objects.context.is_angle {
        true => angle_texture(objects, video).and_then(|texture| image_of(objects.context, texture))?,
        false => import(objects.context, video, if device.software { 1 } else { GPU_ALIGNMENT })?,
    };
    // The extension leaves it to the driver which formats an external texture takes.
    external(objects, image, video.setup.sampler.filter).map_err(|failure| match failure {
        Failure::Refused(why) => Failure::Unsupported(format!("the driver samples no {} ({why})", video.setup.format)),
        other => other,
    })
}

/// Binds an RGBA texture as an external one, so that the same shader can read it.
pub fn external_texture(objects: &mut Objects, given: &Texture) -> Result<()> {
    let image = texture(objects, given).and_then(|texture| image_of(objects.context, texture))?;
    external(objects, image, given.filter)
}

pub fn texture(objects: &mut Objects, given: &Texture) -> Result<glow::Texture> {
    let unsupported = || Failure::Unsupported("on OpenGL ES a texture is a 2D or 3D one of floats".to_owned());
    let (format, kind) = match given.format {
        TexelFormat::Rgba32Float => (glow::RGBA32F, glow::FLOAT),
        TexelFormat::Rgba16Float => (glow::RGBA16F, glow::HALF_FLOAT),
        TexelFormat::Rgba8Unorm => (glow::RGBA8, glow::UNSIGNED_BYTE),
        TexelFormat::Other { .. } => return Err(unsupported()),
    };
    let target = match given.shape {
        TextureShape::Flat => glow::TEXTURE_2D,
        TextureShape::FlatArray => glow::TEXTURE_2D_ARRAY,
        TextureShape::Volume => glow::TEXTURE_3D,
        _ => return Err(unsupported()),
    };
    let texture = objects.texture(target, filter(given.filter))?;
    let (gl, width, height) = (&objects.context.gl, given.size.width as i32, given.size.height as i32);
    let bytes: Vec<u8> = given.layers.iter().flat_map(|layer| layer.iter().copied()).collect();
    assert_eq!(bytes.len(), given.size.area() * given.layers.len() * given.format.bytes());
    let (texels, depth) = (PixelUnpackData::Slice(Some(&bytes)), given.layers.len() as i32);
    // SAFETY: the context is current, and `bytes` holds every texel.
    unsafe {
        if target == glow::TEXTURE_2D {
            gl.tex_storage_2d(target, 1, format, width, height);
            gl.tex_sub_image_2d(target, 0, 0, 0, width, height, glow::RGBA, kind, texels);
        } else {
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE as i32);
            gl.tex_image_3d(target, 0, format as i32, width, height, depth, 0, glow::RGBA, kind, texels);
        }
    }
    objects.context.check_own("uploading a texture").map(|()| texture)
}

fn filter(filter: Filter) -> u32 {
    if filter == Filter::Linear { glow::LINEAR } else { glow::NEAREST }
}

fn external(objects: &mut Objects, image: egl::Image, how: Filter) -> Result<()> {
    objects.images.push(image);
    objects.texture(TEXTURE_EXTERNAL, filter(how))?;
    // SAFETY: the context is current, and the image is one of its display's.
    unsafe { (objects.context.target_texture)(TEXTURE_EXTERNAL, image.as_ptr()) };
    objects.context.check("glEGLImageTargetTexture2DOES")
}

fn image_of(context: &Context, texture: glow::Texture) -> Result<egl::Image> {
    // SAFETY: for this target, the buffer is a texture's name.
    let name = unsafe { egl::ClientBuffer::from_ptr(texture.0.get() as usize as *mut _) };
    let preserved = [egl::IMAGE_PRESERVED as egl::Attrib, 1, egl::ATTRIB_NONE];
    let image = context.egl.create_image(context.display, context.handle, egl::GL_TEXTURE_2D as u32, name, &preserved);
    image.map_err(|error| Failure::Unsupported(format!("the driver makes no EGLImage of a texture ({error:?})")))
}

fn angle_texture(objects: &mut Objects, video: &Video) -> Result<glow::Texture> {
    let (size, format) = (video.setup.size, video.setup.format);
    let unsupported = || Failure::Unsupported(format!("ANGLE takes no {format} as a texture"));
    let token = format.angle_format().ok_or_else(unsupported)?;
    let texture = objects.texture(glow::TEXTURE_2D, filter(video.setup.sampler.filter))?;
    let (gl, width, height) = (&objects.context.gl, size.width as i32, size.height as i32);
    assert_eq!(video.layers[0].len(), size.area() * 3 / 2);
    let planes = PixelUnpackData::Slice(Some(&video.layers[0]));
    // SAFETY: the context is current, and the layer holds the tight planes of a 4:2:0 frame.
    unsafe {
        gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        gl.tex_storage_2d(glow::TEXTURE_2D, 1, token, width, height);
        gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, token, glow::UNSIGNED_BYTE, planes);
    }
    objects.context.check("uploading the frame").map(|()| texture)
}

fn import(context: &Context, video: &Video, alignment: usize) -> Result<egl::Image> {
    let (size, format) = (video.setup.size, video.setup.format);
    let fourcc = format.drm_fourcc().ok_or_else(|| Failure::Unsupported(format!("{format} has no DRM FourCC")))?;
    let laid = video.dma_bufs(alignment);
    let files: std::io::Result<Vec<_>> = laid.buffers.iter().map(|bytes| dma_buf::holding(bytes)).collect();
    let files = files.map_err(|error| Failure::Error(format!("cannot make a dma-buf: {error}")))?;
    let code = fourcc.bytes().rfold(0, |code, letter| code << 8 | usize::from(letter));
    let mut attributes =
        vec![egl::WIDTH as usize, size.width as usize, egl::HEIGHT as usize, size.height as usize, DRM_FOURCC, code];
    for (plane, first) in laid.planes.iter().zip((PLANE_0_FD..).step_by(3)) {
        let descriptor = dma_buf::descriptor(&files[plane.buffer]);
        attributes.extend([first, descriptor, first + 1, plane.offset, first + 2, plane.pitch]);
    }
    attributes.extend(video.egl_hints().as_flattened().iter().map(|(_, number)| number).chain([&egl::ATTRIB_NONE]));
    // SAFETY: this target takes no context and no buffer.
    let (none, no_buffer) = unsafe { (egl::Context::from_ptr(null_mut()), egl::ClientBuffer::from_ptr(null_mut())) };
    // The extension lets a driver refuse a format, a pitch or an offset.
    let image = context.egl.create_image(context.display, none, LINUX_DMA_BUF, no_buffer, &attributes);
    image.map_err(|error| Failure::Unsupported(format!("the driver does not import this {fourcc} frame ({error:?})")))
}
