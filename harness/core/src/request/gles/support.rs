//! What a test may ask that OpenGL ES cannot express. Which formats a driver imports is known only by trying.

use super::DMA_BUF_IMPORT;
use crate::model::SamplerMisuse;
use crate::request::{DeviceInfo, FrameSource, VideoSetup};

impl DeviceInfo {
    /// Why this OpenGL ES driver cannot be given the video as an external image.
    pub(in crate::request) fn lacks_external_image(&self, setup: &VideoSetup) -> Option<String> {
        let VideoSetup { format, sampler, source, .. } = *setup;
        let is_dma_buf = self.has(DMA_BUF_IMPORT);
        let lack = match () {
            () if !sampler.model.has_matrix() => format!("{} model", sampler.model),
            () if sampler.swap_chroma => "swizzle of an external image: name a format such as nv21".to_owned(),
            () if sampler.force_explicit || sampler.chroma_filter != sampler.filter => {
                "say in how chroma is reconstructed".to_owned()
            }
            () if sampler.misuse != SamplerMisuse::default() || setup.mistake.is_some() => {
                "conversion object to misuse".to_owned()
            }
            () if setup.arrayed => "array of layers in an external image".to_owned(),
            () if ![FrameSource::Upload, FrameSource::PaddedDmaBuf].contains(&source) => format!("source {source}"),
            () if is_dma_buf => return format.drm_fourcc().is_none().then(|| format!("{format} has no DRM FourCC")),
            () if source == FrameSource::PaddedDmaBuf || setup.disjoint => {
                return Some(format!("the device lacks {DMA_BUF_IMPORT}"));
            }
            () => return format.angle_format().is_none().then(|| "ANGLE takes only nv12 and yuv420p".to_owned()),
        };
        Some(format!("OpenGL ES has no {lack}"))
    }
}
