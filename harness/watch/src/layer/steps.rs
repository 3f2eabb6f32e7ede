//! What the commands of a command buffer do to images, apart from draws.

use super::area::Area;
use super::images::{Image, Images, Surface, View};
use super::table::Shared;
use super::vk::{self, Handle};

/// A surface as a command names it.
#[derive(Clone)]
pub struct Operand {
    pub surface: Surface,
    pub aspect: u32,
    /// `None` within a render pass, whose end gives it.
    pub layout: Option<i32>,
    /// That of the view, or else of the image.
    pub format: i32,
}

impl Operand {
    pub fn of_view(view: &View, layout: Option<i32>) -> Option<Self> {
        Some(Self { surface: view.surface()?, aspect: view.range.aspect_mask, layout, format: view.format })
    }

    pub fn of_copy(images: &Images, image: Handle, layout: i32, part: vk::ImageSubresourceLayers) -> Option<Self> {
        let image = images.images.get(image)?;
        let (format, surface) = (image.format, Surface { image, level: part.mip_level, layer: part.base_array_layer });
        Some(Self { surface, aspect: part.aspect_mask, layout: Some(layout), format })
    }
}

#[derive(Clone)]
pub struct Barrier {
    pub image: Shared<Image>,
    pub range: vk::ImageSubresourceRange,
    /// Each from and to.
    pub layouts: [i32; 2],
    pub families: [u32; 2],
}

impl Barrier {
    /// Whether it hands the image from a queue of this family to another owner.
    pub fn is_release(&self, family: u32) -> bool {
        let [from, to] = self.families;
        let is_within_device = self.image.is_exclusive && from == family && to != vk::FAMILY_IGNORED;
        from != to && (vk::OUTSIDE_FAMILIES.contains(&to) || is_within_device)
    }

    /// As one that waits for everything before it, and that everything after it waits for.
    pub fn to_vulkan(&self) -> vk::ImageMemoryBarrier {
        vk::ImageMemoryBarrier {
            src_access_mask: vk::access::MEMORY_WRITE,
            dst_access_mask: vk::access::MEMORY_READ | vk::access::MEMORY_WRITE,
            old_layout: self.layouts[0],
            new_layout: self.layouts[1],
            src_queue_family_index: self.families[0],
            dst_queue_family_index: self.families[1],
            image: self.image.handle,
            subresource_range: self.range,
            ..vk::blank(std::ptr::null())
        }
    }
}

/// Either form of an image's barrier.
pub trait ImageBarrier: Copy {
    fn read(&self, images: &Images) -> Option<Barrier>;
    fn has_chain(&self) -> bool;
}

macro_rules! image_barriers {
    ($($name:ident),*) => {$(
        impl ImageBarrier for vk::$name {
            fn read(&self, images: &Images) -> Option<Barrier> {
                Some(Barrier {
                    image: images.images.get(self.image)?,
                    range: self.subresource_range,
                    layouts: [self.old_layout, self.new_layout],
                    families: [self.src_queue_family_index, self.dst_queue_family_index],
                })
            }

            fn has_chain(&self) -> bool {
                self.p_next.get().is_some()
            }
        }
    )*};
}

image_barriers!(ImageMemoryBarrier, ImageMemoryBarrier2);

#[derive(Clone)]
pub enum Step {
    /// The command buffer's next draw or dispatch.
    Draw,
    /// The colour attachments of the draws that follow, and the render area.
    Targets(Vec<Operand>, Area),
    /// A copy, a blit or a resolve, into this area.
    Transfer {
        from: Operand,
        to: Operand,
        area: Area,
    },
    /// An upload, a clear or a discard.
    Overwrite(Operand, Area),
    /// `vkCmdClearAttachments`, of the target with this index.
    ClearTarget(usize, Area),
    /// A copy to a buffer.
    ReadBack(Operand),
    /// The end of a render pass leaves an attachment in this layout.
    Leave(Operand),
    Barrier(Barrier),
    /// Whether rendering is suspended from here on. Nothing may be put between that and its resumption.
    Suspend(bool),
}

/// A region of a copy or a blit between images: its two subresources, and where it writes.
pub type Region = (vk::ImageSubresourceLayers, vk::ImageSubresourceLayers, Area);

/// A region of a copy between an image and a buffer.
pub type BufferRegion = (vk::ImageSubresourceLayers, Area);

macro_rules! regions {
    ($($region:ident from $($name:ident)|*: $read:expr;)*) => {$($(
        impl From<&vk::$name> for $region {
            fn from(region: &vk::$name) -> Self {
                let read: fn(&vk::$name) -> Self = $read;
                read(region)
            }
        }
    )*)*};
}

regions! {
    Region from ImageCopy | ImageCopy2:
        |it| (it.src_subresource, it.dst_subresource, Area::of_box(it.dst_offset, it.extent));
    Region from ImageBlit | ImageBlit2: |it| {
        let [one, other] = it.dst_offsets.map(|[x, y, _]| [x, y]);
        (it.src_subresource, it.dst_subresource, Area::between(one, other))
    };
    BufferRegion from BufferImageCopy | BufferImageCopy2 | DeviceMemoryImageCopyKHR:
        |it| (it.image_subresource, Area::of_box(it.image_offset, it.image_extent));
}

/// An image and its layout.
pub type Named = (Handle, i32);

pub fn transfers<'a, R>(images: &Images, from: Named, to: Named, regions: &'a [R]) -> Vec<Step>
where
    &'a R: Into<Region>,
{
    let step = |(source, target, area)| {
        let [from, to] = [(from, source), (to, target)].map(|(it, part)| Operand::of_copy(images, it.0, it.1, part));
        Some(Step::Transfer { from: from?, to: to?, area })
    };
    regions.iter().map(Into::into).filter_map(step).collect()
}

pub fn uploads<'a, R>(images: &Images, (image, layout): Named, regions: &'a [R]) -> Vec<Step>
where
    &'a R: Into<BufferRegion>,
{
    let step = |(part, area)| Some(Step::Overwrite(Operand::of_copy(images, image, layout, part)?, area));
    regions.iter().map(Into::into).filter_map(step).collect()
}

pub fn read_backs<'a, R>(images: &Images, (image, layout): Named, regions: &'a [R]) -> Vec<Step>
where
    &'a R: Into<BufferRegion>,
{
    let operands = regions.iter().map(Into::into).filter_map(|(part, _)| Operand::of_copy(images, image, layout, part));
    operands.map(Step::ReadBack).collect()
}

/// A clear loses what the image held, as a barrier from no layout does.
pub fn clears(images: &Images, (image, layout): Named, ranges: &[vk::ImageSubresourceRange]) -> Vec<Step> {
    let (layouts, families) = ([vk::layout::UNDEFINED, layout], [vk::FAMILY_IGNORED; 2]);
    let barrier = |&range| Some(Barrier { image: images.images.get(image)?, range, layouts, families });
    ranges.iter().filter_map(barrier).map(Step::Barrier).collect()
}
