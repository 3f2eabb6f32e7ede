//! The structures of `VK_KHR_device_address_commands`. They are newer than ash, so no test compares them with it.

use super::*;

structure! { DeviceAddressRangeKHR { address: u64, size: u64, } }
structure! { BindIndexBuffer3InfoKHR {
    _s_type: i32,
    _p_next: Opaque,
    address_range: DeviceAddressRangeKHR,
    _address_flags: u32,
    index_type: i32,
} }
structure! { BindVertexBuffer3InfoKHR {
    _s_type: i32,
    _p_next: Opaque,
    set_stride: u32,
    address_range: DeviceAddressRangeKHR,
    stride: u64,
    _address_flags: u32,
} }
structure! { DeviceMemoryCopyKHR {
    _s_type: i32,
    _p_next: Opaque,
    _src_range: DeviceAddressRangeKHR,
    _src_flags: u32,
    dst_range: DeviceAddressRangeKHR,
    _dst_flags: u32,
} }
structure! { CopyDeviceMemoryInfoKHR {
    _s_type: i32, _p_next: Opaque, region_count: u32, p_regions: Ptr<DeviceMemoryCopyKHR>,
} }
structure! { DeviceMemoryImageCopyKHR {
    _s_type: i32,
    _p_next: Opaque,
    address_range: DeviceAddressRangeKHR,
    _address_flags: u32,
    _address_row_length: u32,
    _address_image_height: u32,
    image_subresource: ImageSubresourceLayers,
    image_layout: i32,
    image_offset: [i32; 3],
    image_extent: [u32; 3],
} }
structure! { CopyDeviceMemoryImageInfoKHR {
    _s_type: i32, _p_next: Opaque, image: Handle, region_count: u32, p_regions: Ptr<DeviceMemoryImageCopyKHR>,
} }

arrays! {
    CopyDeviceMemoryInfoKHR.regions = p_regions[region_count]: DeviceMemoryCopyKHR;
    CopyDeviceMemoryImageInfoKHR.regions = p_regions[region_count]: DeviceMemoryImageCopyKHR;
}
