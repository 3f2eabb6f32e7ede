//! The float image that a request renders to, and its readback.

use std::rc::Rc;

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout, ImageUsageFlags as Usage};

use chromacheck_core::model::Size;
use chromacheck_core::request::{Launch, PipelinePath, SENTINEL};

use super::arena::Span;
use super::cache::{Cache, Keep, Weigh};
use super::commands::{Commands, SHADERS, TRANSFER_READ, TRANSFER_WRITE};
use super::failure::Result;
use super::gpu::Gpu;
use super::image::{Image, View, ViewParameters, all_layers, extent, image_info, region};
use super::owned::Owned;

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const CLEAR: vk::ClearColorValue = vk::ClearColorValue { float32: SENTINEL };

/// How the shaders write to the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Route {
    Attachment,
    /// A storage image, written from a render pass that has no attachments.
    StorageInPass,
    Storage,
}

impl Route {
    pub fn of(launch: &Launch) -> Self {
        match launch {
            Launch::Draw { .. } => Self::Attachment,
            Launch::MeshTasks { .. } => Self::StorageInPass,
            Launch::Dispatch { .. } | Launch::TraceRays => Self::Storage,
        }
    }
}

pub struct Targets {
    gpu: Rc<Gpu>,
    targets: Cache<(Size, Route), Target>,
    with_attachment: Owned<vk::RenderPass>,
    without_attachment: Owned<vk::RenderPass>,
}

impl Targets {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let (with_attachment, without_attachment) = (render_pass(gpu, 1)?, render_pass(gpu, 0)?);
        Ok(Self { gpu: gpu.clone(), targets: Cache::new(64), with_attachment, without_attachment })
    }

    /// Requests share a target: each clears it, renders, and copies it out before the next begins.
    pub fn get(&mut self, size: Size, route: Route) -> Result<Rc<Target>> {
        let pass = match route {
            Route::Attachment => self.with_attachment.raw(),
            Route::StorageInPass => self.without_attachment.raw(),
            Route::Storage => vk::RenderPass::null(),
        };
        self.targets.get_or_make((size, route), |_| Target::new(&self.gpu, size, route, pass))
    }

    pub fn trim(&mut self, keep: Keep) {
        self.targets.trim(keep);
    }
}

/// Barriers around the pass make every change of layout, so it needs no dependencies.
fn render_pass(gpu: &Rc<Gpu>, attachments: usize) -> Result<Owned<vk::RenderPass>> {
    let layout = ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
    let descriptions = [vk::AttachmentDescription::default()
        .format(FORMAT)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .store_op(vk::AttachmentStoreOp::STORE)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .initial_layout(layout)
        .final_layout(layout)];
    let references = [vk::AttachmentReference { attachment: 0, layout }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&references[..attachments])];
    let info = vk::RenderPassCreateInfo::default().attachments(&descriptions[..attachments]).subpasses(&subpasses);
    // SAFETY: every device can render to this format.
    gpu.create("vkCreateRenderPass", |device| unsafe { device.create_render_pass(&info, None) })
}

pub struct Target {
    framebuffer: Option<Owned<vk::Framebuffer>>,
    pub view: View,
    /// Null when the launch needs no render pass.
    pub pass: vk::RenderPass,
    pub size: Size,
    pub route: Route,
}

impl Weigh for Target {
    fn bytes(&self) -> u64 {
        self.view.bytes()
    }
}

