//! Images, swapchains and views.

use std::cell::{Cell, RefCell};

use super::driver::Driver;
use super::json::{Json, object};
use super::samplers::{Conversion, Samplers, components, describe_conversion};
use super::shapes::{Shape, planes_of, texel_bytes};
use super::table::{Shared, Table, identity};
use super::texels::TexelFormat;
use super::vk::format::*;
use super::vk::{self, Handle};

pub struct Image {
    pub handle: Handle,
    /// No other image of the device ever has it.
    pub serial: u64,
    pub size: [u32; 2],
    pub layers: u32,
    pub format: i32,
    pub tiling: i32,
    pub flags: u32,
    /// With what the layer has added, if it `is_widened`.
    pub usage: u32,
    pub is_widened: bool,
    /// Whether it has two dimensions and one sample.
    pub is_flat: bool,
    pub is_multisampled: bool,
    pub is_exclusive: bool,
    pub is_external: bool,
    /// Only a swapchain's has one.
    pub colour_space: Option<i32>,
    /// Not known of a disjoint image.
    pub place: Cell<Option<MemoryPlace>>,
}

#[derive(Clone, Copy)]
pub struct MemoryPlace {
    pub memory: Handle,
    pub offset: u64,
    pub is_host_visible: bool,
}

impl Image {
    pub fn is_seen_by_host(&self) -> bool {
        self.tiling == vk::tiling::LINEAR && self.place.get().is_some_and(|it| it.is_host_visible)
    }
}

/// One level of one layer of an image.
#[derive(Clone)]
pub struct Surface {
    pub image: Shared<Image>,
    pub level: u32,
    pub layer: u32,
}

pub type SurfaceKey = (u64, u32, u32);

impl Surface {
    pub fn key(&self) -> SurfaceKey {
        (self.image.serial, self.level, self.layer)
    }

    pub fn size(&self) -> [u32; 2] {
        self.image.size.map(|side| side.unbounded_shr(self.level).max(1))
    }

    pub fn range(&self, aspect_mask: u32) -> vk::ImageSubresourceRange {
        let (base_mip_level, base_array_layer) = (self.level, self.layer);
        vk::ImageSubresourceRange { aspect_mask, base_mip_level, level_count: 1, base_array_layer, layer_count: 1 }
    }
}

/// Whether an image of this format may hold a picture, and not only planes.
pub fn is_rgb(format: i32) -> bool {
    let is_ycbcr = || texel_bytes(format).is_some() || !planes_of(format, [2, 2]).is_empty();
    TexelFormat::of(format).map_or_else(|| !is_ycbcr(), |it| it.channels >= 3)
}

pub struct Swapchain {
    image: vk::ImageCreateInfo,
    colour_space: i32,
    pub is_widened: bool,
    images: RefCell<Vec<Handle>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It has a conversion, or a format that needs one.
    Video,
    Plane,
    /// An image of its own with one or two channels of codes, such as players keep a plane in.
    LoosePlane,
    Ordinary,
}

pub struct View {
    pub identity: u64,
    pub role: Role,
    /// `None` for an image that the layer never saw made.
    pub image: Option<Shared<Image>>,
    pub conversion: Option<Shared<Conversion>>,
    pub format: i32,
    pub plane: Option<usize>,
    pub components: [i32; 4],
    pub range: vk::ImageSubresourceRange,
}

#[derive(Default)]
pub struct Images {
    pub images: Table<Image>,
    pub views: Table<View>,
    swapchains: Table<Swapchain>,
    last_serial: u64,
    /// Whether any view so far has had a role other than `Ordinary`.
    pub may_have_video: bool,
    /// Whether `formatRgba10x6WithoutYCbCrSampler` is enabled.
    pub has_plain_rgba10x6: bool,
}

impl Images {
    /// Of the YCbCr extension's formats, those with one or two channels need none.
    pub fn needs_conversion(&self, format: i32) -> bool {
        match format {
            R10X6_UNORM_PACK16 | R10X6G10X6_UNORM_2PACK16 | R12X4_UNORM_PACK16 | R12X4G12X4_UNORM_2PACK16 => false,
            R10X6G10X6B10X6A10X6_UNORM_4PACK16 => !self.has_plain_rgba10x6,
            G8B8G8R8_422_UNORM..=G16_B16_R16_3PLANE_444_UNORM => true,
            _ => matches!(format, G8_B8R8_2PLANE_444_UNORM..=G16_B16R16_2PLANE_444_UNORM),
        }
    }

    pub fn swapchain_of(&self, info: &vk::ImageCreateInfo) -> Option<Shared<Swapchain>> {
        self.swapchains.get(info.p_next.find::<vk::ImageSwapchainCreateInfoKHR>()?.swapchain)
    }

    /// `info` is as the program gave it.
    pub fn create_image(&mut self, info: &vk::ImageCreateInfo, handle: Handle, is_widened: bool) {
        let colour_space = self.swapchain_of(info).map(|it| it.colour_space);
        self.add_image(info, handle, is_widened, colour_space);
    }

    fn add_image(&mut self, info: &vk::ImageCreateInfo, handle: Handle, is_widened: bool, colour_space: Option<i32>) {
        let &vk::ImageCreateInfo { format, tiling, flags, extent: [width, height, _], .. } = info;
        self.last_serial += 1;
        let image = Image {
            handle,
            serial: self.last_serial,
            size: [width, height],
            layers: info.array_layers,
            format,
            tiling,
            flags,
            usage: info.usage | if is_widened { vk::usage::TRANSFER_SRC } else { 0 },
            is_widened,
            is_flat: info.image_type == vk::image_type::TYPE_2D && info.samples == 1,
            is_multisampled: info.samples != 1,
            is_exclusive: info.sharing_mode == vk::sharing::EXCLUSIVE,
            is_external: info.is_external(),
            colour_space,
            place: Cell::new(None),
        };
        self.images.insert(handle, image);
    }

