//! The driver's identity and capabilities.

use std::collections::BTreeSet;

use anyhow::ensure;
use glow::HasContext;

use chromacheck_core::request::gles::{ANGLE_YUV, DMA_BUF_IMPORT};
use chromacheck_core::request::{Api, DeviceInfo, Limits};

use crate::context::Context;

const SOFTWARE: [&str; 3] = ["llvmpipe", "softpipe", "SwiftShader"];
/// OpenGL ES sets no least precision for a filter's weights, so this is the least that Vulkan allows.
const GPU_SUB_TEXEL_BITS: u32 = 4;

pub fn describe(context: &Context) -> anyhow::Result<DeviceInfo> {
    let gl = &context.gl;
    // SAFETY: the context is current.
    let [vendor, renderer, version] =
        [glow::VENDOR, glow::RENDERER, glow::VERSION].map(|name| unsafe { gl.get_parameter_string(name) });
    // SAFETY: likewise.
    let side = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as u32;
    let mut extensions: BTreeSet<String> = gl.supported_extensions().iter().cloned().collect();
    // Only the way by which frames will be given is listed.
    if context.is_angle {
        ensure!(extensions.contains(ANGLE_YUV), "{renderer} lacks {ANGLE_YUV}");
    } else {
        ensure!(context.egl_extensions().contains(DMA_BUF_IMPORT), "{renderer} ({version}) lacks {DMA_BUF_IMPORT}");
        extensions.insert(DMA_BUF_IMPORT.to_owned());
    }
    // As in `OpenGL ES 3.2 Mesa 26.2.6-1` and `OpenGL ES 3.2 NVIDIA 580.178.04`.
    let (maker, release) = match version.split(' ').collect::<Vec<_>>()[..] {
        [_, _, _, maker, release, ..] => (maker, release.split('-').next().unwrap_or(release)),
        _ => (vendor.as_str(), version.as_str()),
    };
    // As in `ANGLE (Mesa, Vulkan 1.4.354 (llvmpipe (LLVM 23.1.1 256 bits) (0x00000000)), llvmpipe-26.2.3)`.
    let under_angle =
        renderer.split_once(", Vulkan ").and_then(|(_, rest)| rest.split_once(" (")?.1.rsplit_once(" (0x"));
    let name = under_angle.map_or(format!("OpenGL ES on {renderer}"), |(device, _)| format!("ANGLE on {device}"));
    let software = SOFTWARE.iter().any(|name| renderer.contains(name));
    Ok(DeviceInfo {
        api: Api::Gles,
        name,
        software,
        driver_name: format!("{maker} OpenGL ES"),
        driver_version: release.to_owned(),
        api_version: format!("{}.{}", gl.version().major, gl.version().minor),
        driver_info: version,
        ycbcr_conversion: true,
        sub_texel_bits: if software { 8 } else { GPU_SUB_TEXEL_BITS },
        filters_rgba32f: extensions.contains("GL_OES_texture_float_linear"),
        extensions,
        limits: Limits { target_size: [side; 2], ..Limits::default() },
        ..DeviceInfo::default()
    })
}
