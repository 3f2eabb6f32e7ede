//! Lets images be copied from, where that is allowed and the program cannot tell.

use super::driver::Driver;
use super::images::Images;
use super::shapes::{planes_of, texel_bytes};
use super::vk::image_flag::{CUBE_COMPATIBLE, DISJOINT, EXTENDED_USAGE, MUTABLE_FORMAT};
use super::vk::usage::*;
use super::vk::{self, Ptr, Tagged};

/// An image with any other usage or flag is left as it is: a transient, protected or sparse one, one of a video
/// decoder, or one whose layout in memory must match another's.
const PLAIN_USAGE: u32 = TRANSFER_DST | SAMPLED | STORAGE | COLOR_ATTACHMENT | INPUT_ATTACHMENT;
const PLAIN_FLAGS: u32 = MUTABLE_FORMAT | CUBE_COMPATIBLE | EXTENDED_USAGE | DISJOINT;

/// The same image with `TRANSFER_SRC`, if it lacks that and may have it.
pub fn copyable_image(info: &vk::ImageCreateInfo, images: &Images, driver: &Driver) -> Option<vk::ImageCreateInfo> {
    let widened = vk::ImageCreateInfo { usage: info.usage | TRANSFER_SRC, ..*info };
    if !driver.abilities.takes_pictures || widened.usage == info.usage {
        return None;
    }
    // An image that stands for a swapchain's must have that one's usage.
    if let Some(swapchain) = images.swapchain_of(info) {
        return swapchain.is_widened.then_some(widened);
    }
    let is_plain_link = |tag| match tag {
        vk::ExternalMemoryImageCreateInfo::S_TYPE => !info.is_external(),
        _ => tag == vk::ImageFormatListCreateInfo::S_TYPE,
    };
    let is_known = texel_bytes(info.format).is_some() || !planes_of(info.format, [2, 2]).is_empty();
    let is_plain =
        info.usage & !PLAIN_USAGE == 0 && info.flags & !PLAIN_FLAGS == 0 && info.p_next.tags().all(is_plain_link);
    let is_flat = info.image_type == vk::image_type::TYPE_2D && info.samples == 1;
    (is_known && is_plain && is_flat && driver.can_copy_from(&widened)).then_some(widened)
}

pub fn copyable_swapchain(info: &vk::SwapchainCreateInfoKHR, driver: &Driver) -> Option<vk::SwapchainCreateInfoKHR> {
    use vk::present_mode::{SHARED_CONTINUOUS_REFRESH, SHARED_DEMAND_REFRESH};
    let widened = vk::SwapchainCreateInfoKHR { image_usage: info.image_usage | TRANSFER_SRC, ..*info };
    let is_plain = info.image_usage & !PLAIN_USAGE == 0
        && info.flags & vk::swapchain_flag::PROTECTED == 0
        && !matches!(info.present_mode, SHARED_DEMAND_REFRESH | SHARED_CONTINUOUS_REFRESH);
    let is_allowed =
        || driver.surface_usage(info.surface) & TRANSFER_SRC != 0 && driver.can_copy_from(&widened.image());
    (driver.abilities.takes_pictures && is_plain && is_allowed()).then_some(widened)
}

/// A view of a widened image keeps the usage that the program gave, which an imageless framebuffer has to name exactly.
pub fn narrowed_view(
    info: &vk::ImageViewCreateInfo,
    images: &Images,
    driver: &Driver,
) -> Option<(vk::ImageViewCreateInfo, Box<vk::ImageViewUsageCreateInfo>)> {
    let image = images.images.get(info.image).filter(|it| it.is_widened && driver.abilities.has_view_usage)?;
    let usage = image.usage & !TRANSFER_SRC;
    if usage == TRANSFER_DST || info.p_next.find::<vk::ImageViewUsageCreateInfo>().is_some() {
        return None;
    }
    let link = Box::new(vk::ImageViewUsageCreateInfo { usage, ..vk::blank(info.p_next.raw().cast()) });
    // SAFETY: the box is returned with it.
    Some((vk::ImageViewCreateInfo { p_next: unsafe { Ptr::new(&raw const *link) }, ..*info }, link))
}
