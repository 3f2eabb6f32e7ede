//! Why a recording may hold no use of a video.

use super::recording::{Milestone, Recording};

/// The likely reasons why a recording holds no use.
pub fn why_nothing(recording: &Recording) -> &'static str {
    match recording.milestones.last() {
        _ if recording.devices == 0 => {
            "The layer met no Vulkan device. The program may
  - draw with OpenGL or another API: look for an option such as --gpu-api=vulkan or SDL_RENDER_DRIVER=vulkan
  - have ended early, or found no driver: VK_LOADER_DEBUG=error,layer says what the loader dropped
  - be started by a launcher or in a sandbox that drops its environment: see --print-env
  - run as administrator on Windows, where the loader ignores VK_ADD_LAYER_PATH
  - be built for another processor, such as 32-bit x86, or use a Vulkan loader too old for VK_ADD_LAYER_PATH"
        }
        None => {
            "The program made a Vulkan device, but no YCbCr image and no conversion. It may
  - convert the video on the CPU or with another API, and give Vulkan RGB
  - keep it in a way that is not recognised: as luma alone, as 4:1:0, or with its planes in one ordinary image
  - hand the video to the display or the compositor
  - not have played any video yet"
        }
        Some(Milestone::Image | Milestone::Conversion) => {
            "The program made a YCbCr image or a conversion, but submitted no draw with one bound. It may
  - only decode or copy such images, and sample a copy
  - only write the planes, or read them through a buffer
  - have ended or crashed before its first frame"
        }
        Some(Milestone::Bound) => {
            "A video was bound at a draw, but not on a binding that its shaders sample. The program may
  - have other sets and bindings in its shaders than in its layout
  - only write the planes, or read them through a buffer"
        }
    }
}
