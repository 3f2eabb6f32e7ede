//! The ways by which a frame gets into its image, and by which shaders become something to bind.

use crate::frame::{Format, Packing};
use crate::model::Size;
use crate::model::words::words;

words! {
    /// How a frame gets into its image.
    #[derive(Default)]
    pub enum FrameSource as "source" {
        /// Copied from a buffer, or with linear tiling written through mapped memory.
        #[default]
        Upload = "upload",
        /// The image is the output of Vulkan Video.
        Decode = "decode" | "decoded",
        HostCopy = "host-copy" | "host-image-copy",
        /// Another logical device fills the image, and exports its memory.
        Imported = "imported" | "import" | "imported-fd",
        /// The application's own memory is the image if that is linear, and else the buffer that it is copied from.
        ImportedHost = "imported-host" | "host-pointer",
        /// Copied from another image, plane by plane.
        PlaneCopy = "plane-copy",
        /// A compute shader writes to a view of each plane.
        StorageWrite = "storage-write",
        /// Cropped from a larger image, in several regions.
        RegionCopy = "region-copy",
        /// Each plane is copied from an ordinary image of a size-compatible format.
        CompatibleCopy = "compatible-copy",
        /// Each plane is written through a single-plane image that aliases its memory.
        PlaneAlias = "plane-alias",
        /// Uploaded to disjoint planes that are bound at offsets in one allocation.
        PlaneOffsets = "plane-offsets",
        /// For OpenGL ES: dma-bufs whose planes have offsets and padded rows.
        PaddedDmaBuf = "padded-dma-buf",
    }
    refusing [("dma-buf", OUT_OF_SCOPE), ("android-hardware-buffer", OUT_OF_SCOPE)]
}

impl FrameSource {
    pub fn needs_disjoint_planes(self) -> bool {
        matches!(self, Self::PlaneAlias | Self::PlaneOffsets)
    }
}

const OUT_OF_SCOPE: &str = "on Vulkan, chromacheck imports neither dma-bufs nor Android's buffers. `imported` takes an opaque \
    file descriptor, and `imported-host` a host pointer. On OpenGL ES, `upload` and `padded-dma-buf` are dma-bufs";

words! {
    /// How shaders become something to bind.
    #[derive(Default)]
    pub enum PipelinePath as "pipeline" {
        #[default]
        Whole = "whole" | "monolithic",
        /// Four graphics pipeline libraries, linked fast.
        Library = "pipeline-library" | "pipeline-library-fast" | "gpl",
        OptimisedLibrary = "pipeline-library-optimised" | "pipeline-library-optimized",
        /// Linked fast, from libraries whose layouts hold only the sets that their own stages declare.
        IndependentLibrary = "pipeline-library-independent",
        ShaderObject = "shader-object",
        /// From a saved pipeline cache that holds the same shaders under other conversions.
        Cached = "cached" | "pipeline-cache",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    H264,
    H265,
}

impl Codec {
    /// The side of a macroblock, and of the coding tree blocks that are written.
    pub const BLOCK: u32 = 16;

    /// The codec whose pictures have this format: H.264 for NV12, and H.265 for P010.
    pub fn of(format: Format) -> Option<Self> {
        match (format.packing(), format.halved(), format.bits()) {
            (Packing::TwoPlanes, [true, true], 8) => Some(Self::H264),
            (Packing::TwoPlanes, [true, true], 10) => Some(Self::H265),
            _ => None,
        }
    }

    /// The size in whole blocks.
    pub fn coded_size(size: Size) -> Size {
        Size::new(size.width.next_multiple_of(Self::BLOCK), size.height.next_multiple_of(Self::BLOCK))
    }

    /// The largest area at which a PCM picture, whatever its samples, has the minimum compression of its level.
    pub fn most_pcm_pixels(self) -> usize {
        match self {
            Self::H264 => 512 * 384,
            Self::H265 => 384 * 192,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::H264 => "VK_KHR_video_decode_h264",
            Self::H265 => "VK_KHR_video_decode_h265",
        }
    }
}
