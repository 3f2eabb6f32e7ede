//! The loop over frames.

use std::io::Write;
use std::time::{Duration, Instant};

use ash::vk::{self, BufferUsageFlags as BufferUsage, ImageUsageFlags as Usage, SamplerYcbcrModelConversion as Model};

use crate::addresses;
use crate::bindings::{Bindings, Contents, Layout, PUSH_RANGE, UNIFORM_OFFSET};
use crate::gpu::{Buffer, Gpu, Scope};
use crate::options::{self, has, number};
use crate::pipeline::{Program, TARGET_FORMAT};
use crate::textures::{self, Textures, Viewing};

const TINT: [f32; 4] = [1.0, 0.75, 0.875, 1.0];
/// The picture lies right behind the uniform block, and within its descriptor's range.
const FRAME_OFFSET: usize = UNIFORM_OFFSET + 16;
const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

struct Player<'a, 'g> {
    scope: &'a Scope<'g>,
    layout: Layout,
    program: Program,
    bindings: Bindings<'a, 'g>,
    target: Viewing,
    shared: Buffer,
    primary: vk::CommandBuffer,
    secondary: vk::CommandBuffer,
}

pub unsafe fn play(gpu: &Gpu, model: Model) {
    let (scope, extent) = (&Scope::new(gpu), options::extent());
    let area = (extent.width * extent.height) as usize;
    let usage = BufferUsage::UNIFORM_BUFFER | BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
    let shared = scope.buffer(FRAME_OFFSET + 2 * area, usage);
    let Textures { viewings, samplers } = Textures::new(scope, model, shared, FRAME_OFFSET);
    let usage = Usage::COLOR_ATTACHMENT | Usage::STORAGE | Usage::TRANSFER_SRC;
    let target = Viewing::plain(textures::image(scope, TARGET_FORMAT, extent, usage), TARGET_FORMAT);

    let layout = Layout::new(scope, samplers);
    let stale =
        || Layout::new(scope, [textures::sampler(scope, Some(textures::conversion(scope, Model::YCBCR_601))); 2]);
    let program = Program::new(scope, if has("stale-pipeline") { stale() } else { layout });
    let texture = |view, sampler| vk::DescriptorImageInfo { sampler, image_view: view, image_layout: GENERAL };
    let offset = if has("dynamic") { 0 } else { UNIFORM_OFFSET as u64 };
    let contents = Contents {
        textures: [0, 1].map(|at| texture(viewings[at].view(scope), samplers[at])),
        uniforms: vk::DescriptorBufferInfo { buffer: shared.handle, offset, range: 1024 },
        target: texture(target.view(scope), vk::Sampler::null()),
        uniform_address: shared.address + offset,
        tint: TINT,
    };
    let [primary, secondary] =
        [vk::CommandBufferLevel::PRIMARY, vk::CommandBufferLevel::SECONDARY].map(|it| scope.command_buffer(it));
    let bindings = Bindings::new(scope, layout, contents);
    let mut player = Player { scope, layout, program, bindings, target, shared, primary, secondary };

    // Filled at once, so that the player's own memory does not grow.
    let frames = number("frames", 3);
    let mut times = vec![[Duration::MAX; 2]; frames as usize];
    for frame in 0..frames {
        let (started, cpu_before) = (Instant::now(), cpu_time());
        // A decoder's frames come and go.
        let passing = Scope::new(gpu);
        if has("churn") {
            player.bindings.contents.textures[0].image_view = viewings[0].view(&passing);
        }
        // The push constant runs from 0 for a fade, and otherwise from a half, up to 1 in the last frame.
        let part = frame as f32 / (frames - 1).max(1) as f32;
        player.frame(if has("fade-in") {
            part
        } else if has("fade-out") {
            1.0 - part
        } else {
            0.5 + part / 2.0
        });
        times[frame as usize] = [started.elapsed(), cpu_time() - cpu_before];
        if has("measure") && (frame + 1) % (frames / 10) == 0 {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            println!("{}", status.lines().find(|line| line.starts_with("VmRSS")).unwrap());
        }
    }
    if has("measure") {
        let [wall, cpu] = [0, 1].map(|clock| {
            times.sort_by_key(|both| both[clock]);
            times[times.len() / 2][clock].as_secs_f64()
        });
        println!("seconds for the median frame, by the clock and of CPU time: {wall} {cpu}");
    }
    if has("print") {
        std::io::stdout().write_all(&player.picture()).unwrap();
        std::io::stdout().flush().unwrap();
    }
    if has("crash") {
        std::process::abort();
    }
    if has("wait") {
        println!("waiting");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    }
}

/// Of all threads, the driver's among them. Only Unix gives it.
fn cpu_time() -> Duration {
    #[cfg(unix)]
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time);
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
    #[cfg(not(unix))]
    Duration::ZERO
}

