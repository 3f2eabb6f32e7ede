//! The C call that makes a video's image and fills it from its source.

use ash::vk;
use itertools::Itertools;

use chromacheck_core::request::{Codec, FrameSource, Tiling, Video};
use chromacheck_vulkan::{Bitstream, PLANE_WRITER, PLANE_WRITER_SOURCE};

use super::script::Script;
use super::syntax::{self, members};
use super::template::Part::{self, *};

/// `described` is the `struct Video`.
pub fn call(script: &mut Script, video: &Video, described: &str) -> String {
    let is_linear = video.setup.tiling == Tiling::Linear;
    let (parts, function, more): (&[Part], _, _) = match video.setup.source {
        FrameSource::Upload if is_linear => (&[], "load_linear_video", None),
        FrameSource::Upload | FrameSource::PaddedDmaBuf => (&[], "load_video", None),
        FrameSource::HostCopy => (&[OtherQueues], "copy_video_on_host", None),
        FrameSource::PlaneCopy => (&[], "copy_video_from_image", None),
        FrameSource::RegionCopy => (&[], "crop_video_from_image", None),
        FrameSource::CompatibleCopy => {
            (&[], "copy_video_from_integers", Some(video.setup.format.block_width().to_string()))
        }
        FrameSource::PlaneAlias => (&[Parts], "write_video_through_aliases", Some(plane_formats(video))),
        FrameSource::PlaneOffsets => (&[Parts], "load_video_at_offsets", None),
        FrameSource::Imported => (&[Imported], "import_video", None),
        FrameSource::ImportedHost if is_linear => (&[ExternalImages, OtherQueues], "import_video_from_host", None),
        FrameSource::ImportedHost => (&[], "copy_video_from_host_buffer", None),
        FrameSource::StorageWrite => {
            let shader = script.file_name("write-plane", "spv", PLANE_WRITER.to_vec());
            script.file_name("write_plane", "comp", PLANE_WRITER_SOURCE.into());
            (&[BufferDescriptors], "write_video_in_shader", Some(shader))
        }
        FrameSource::Decode => match Codec::of(video.setup.format) {
            Some(Codec::H265) => (&[Decode], "decode_h265", Some(stream(script, video, Codec::H265, "h265"))),
            _ => (&[Decode], "decode_h264", Some(stream(script, video, Codec::H264, "h264"))),
        },
    };
    parts.iter().for_each(|&part| script.uses(part));
    format!("{function}({})", [format!("(struct Video){described}")].into_iter().chain(more).join(", "))
}

fn plane_formats(Video { setup, .. }: &Video) -> String {
    let planes = setup.format.planes(setup.size);
    let mut formats = planes.iter().map(|plane| syntax::format(vk::Format::from_raw(plane.vk_view_format)));
    format!("(VkFormat[]){{{}}}", formats.join(", "))
}

/// The `struct Stream`. Every layer has the same parameter sets, and so its slice at the same place.
fn stream(script: &mut Script, Video { setup, layers }: &Video, codec: Codec, extension: &str) -> String {
    let streams = layers.iter().map(|planes| Bitstream::new(codec, setup.size, setup.padding, planes)).collect_vec();
    let slice_start = streams.first().map_or(0, |stream| stream.slice_start);
    let files = streams.into_iter().map(|stream| script.file_name("stream", extension, stream.bytes)).join(", ");
    let described = members([
        ("files", format!("(const char *[]){{{files}}}")),
        ("slice_start", slice_start.to_string()),
        ("crop_columns", setup.padding[0].to_string()),
        ("crop_rows", setup.padding[1].to_string()),
    ]);
    format!("(struct Stream){described}")
}