    pub fn bind(&self, image: Handle, place: MemoryPlace) {
        let image = self.images.get(image).filter(|it| it.flags & vk::image_flag::DISJOINT == 0 && place.memory != 0);
        image.inspect(|image| image.place.set(Some(place)));
    }

    pub fn create_swapchain(&mut self, info: &vk::SwapchainCreateInfoKHR, handle: Handle, is_widened: bool) {
        let (image, colour_space) = (info.image(), info.image_color_space);
        self.swapchains.insert(handle, Swapchain { image, colour_space, is_widened, images: RefCell::default() });
    }

    /// A program may ask for them again, or for only the first few.
    pub fn add_swapchain_images(&mut self, swapchain: Handle, handles: &[Handle]) {
        let Some(swapchain) = self.swapchains.get(swapchain) else { return };
        let mut known = swapchain.images.borrow_mut();
        for &handle in handles.iter().skip(known.len()) {
            self.add_image(&swapchain.image, handle, swapchain.is_widened, Some(swapchain.colour_space));
            known.push(handle);
        }
    }

    /// Gives its images, which end with it.
    pub fn destroy_swapchain(&mut self, handle: Handle) -> Vec<Handle> {
        let images = self.swapchains.get(handle).map(|swapchain| swapchain.images.take());
        self.swapchains.remove(handle);
        images.unwrap_or_default()
    }

    pub fn first_surface(&self, image: Handle) -> Option<Surface> {
        Some(Surface { image: self.images.get(image)?, level: 0, layer: 0 })
    }

    pub fn presented(&self, info: &vk::PresentInfoKHR) -> Vec<Surface> {
        let surface = |(&swapchain, &index): (&Handle, &u32)| {
            self.first_surface(*self.swapchains.get(swapchain)?.images.borrow().get(index as usize)?)
        };
        info.swapchains().iter().zip(info.indices()).filter_map(surface).collect()
    }

    pub fn create_view(&mut self, info: &vk::ImageViewCreateInfo, handle: Handle, samplers: &Samplers) {
        let (image, conversion) = (self.images.get(info.image), samplers.chained_conversion(info.p_next));
        let planes = [vk::aspect::PLANE_0, vk::aspect::PLANE_1, vk::aspect::PLANE_2];
        let plane = planes.iter().position(|aspect| *aspect == info.subresource_range.aspect_mask);
        let role = match info.format {
            _ if conversion.is_some() => Role::Video,
            _ if plane.is_some() => Role::Plane,
            format if self.needs_conversion(format) => Role::Video,
            format if Shape::of(format, [0; 2]).is_some() => Role::LoosePlane,
            _ => Role::Ordinary,
        };
        self.may_have_video |= role != Role::Ordinary;
        let (format, components) = (info.format, components(info.components));
        let of_image = image.as_ref().map(|image| (image.format, image.tiling, image.flags));
        let identity = identity((format, plane, components, of_image, conversion.as_ref().map(|it| it.identity)));
        let range = info.subresource_range;
        self.views.insert(handle, View { identity, role, image, conversion, format, plane, components, range });
    }
}

impl View {
    pub fn size(&self) -> Option<[u32; 2]> {
        self.image.as_ref().map(|image| image.size)
    }

    /// The first that it shows. `None` once the image is gone.
    pub fn surface(&self) -> Option<Surface> {
        let image = self.image.clone().filter(|image| !image.is_destroyed())?;
        Some(Surface { image, level: self.range.base_mip_level, layer: self.range.base_array_layer })
    }

    pub fn has_several_layers(&self) -> bool {
        let rest = self.image.as_ref().map_or(1, |image| image.layers.saturating_sub(self.range.base_array_layer));
        self.range.layer_count.min(rest) > 1
    }

    /// Whether a video can be in it, other than by a copy.
    pub fn may_carry_video(&self) -> bool {
        let is_drawn_to = |image: &Shared<Image>| image.usage & (vk::usage::COLOR_ATTACHMENT | vk::usage::STORAGE) != 0;
        self.role != Role::Ordinary || self.image.as_ref().is_some_and(is_drawn_to)
    }
}

pub fn describe_view(view: &Shared<View>, driver: &Driver) -> Json {
    let image = view.image.as_ref().map(|image| {
        object! { name: image.name, format: image.format, size: image.size, tiling: image.tiling, flags: image.flags }
    });
    object! {
        name: view.name,
        role: match view.role {
            Role::Video => "video",
            Role::Plane => "plane",
            Role::LoosePlane => "loose_plane",
            Role::Ordinary => "ordinary",
        },
        format: view.format,
        plane: view.plane,
        components: view.components,
        image: image,
        conversion: describe_conversion(&view.conversion, driver),
    }
}

#[test]
fn the_formats_that_need_a_conversion_are_those_of_the_specification() {
    for format in (0..200).chain(1_000_156_000..1_000_156_040).chain(1_000_330_000..1_000_330_010) {
        let name = format!("{:?}", ash::vk::Format::from_raw(format));
        let is_listed = ["PLANE", "_422_", "A10X6", "A12X4"].iter().any(|part| name.contains(part));
        assert_eq!(Images::default().needs_conversion(format), is_listed, "{name}");
        let waived = Images { has_plain_rgba10x6: true, ..Images::default() };
        assert_eq!(waived.needs_conversion(format), is_listed && !name.contains("A10X6"), "{name}");
    }
}
