//! The float image that a request renders to, and its readback.

use std::rc::Rc;

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout, ImageUsageFlags as Usage};

use chromacheck_core::model::Size;
use chromacheck_core::request::{Launch, PipelinePath, SENTINEL};

use super::arena::Span;
use super::cache::{Cache, Keep, Weigh};
use super::commands::{Access, Commands, SHADERS, TRANSFER_READ, TRANSFER_WRITE};
use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::image::{Image, View, ViewParameters, all_layers, extent, image_info, region};
use super::owned::Owned;

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const CLEAR: vk::ClearColorValue = vk::ClearColorValue { float32: SENTINEL };

const DRAWING: (Access, ImageLayout) = (
    (
        vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT,
        vk::AccessFlags::from_raw(
            vk::AccessFlags::COLOR_ATTACHMENT_READ.as_raw() | vk::AccessFlags::COLOR_ATTACHMENT_WRITE.as_raw(),
        ),
    ),
    ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
);
const ONE_PIXEL: Size = Size::new(1, 1);
/// Up to this many wanted pixels get a draw each. For more, a software driver is faster at drawing the whole target.
const MOST_SCISSORS: usize = 4096;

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
    /// Like `with_attachment`, but it clears nothing.
    loading: Owned<vk::RenderPass>,
}

impl Targets {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let pass = |attachments, load| render_pass(gpu, attachments, load);
        Ok(Self {
            gpu: gpu.clone(),
            targets: Cache::of_floats(64),
            with_attachment: pass(1, vk::AttachmentLoadOp::CLEAR)?,
            without_attachment: pass(0, vk::AttachmentLoadOp::CLEAR)?,
            loading: pass(1, vk::AttachmentLoadOp::LOAD)?,
        })
    }

    /// Requests share a target: each clears it, renders, and copies it out before the next begins.
    pub fn get(&mut self, size: Size, route: Route) -> Result<Rc<Target>> {
        let pass = match route {
            Route::Attachment => self.with_attachment.raw(),
            Route::StorageInPass => self.without_attachment.raw(),
            Route::Storage => vk::RenderPass::null(),
        };
        self.targets.get_or_make((size, route), |_| Target::new(&self.gpu, size, route, [pass, self.loading.raw()]))
    }

    pub fn trim(&mut self, keep: Keep) {
        self.targets.trim(keep);
    }
}