impl Target {
    fn new(gpu: &Rc<Gpu>, size: Size, route: Route, pass: vk::RenderPass) -> Result<Self> {
        let attached = route == Route::Attachment;
        let usage = if attached { Usage::COLOR_ATTACHMENT } else { Usage::STORAGE | Usage::TRANSFER_DST };
        let image = Image::new(gpu, &image_info(FORMAT, size, usage | Usage::TRANSFER_SRC), Aspect::COLOR, 1)?;
        let viewing =
            ViewParameters { kind: vk::ImageViewType::TYPE_2D, format: FORMAT, aspect: Aspect::COLOR, usage: None };
        let view = View::new(gpu, Rc::new(image), viewing, None)?;
        let views = [view.handle.raw()];
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views[..usize::from(attached)])
            .width(size.width)
            .height(size.height)
            .layers(1);
        // SAFETY: the attachments are those of the pass, and the size is within the device's limits.
        let create = |device: &ash::Device| unsafe { device.create_framebuffer(&info, None) };
        let framebuffer = (route != Route::Storage).then(|| gpu.create("vkCreateFramebuffer", create)).transpose()?;
        Ok(Self { framebuffer, view, pass, size, route })
    }

    /// Reserves host memory for the pixels, filled with the sentinel so that a copy that never ran is noticed.
    pub fn reserve_readback(&self, commands: &mut Commands) -> Result<Span> {
        let span = commands.arena.reserve(self.size.area() * size_of_val(&SENTINEL))?;
        bytemuck::cast_slice_mut(commands.arena.bytes(span)).fill(SENTINEL);
        Ok(span)
    }

    /// Records the clearing, then what `work` records, then the copy to `readback`.
    pub fn render(&self, commands: &Commands, readback: Span, path: PipelinePath, work: impl FnOnce()) {
        let image = &self.view.image;
        let stale = (TRANSFER_READ, ImageLayout::UNDEFINED);
        let writing = if self.route == Route::Attachment {
            let output = (vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT, vk::AccessFlags::COLOR_ATTACHMENT_WRITE);
            let writing = (output, ImageLayout::COLOR_ATTACHMENT_OPTIMAL);
            image.transition(commands, stale, writing);
            writing
        } else {
            let (clearing, writing) = ((TRANSFER_WRITE, ImageLayout::GENERAL), (SHADERS, ImageLayout::GENERAL));
            image.transition(commands, stale, clearing);
            // SAFETY: the image is in that layout, and has the usage.
            commands.record(|device, buffer| unsafe {
                device.cmd_clear_color_image(buffer, image.raw(), clearing.1, &CLEAR, &[all_layers(Aspect::COLOR)]);
            });
            image.transition(commands, clearing, writing);
            writing
        };
        match &self.framebuffer {
            Some(_) if path == PipelinePath::ShaderObject => self.in_dynamic_pass(commands, work),
            Some(framebuffer) => self.in_pass(commands, framebuffer.raw(), work),
            None => work(),
        }
        let reading = (TRANSFER_READ, ImageLayout::TRANSFER_SRC_OPTIMAL);
        image.transition(commands, writing, reading);
        let copy = region(readback, Aspect::COLOR, 0, self.size);
        // SAFETY: the image is in that layout, and the span has its size.
        commands.record(|device, buffer| unsafe {
            device.cmd_copy_image_to_buffer(buffer, image.raw(), reading.1, readback.buffer, &[copy]);
        });
    }

    fn area_and_viewport(&self) -> (vk::Rect2D, vk::Viewport) {
        let viewport = vk::Viewport::default().width(self.size.width as f32).height(self.size.height as f32);
        (extent(self.size).into(), viewport.max_depth(1.0))
    }

    /// Shader objects cannot draw in a render pass object.
    fn in_dynamic_pass(&self, commands: &Commands, work: impl FnOnce()) {
        let (area, viewport) = self.area_and_viewport();
        let attachment = vk::RenderingAttachmentInfo::default()
            .image_view(self.view.handle.raw())
            .image_layout(ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue { color: CLEAR });
        let attachments = Vec::from_iter((self.route == Route::Attachment).then_some(attachment));
        let begin = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&attachments);
        // SAFETY: shader objects require Vulkan 1.3 and dynamic rendering, and the target is in that layout.
        commands.record(|device, buffer| unsafe {
            device.cmd_begin_rendering(buffer, &begin);
            device.cmd_set_viewport_with_count(buffer, &[viewport]);
            device.cmd_set_scissor_with_count(buffer, &[area]);
        });
        work();
        // SAFETY: rendering was begun above.
        commands.record(|device, buffer| unsafe { device.cmd_end_rendering(buffer) });
    }

    fn in_pass(&self, commands: &Commands, framebuffer: vk::Framebuffer, work: impl FnOnce()) {
        let (area, viewport) = self.area_and_viewport();
        let clear = [vk::ClearValue { color: CLEAR }];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(framebuffer)
            .render_area(area)
            .clear_values(&clear);
        // SAFETY: the framebuffer was made for this pass and this size.
        commands.record(|device, buffer| unsafe {
            device.cmd_begin_render_pass(buffer, &begin, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(buffer, 0, &[viewport]);
            device.cmd_set_scissor(buffer, 0, &[area]);
        });
        work();
        // SAFETY: the pass was begun above.
        commands.record(|device, buffer| unsafe { device.cmd_end_render_pass(buffer) });
    }
}
