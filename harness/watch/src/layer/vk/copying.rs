//! The structures of barriers, copies and blits.

use super::*;

pub const FAMILY_IGNORED: u32 = u32::MAX;
/// `VK_QUEUE_FAMILY_EXTERNAL` and `VK_QUEUE_FAMILY_FOREIGN_EXT`.
pub const OUTSIDE_FAMILIES: [u32; 2] = [u32::MAX - 1, u32::MAX - 2];

structures! {
    MemoryBarrier = 46 { src_access_mask: u32, dst_access_mask: u32, };
    ImageMemoryBarrier = 45 {
        src_access_mask: u32, dst_access_mask: u32, old_layout: i32, new_layout: i32, src_queue_family_index: u32,
        dst_queue_family_index: u32, image: Handle, subresource_range: ImageSubresourceRange,
    };
    ImageMemoryBarrier2 = 1_000_314_002 {
        src_stage_mask: u64, src_access_mask: u64, dst_stage_mask: u64, dst_access_mask: u64, old_layout: i32,
        new_layout: i32, src_queue_family_index: u32, dst_queue_family_index: u32, image: Handle,
        subresource_range: ImageSubresourceRange,
    };
    DependencyInfo = 1_000_314_003 {
        dependency_flags: u32, memory_barrier_count: u32, p_memory_barriers: Opaque, buffer_memory_barrier_count: u32,
        p_buffer_memory_barriers: Opaque, image_memory_barrier_count: u32,
        p_image_memory_barriers: Ptr<ImageMemoryBarrier2>,
    };
    HostImageLayoutTransitionInfoEXT = 1_000_270_006 {
        image: Handle, old_layout: i32, new_layout: i32, subresource_range: ImageSubresourceRange,
    };
    CopyMemoryToImageInfoEXT = 1_000_270_005 { flags: u32, dst_image: Handle, } "..";
    CopyImageToMemoryInfoEXT = 1_000_270_004 { flags: u32, src_image: Handle, } "..";

    ImageSubresourceLayers { aspect_mask: u32, mip_level: u32, base_array_layer: u32, layer_count: u32, };
    BufferImageCopy {
        buffer_offset: u64, buffer_row_length: u32, buffer_image_height: u32, image_subresource: ImageSubresourceLayers,
        image_offset: [i32; 3], image_extent: [u32; 3],
    };
    BufferImageCopy2 = 1_000_337_009 {
        buffer_offset: u64, buffer_row_length: u32, buffer_image_height: u32, image_subresource: ImageSubresourceLayers,
        image_offset: [i32; 3], image_extent: [u32; 3],
    };
    CopyBufferToImageInfo2 = 1_000_337_002 {
        src_buffer: Handle, dst_image: Handle, dst_image_layout: i32, region_count: u32, p_regions: Ptr<BufferImageCopy2>,
    };
    CopyImageToBufferInfo2 = 1_000_337_003 {
        src_image: Handle, src_image_layout: i32, dst_buffer: Handle, region_count: u32, p_regions: Ptr<BufferImageCopy2>,
    };
    // A resolve's structures are laid out as a copy's.
    ImageCopy {
        src_subresource: ImageSubresourceLayers, src_offset: [i32; 3], dst_subresource: ImageSubresourceLayers,
        dst_offset: [i32; 3], extent: [u32; 3],
    };
    ImageCopy2 = 1_000_337_007 {
        src_subresource: ImageSubresourceLayers, src_offset: [i32; 3], dst_subresource: ImageSubresourceLayers,
        dst_offset: [i32; 3], extent: [u32; 3],
    };
    CopyImageInfo2 = 1_000_337_001 {
        src_image: Handle, src_image_layout: i32, dst_image: Handle, dst_image_layout: i32, region_count: u32,
        p_regions: Ptr<ImageCopy2>,
    };
    ImageBlit {
        src_subresource: ImageSubresourceLayers, src_offsets: [[i32; 3]; 2], dst_subresource: ImageSubresourceLayers,
        dst_offsets: [[i32; 3]; 2],
    };
    ImageBlit2 = 1_000_337_008 {
        src_subresource: ImageSubresourceLayers, src_offsets: [[i32; 3]; 2], dst_subresource: ImageSubresourceLayers,
        dst_offsets: [[i32; 3]; 2],
    };
    BlitImageInfo2 = 1_000_337_004 {
        src_image: Handle, src_image_layout: i32, dst_image: Handle, dst_image_layout: i32, region_count: u32,
        p_regions: Ptr<ImageBlit2>,
    } "..";
}

arrays! {
    DependencyInfo.images = p_image_memory_barriers[image_memory_barrier_count]: ImageMemoryBarrier2;
    CopyBufferToImageInfo2.regions = p_regions[region_count]: BufferImageCopy2;
    CopyImageToBufferInfo2.regions = p_regions[region_count]: BufferImageCopy2;
    CopyImageInfo2.regions = p_regions[region_count]: ImageCopy2;
    BlitImageInfo2.regions = p_regions[region_count]: ImageBlit2;
}
