//! What a bug report says of OpenGL ES, in place of what it says of Vulkan.

use chromacheck_case::{Content, Image};
use chromacheck_core::request::FrameSource;

const REGISTRY: &str = "https://registry.khronos.org";

pub const HOW_TO_RUN: &str = "It needs Linux, a C compiler and the headers of EGL and OpenGL ES. `GLES=FOLDER` takes \
    libEGL.so and libGLESv2.so from a folder, such as ANGLE's. It prints expected against actual, and fails unless every \
    pixel is right.";

/// What the driver must do, and the text that says so.
pub fn expected(has_picture: bool) -> Vec<String> {
    let link = |name: &str, folder: &str| format!("[{name}]({REGISTRY}/{folder}/{name}.txt)");
    let outcome = match has_picture {
        true => "Each pixel is within the shader's declared precision of `expected.png`.",
        false => "The program links and draws `expected.png`.",
    };
    vec![
        format!(
            "{outcome} That is computed by the standard matrix, range, siting and chroma filter that come nearest to \
             what this driver draws with a plain sample of the same format."
        ),
        format!(
            "{}: sampling an external texture that is stored as YUV gives RGB, with the matrix and the offsets of its \
             EGLImage, and an alpha of 1. {} gives the same sampler `texture`, `textureProj`, `textureSize` and \
             `texelFetch`. {} lets a driver ignore a hint, so none is held against it.",
            link("OES_EGL_image_external", "OpenGL/extensions/OES"),
            link("OES_EGL_image_external_essl3", "OpenGL/extensions/OES"),
            link("EGL_EXT_image_dma_buf_import", "EGL/extensions/EXT"),
        ),
    ]
}

/// An image, with its hints and its filter.
pub fn state(Image { frame, sampler }: &Image) -> String {
    let content = if matches!(frame.content, Content::File { .. }) { "a file".into() } else { frame.content_name() };
    let padded = if frame.source == FrameSource::PaddedDmaBuf { ", with offsets and padded rows" } else { "" };
    let disjoint = if frame.disjoint { ", in a dma-buf for each plane" } else { "" };
    let (fourcc, [x, y]) = (frame.format.drm_fourcc().unwrap_or_default(), sampler.siting);
    format!(
        "`{fourcc}` {} ({content}){padded}{disjoint}\n  - Hints: {}, {} range, chroma {x} along x and {y} along y\n  - Filter: {}",
        frame.size,
        sampler.model.title(),
        sampler.range,
        sampler.filter
    )
}