/// Barriers around the pass make every change of layout, so it needs no dependencies.
fn render_pass(gpu: &Rc<Gpu>, attachments: usize, load: vk::AttachmentLoadOp) -> Result<Owned<vk::RenderPass>> {
    let layout = ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
    let descriptions = [vk::AttachmentDescription::default()
        .format(FORMAT)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(load)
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
    loading: vk::RenderPass,
    pub size: Size,
    pub route: Route,
}

impl Weigh for Target {
    fn bytes(&self) -> u64 {
        self.view.bytes()
    }
}

impl Target {
    fn new(gpu: &Rc<Gpu>, size: Size, route: Route, [pass, loading]: [vk::RenderPass; 2]) -> Result<Self> {
        let attached = route == Route::Attachment;
        let usage = if attached { Usage::COLOR_ATTACHMENT } else { Usage::STORAGE };
        let image = Image::new(
            gpu,
            &image_info(FORMAT, size, usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST),
            Aspect::COLOR,
            1,
        )?;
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
        Ok(Self { framebuffer, view, pass, loading, size, route })
    }

    /// Reserves host memory for the pixels, filled with the sentinel so that a copy that never ran is noticed.
    pub fn reserve_readback(&self, commands: &mut Commands, wanted: &[u32]) -> Result<Span> {
        if wanted.iter().any(|&pixel| pixel as usize >= self.size.area()) {
            return Err(Failure::malformed(format!("a wanted pixel lies outside the target of {}", self.size)));
        }
        let pixels = if wanted.is_empty() { self.size.area() } else { wanted.len() };
        let span = commands.arena.reserve(pixels * size_of_val(&SENTINEL))?;
        bytemuck::cast_slice_mut(commands.arena.bytes(span)).fill(SENTINEL);
        Ok(span)
    }

    /// Records the clearing, then what `work` records, then the copy of the `wanted` pixels, or of all, to `readback`.
    pub fn render(&self, commands: &Commands, readback: Span, wanted: &[u32], path: PipelinePath, work: impl Fn()) {
        let (image, copies) = (&self.view.image, self.copies(readback, wanted));
        let is_in_pass = self.route == Route::Attachment && path != PipelinePath::ShaderObject;
        let is_scissored = is_in_pass && (1..=MOST_SCISSORS).contains(&wanted.len());
        let stale = (TRANSFER_READ, ImageLayout::UNDEFINED);
        let clearing = (TRANSFER_WRITE, ImageLayout::GENERAL);
        let (cleared, writing) = match self.route {
            Route::Attachment => (if is_scissored { clearing } else { stale }, DRAWING),
            Route::StorageInPass | Route::Storage => (clearing, (SHADERS, ImageLayout::GENERAL)),
        };
        if cleared == clearing {
            image.transition(commands, stale, clearing);
            // SAFETY: the image is in that layout, and has the usage. The span holds the sentinel for each copy.
            commands.record(|device, buffer| unsafe {
                match is_scissored {
                    true => device.cmd_copy_buffer_to_image(buffer, readback.buffer, image.raw(), clearing.1, &copies),
                    false => device.cmd_clear_color_image(
                        buffer,
                        image.raw(),
                        clearing.1,
                        &CLEAR,
                        &[all_layers(Aspect::COLOR)],
                    ),
                }
            });
        }
        image.transition(commands, cleared, writing);
        let each_pixel = || {
            for &pixel in wanted {
                let scissor = vk::Rect2D { offset: self.place(pixel), extent: extent(ONE_PIXEL) };
                // SAFETY: the scissor is dynamic state, and lies within the target.
                commands.record(|device, buffer| unsafe { device.cmd_set_scissor(buffer, 0, &[scissor]) });
                work();
            }
        };
        match &self.framebuffer {
            Some(_) if path == PipelinePath::ShaderObject => self.in_dynamic_pass(commands, work),
            Some(framebuffer) if is_scissored => self.in_pass(commands, self.loading, framebuffer.raw(), each_pixel),
            Some(framebuffer) => self.in_pass(commands, self.pass, framebuffer.raw(), work),
            None => work(),
        }
        let reading = (TRANSFER_READ, ImageLayout::TRANSFER_SRC_OPTIMAL);
        image.transition(commands, writing, reading);
        // SAFETY: the image is in that layout, and the span was reserved for these pixels.
        commands.record(|device, buffer| unsafe {
            device.cmd_copy_image_to_buffer(buffer, image.raw(), reading.1, readback.buffer, &copies);
        });
    }

    /// Where the `wanted` pixels, or all, lie in `readback`.
    fn copies(&self, readback: Span, wanted: &[u32]) -> Vec<vk::BufferImageCopy> {
        let of_pixel = |(nth, &pixel): (u64, &u32)| {
            let vk::Offset2D { x, y } = self.place(pixel);
            let copy = region(readback, Aspect::COLOR, 0, ONE_PIXEL).image_offset(vk::Offset3D { x, y, z: 0 });
            copy.buffer_offset(readback.offset + nth * size_of_val(&SENTINEL) as u64)
        };
        let whole = wanted.is_empty().then(|| region(readback, Aspect::COLOR, 0, self.size));
        (0..).zip(wanted).map(of_pixel).chain(whole).collect()
    }

    fn place(&self, pixel: u32) -> vk::Offset2D {
        vk::Offset2D { x: (pixel % self.size.width) as i32, y: (pixel / self.size.width) as i32 }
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

    fn in_pass(&self, commands: &Commands, pass: vk::RenderPass, framebuffer: vk::Framebuffer, work: impl FnOnce()) {
        let (area, viewport) = self.area_and_viewport();
        let clear = [vk::ClearValue { color: CLEAR }];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer)
            .render_area(area)
            .clear_values(&clear);
        // SAFETY: the framebuffer was made for a compatible pass and this size.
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
