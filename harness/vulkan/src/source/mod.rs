//! Making a YCbCr image and filling it, along each path that a frame can take.

mod bindings;
mod copies;
mod decode;
mod import;
mod parameters;
mod regions;
mod session;
mod storage;
mod video;

use chromacheck_core::request::FrameSource;

use super::commands::Commands;
use super::failure::Result;
use super::image::Image;

pub use import::Exporter;
pub use storage::{PLANE_WRITER, PLANE_WRITER_SOURCE};
pub use video::VideoImage;

/// The image is ready for shaders once `commands` get that far, and must outlive their submission.
pub fn create(video: &VideoImage, commands: &mut Commands, exporter: &mut Exporter) -> Result<Image> {
    match video.setup.source {
        FrameSource::Upload => copies::upload(video, commands),
        FrameSource::HostCopy => copies::by_host(video, commands),
        FrameSource::PlaneCopy => copies::from_image(video, commands),
        FrameSource::RegionCopy => regions::cropped(video, commands),
        FrameSource::CompatibleCopy => regions::from_compatible(video, commands),
        FrameSource::PlaneAlias => bindings::through_aliases(video, commands),
        FrameSource::PlaneOffsets => bindings::at_offsets(video, commands),
        FrameSource::StorageWrite => storage::write(video, commands),
        FrameSource::Imported => exporter.import(video, commands),
        FrameSource::ImportedHost => import::from_host(video, commands),
        FrameSource::Decode => decode::decode(video, commands),
        FrameSource::PaddedDmaBuf => unreachable!("no Vulkan device has what it requires"),
    }
}