impl Player<'_, '_> {
    unsafe fn frame(&mut self, opacity: f32) {
        let (device, primary) = (self.scope.device, self.primary);
        // A late write puts the video where something else was while the commands were recorded.
        let video = self.bindings.contents.textures[0];
        if has("late") {
            self.bindings.contents.textures[0] = self.bindings.contents.textures[1];
        }
        self.bindings.write(true);
        device.begin_command_buffer(primary, &Default::default()).unwrap();
        if has("uploaded") && has("address") {
            let address = self.shared.address + UNIFORM_OFFSET as u64;
            addresses::update(self.scope.gpu, primary, address, bytemuck::cast_slice(&TINT));
        } else if has("uploaded") {
            device.cmd_update_buffer(primary, self.shared.handle, UNIFORM_OFFSET as u64, bytemuck::cast_slice(&TINT));
        }
        self.scope.barrier(primary, Some(self.target.image));
        if has("compute") {
            self.draw(primary, opacity)
        } else {
            self.render(opacity)
        }
        if has("late") {
            self.bindings.contents.textures[0] = video;
            self.bindings.write(false);
        }
        // The uniforms too are written only now.
        if !has("uploaded") && !has("inline-block") {
            self.shared.bytes.add(UNIFORM_OFFSET).cast::<[f32; 4]>().write(TINT);
        }
        if has("unmapped") {
            device.unmap_memory(self.shared.memory);
        }
        self.scope.submit(primary);
        if has("unmapped") {
            self.shared.bytes = self.scope.map(self.shared.memory);
        }
        self.shared.bytes.add(UNIFORM_OFFSET).write_bytes(0, 16);
    }

    unsafe fn render(&self, opacity: f32) {
        let (device, view) = (self.scope.device, self.bindings.contents.target.image_view);
        let attachment = vk::RenderingAttachmentInfo::default().image_view(view).image_layout(GENERAL);
        let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR)];
        let flags =
            if has("secondary") { vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS } else { Default::default() };
        let info = vk::RenderingInfo::default().flags(flags).render_area(options::extent().into()).layer_count(1);
        device.cmd_begin_rendering(self.primary, &info.color_attachments(&attachments));
        if has("secondary") {
            let mut rendering = vk::CommandBufferInheritanceRenderingInfo::default()
                .color_attachment_formats(&[TARGET_FORMAT])
                .rasterization_samples(vk::SampleCountFlags::TYPE_1);
            let inheritance = vk::CommandBufferInheritanceInfo::default().push_next(&mut rendering);
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
            device.begin_command_buffer(self.secondary, &info.inheritance_info(&inheritance)).unwrap();
            self.draw(self.secondary, opacity);
            device.end_command_buffer(self.secondary).unwrap();
            device.cmd_execute_commands(self.primary, &[self.secondary]);
        } else {
            self.draw(self.primary, opacity);
        }
        device.cmd_end_rendering(self.primary);
    }

    unsafe fn draw(&self, commands: vk::CommandBuffer, opacity: f32) {
        let (device, vk::Extent2D { width, height }) = (self.scope.device, options::extent());
        self.program.bind(device, commands);
        self.bindings.bind(commands);
        let pushed = [width as f32, height as f32, opacity];
        let (stages, layout, bytes) = (PUSH_RANGE.stage_flags, self.layout.pipeline, bytemuck::cast_slice(&pushed));
        if has("second") {
            let khr = ash::khr::maintenance6::Device::new(&self.scope.gpu.instance, device);
            let info = vk::PushConstantsInfoKHR::default().layout(layout).stage_flags(stages).values(bytes);
            (khr.fp().cmd_push_constants2_khr)(commands, &info);
        } else {
            device.cmd_push_constants(commands, layout, stages, 0, bytes);
        }
        if has("compute") {
            device.cmd_dispatch(commands, width / 8, height / 8, 1)
        } else if has("address") {
            addresses::draw(self.scope, commands)
        } else {
            device.cmd_draw(commands, 3, 1, 0, 0)
        }
    }

    unsafe fn picture(&self) -> Vec<u8> {
        let (device, extent) = (self.scope.device, options::extent());
        let size = 4 * (extent.width * extent.height) as usize;
        let buffer = self.scope.buffer(size, BufferUsage::TRANSFER_DST);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let copy = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent.into());
        device.begin_command_buffer(self.primary, &Default::default()).unwrap();
        self.scope.barrier(self.primary, None);
        device.cmd_copy_image_to_buffer(self.primary, self.target.image, GENERAL, buffer.handle, &[copy]);
        self.scope.submit(self.primary);
        std::slice::from_raw_parts(buffer.bytes, size).to_vec()
    }
}
