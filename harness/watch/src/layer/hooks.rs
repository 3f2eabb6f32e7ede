//! The device commands that the layer listens to. Each one's result is handed back as it is.

use super::area::Area;
use super::commands::BindPoint::{self, Compute, Graphics, RayTracing};
use super::devices::{Device, PushPlace};
use super::memory::Mapping;
use super::steps::{self, Step};
use super::vertices::Counts;
use super::vk::result::{OPERATION_DEFERRED_KHR, SUCCESS};
use super::vk::{self, Command, Dispatchable, Handle, Opaque, Ptr, VkResult};
use super::{passes, usage};

/// Declares hooks, each under the names of its `PFN_` types, by the first of which a test checks its arguments.
///
/// `before` runs ahead of the driver, and `after` behind it with its result; `made` is `after` for a success. They get
/// the state, and a `?` in them leaves only that part. `draws` records a draw at this bind point, ahead of the driver.
///
/// `alters NAME = VALUE => (ARGUMENTS)` passes on those arguments in place of the program's, if the value is `Some`.
/// It holds what they point to. A hook that is `newer` than ash is not checked.
///
/// They get a slice for an argument with `[length]` after its type, or with `=> [length]` if the driver fills it in.
/// The length must be the one that the specification names.
macro_rules! hooks {
    ($state:ident; $($first:ident $(| $alias:ident)* ($($arguments:tt)*) $body:tt)*) => {
        #[allow(non_camel_case_types)]
        enum Slot { $($first, $($alias,)*)* }

        const NAMES: &[&str] = &[$(stringify!($first), $(stringify!($alias),)*)*];

        /// The layer's own function for the hook with this index among [`names`].
        pub fn function(index: usize) -> Option<Command> {
            let all = [$({
                hook!($state, ($($arguments)*) $body);
                vec![hook::<{ Slot::$first as usize }> as *const ()
                    $(, hook::<{ Slot::$alias as usize }> as *const ())*]
            },)*];
            as_command(*all.concat().get(index)?)
        }

        #[test]
        fn each_hook_takes_what_ash_says() {
            $(check_arguments!($first ($($arguments)*) $body);)*
        }
    };
}

macro_rules! hook {
    ($state:ident, (
        $object:ident $(, $argument:ident: $kind:ty $([$given:expr])? $(=> [$filled:expr])?)*
    ) {
        $(newer than $_ash:ident;)? $(-> $returned:ty;)? $(before $before:expr;)?
        $(alters $altered:ident = $alteration:expr => ($($passed:expr),*);)?
        $(made $made:expr;)? $(after $result:ident => $after:expr;)? $(draws $point:expr $(, $counts:expr)?;)?
    }) => {
        #[allow(unused_parens, unused_variables, unused_must_use, clippy::let_unit_value)]
        unsafe extern "system" fn hook<const SLOT: usize>($object: Dispatchable $(, $argument: $kind)*) $(-> $returned)? {
            // SAFETY: a command's first argument is alive.
            let Some((device, next)) = next_command(unsafe { $object.key() }, SLOT) else { return Default::default() };
            // SAFETY: it is the next layer's function of the same name.
            let next: unsafe extern "system" fn(Dispatchable $(, $kind)*) $(-> $returned)? = unsafe { std::mem::transmute(next) };
            // SAFETY: it gets the same arguments.
            let pass_on = move || unsafe { next($object $(, $argument)*) };
            $($(
                // SAFETY: the hook declares this array's length.
                let $argument = unsafe { $argument.slice($given) };
            )?)*
            $(device.record(&mut |$state| { $before; Some(()) });)?
            $(device.record(&mut |state| {
                state.commands.of($object).draw($point, NAMES[SLOT].trim_start_matches(PREFIX), None $(.or(Some($counts)))?);
                Some(())
            });)?
            $(
                let mut $altered = None;
                device.record(&mut |$state| { $altered = $alteration; Some(()) });
                let pass_on = || match &$altered {
                    // SAFETY: the arguments are as valid as the program's, and what they point to outlives the call.
                    Some($altered) => unsafe { next($object $(, $passed)*) },
                    None => pass_on(),
                };
            )?
            let returned = pass_on();
            $($(
                // SAFETY: as above, and the driver has written it.
                let $argument = unsafe { $argument.slice($filled) };
            )?)*
            $(if returned == SUCCESS {
                device.record(&mut |$state| { $made; Some(()) });
            })?
            $(device.record(&mut |$state| { let $result = returned; $after; Some(()) });)?
            returned
        }
    };
}

#[cfg(test)]
macro_rules! check_arguments {
    ($name:ident $arguments:tt { newer $($rest:tt)* }) => {};
    ($name:ident ($object:ident $(, $argument:ident: $kind:ty $([$given:expr])? $(=> [$filled:expr])?)*) {
        -> $returned:ty; $($rest:tt)*
    }) => {{
        #[allow(non_camel_case_types)]
        fn sizes<$object, $($argument,)* R>(_: Option<unsafe extern "system" fn($object $(, $argument)*) -> R>) -> Vec<usize> {
            vec![size_of::<$object>(), $(size_of::<$argument>(),)* size_of::<R>()]
        }
        let own = [size_of::<Dispatchable>(), $(size_of::<$kind>(),)* size_of::<$returned>()];
        assert_eq!(sizes(None::<ash::vk::$name>.map(|function| function as _)), own, stringify!($name));
    }};
    ($name:ident $arguments:tt { $($rest:tt)* }) => {
        check_arguments!($name $arguments { -> (); })
    };
}

const PREFIX: &str = "PFN_";

pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|name| name.trim_start_matches(PREFIX))
}

pub fn as_command(function: *const ()) -> Option<Command> {
    // SAFETY: it is a function, and Vulkan has the caller cast it back to its own type.
    Some(unsafe { std::mem::transmute::<*const (), Command>(function) })
}

/// Never `None` in a valid program, since a hook is handed out only where the next layer has the command.
fn next_command(key: usize, slot: usize) -> Option<(std::sync::Arc<Device>, Command)> {
    let device = Device::of(key)?;
    let next = (*device.next.get(slot)?)?;
    Some((device, next))
}

fn mapping(result: VkResult, data: Ptr<*const u8>, offset: u64, size: u64) -> Mapping {
    // After a failure it may be mapped from before, and so the layer keeps away from it.
    data.get().filter(|_| result == SUCCESS).map_or(Mapping::Changing, |&start| Mapping::Mapped { start, offset, size })
}

hooks! {
    state;

    PFN_vkSetDebugUtilsObjectNameEXT(device, info: Ptr<vk::DebugUtilsObjectNameInfoEXT>) {
        -> VkResult;
        before state.set_name(info.get()?);
    }

    PFN_vkAllocateMemory(device, info: Ptr<vk::MemoryAllocateInfo>, allocator: Opaque, memory: Ptr<Handle>) {
        -> VkResult;
        made state.memory.allocate(info.get()?, *memory.get()?);
    }
    PFN_vkFreeMemory(device, memory: Handle, allocator: Opaque) { before state.memory.allocations.remove(memory); }
    PFN_vkMapMemory(device, memory: Handle, offset: u64, size: u64, flags: u32, data: Ptr<*const u8>) {
        -> VkResult;
        before state.memory.set_mapping(memory, Mapping::Changing);
        after result => state.memory.set_mapping(memory, mapping(result, data, offset, size));
    }
    PFN_vkMapMemory2KHR | PFN_vkMapMemory2(device, info: Ptr<vk::MemoryMapInfoKHR>, data: Ptr<*const u8>) {
        -> VkResult;
        before state.memory.set_mapping(info.get()?.memory, Mapping::Changing);
        after result => info.get().map(|it| state.memory.set_mapping(it.memory, mapping(result, data, it.offset, it.size)));
    }
    PFN_vkUnmapMemory(device, memory: Handle) {
        before state.memory.set_mapping(memory, Mapping::Changing);
        after result => state.memory.set_mapping(memory, Mapping::Unmapped);
    }
    PFN_vkUnmapMemory2KHR | PFN_vkUnmapMemory2(device, info: Ptr<vk::MemoryUnmapInfoKHR>) {
        -> VkResult;
        before state.memory.set_mapping(info.get()?.memory, Mapping::Changing);
        made state.memory.set_mapping(info.get()?.memory, Mapping::Unmapped);
    }
    PFN_vkCreateBuffer(device, info: Ptr<vk::BufferCreateInfo>, allocator: Opaque, buffer: Ptr<Handle>) {
        -> VkResult;
        made state.memory.create_buffer(info.get()?, *buffer.get()?);
    }
    PFN_vkDestroyBuffer(device, buffer: Handle, allocator: Opaque) { before state.memory.destroy_buffer(buffer); }
    PFN_vkBindBufferMemory(device, buffer: Handle, memory: Handle, offset: u64) {
        -> VkResult;
        made state.memory.bind(buffer, memory, offset);
    }
    PFN_vkBindBufferMemory2 | PFN_vkBindBufferMemory2KHR(device, count: u32, infos: Ptr<vk::BindBufferMemoryInfo>[count]) {
        -> VkResult;
        made infos.iter().for_each(|it| state.memory.bind(it.buffer, it.memory, it.memory_offset));
    }
    PFN_vkGetBufferDeviceAddress | PFN_vkGetBufferDeviceAddressKHR | PFN_vkGetBufferDeviceAddressEXT
        (device, info: Ptr<vk::BufferDeviceAddressInfo>) {
        -> u64;
        after address => state.memory.set_address(info.get()?.buffer, address);
    }
    PFN_vkCmdCopyBuffer(commands, source: Handle, target: Handle, count: u32, regions: Opaque) {
        before state.memory.note_device_write(target);
    }
    PFN_vkCmdCopyBuffer2 | PFN_vkCmdCopyBuffer2KHR(commands, info: Ptr<vk::CopyBufferInfo2>) {
        before state.memory.note_device_write(info.get()?.dst_buffer);
    }
    PFN_vkCmdUpdateBuffer(commands, target: Handle, offset: u64, size: u64, data: Opaque) {
        before state.memory.note_device_write(target);
    }
    PFN_vkCmdFillBuffer(commands, target: Handle, offset: u64, size: u64, data: u32) {
        before state.memory.note_device_write(target);
    }

    PFN_vkCmdUpdateMemoryKHR(commands, target: Ptr<vk::DeviceAddressRangeKHR>, flags: u32, size: u64, data: Opaque) {
        newer than ash;
        before state.memory.note_write_at(*target.get()?);
    }
    PFN_vkCmdFillMemoryKHR(commands, target: Ptr<vk::DeviceAddressRangeKHR>, flags: u32, data: u32) {
        newer than ash;
        before state.memory.note_write_at(*target.get()?);
    }
    PFN_vkCmdCopyMemoryKHR(commands, info: Ptr<vk::CopyDeviceMemoryInfoKHR>) {
        newer than ash;
        before info.get()?.regions().iter().for_each(|it| state.memory.note_write_at(it.dst_range));
    }

    PFN_vkCreateImage(device, info: Ptr<vk::ImageCreateInfo>, allocator: Opaque, image: Ptr<Handle>) {
        -> VkResult;
        before state.images.needs_conversion(info.get()?.format).then(|| state.recorder.journal.milestone("image"));
        alters widened = usage::copyable_image(info.get()?, &state.images, &state.driver) => (Ptr::new(widened), allocator, image);
        made state.images.create_image(info.get()?, *image.get()?, widened.is_some());
    }
    // The answers must hold for the image as the layer would make it.
    PFN_vkGetDeviceImageMemoryRequirements | PFN_vkGetDeviceImageMemoryRequirementsKHR
        (device, info: Ptr<vk::DeviceImageMemoryRequirements>, needs: Opaque) {
        alters both = usage::copyable_image(info.get()?.p_create_info.get()?, &state.images, &state.driver).zip(info.get())
            => (Ptr::new(&vk::DeviceImageMemoryRequirements { p_create_info: Ptr::new(&both.0), ..*both.1 }), needs);
    }
    PFN_vkGetDeviceImageSubresourceLayoutKHR | PFN_vkGetDeviceImageSubresourceLayout
        (device, info: Ptr<vk::DeviceImageSubresourceInfoKHR>, layout: Opaque) {
        alters both = usage::copyable_image(info.get()?.p_create_info.get()?, &state.images, &state.driver).zip(info.get())
            => (Ptr::new(&vk::DeviceImageSubresourceInfoKHR { p_create_info: Ptr::new(&both.0), ..*both.1 }), layout);
    }
    PFN_vkDestroyImage(device, image: Handle, allocator: Opaque) { before state.destroy_image(image); }
    PFN_vkBindImageMemory(device, image: Handle, memory: Handle, offset: u64) {
        -> VkResult;
        made state.bind_image(image, memory, offset);
    }
    PFN_vkBindImageMemory2 | PFN_vkBindImageMemory2KHR(device, count: u32, infos: Ptr<vk::BindImageMemoryInfo>[count]) {
        -> VkResult;
        made infos.iter().for_each(|it| state.bind_image(it.image, it.memory, it.memory_offset));
    }
    PFN_vkTransitionImageLayoutEXT | PFN_vkTransitionImageLayout
        (device, count: u32, infos: Ptr<vk::HostImageLayoutTransitionInfoEXT>[count]) {
        -> VkResult;
        made infos.iter().for_each(|it| _ = state.transition_on_host(it));
    }
    PFN_vkCopyMemoryToImageEXT | PFN_vkCopyMemoryToImage(device, info: Ptr<vk::CopyMemoryToImageInfoEXT>) {
        -> VkResult;
        made state.write_on_host(info.get()?.dst_image);
    }
    PFN_vkCopyImageToMemoryEXT | PFN_vkCopyImageToMemory(device, info: Ptr<vk::CopyImageToMemoryInfoEXT>) {
        -> VkResult;
        made state.camera.read_by_host(&state.images.first_surface(info.get()?.src_image)?, &mut state.recorder.journal);
    }
    PFN_vkCreateSwapchainKHR(device, info: Ptr<vk::SwapchainCreateInfoKHR>, allocator: Opaque, swapchain: Ptr<Handle>) {
        -> VkResult;
        alters widened = usage::copyable_swapchain(info.get()?, &state.driver) => (Ptr::new(widened), allocator, swapchain);
        made state.images.create_swapchain(info.get()?, *swapchain.get()?, widened.is_some());
    }
    PFN_vkGetSwapchainImagesKHR
        (device, swapchain: Handle, count: Ptr<u32>, images: Ptr<Handle> => [count.get().map_or(0, |it| *it)]) {
        -> VkResult;
        after result => (result >= SUCCESS).then(|| state.images.add_swapchain_images(swapchain, images));
    }
    PFN_vkDestroySwapchainKHR(device, swapchain: Handle, allocator: Opaque) {
        before state.images.destroy_swapchain(swapchain).into_iter().for_each(|image| state.destroy_image(image));
    }
    PFN_vkCreateImageView(device, info: Ptr<vk::ImageViewCreateInfo>, allocator: Opaque, view: Ptr<Handle>) {
        -> VkResult;
        alters narrowed = usage::narrowed_view(info.get()?, &state.images, &state.driver) => (Ptr::new(&narrowed.0), allocator, view);
        made state.images.create_view(info.get()?, *view.get()?, &state.samplers);
    }
    PFN_vkDestroyImageView(device, view: Handle, allocator: Opaque) { before state.images.views.remove(view); }
    PFN_vkCreateSamplerYcbcrConversion | PFN_vkCreateSamplerYcbcrConversionKHR
        (device, info: Ptr<vk::SamplerYcbcrConversionCreateInfo>, allocator: Opaque, conversion: Ptr<Handle>) {
        -> VkResult;
        before state.recorder.journal.milestone("conversion");
        made state.samplers.create_conversion(info.get()?, *conversion.get()?);
    }
    PFN_vkDestroySamplerYcbcrConversion | PFN_vkDestroySamplerYcbcrConversionKHR
        (device, conversion: Handle, allocator: Opaque) {
        before state.samplers.conversions.remove(conversion);
    }
    PFN_vkCreateSampler(device, info: Ptr<vk::SamplerCreateInfo>, allocator: Opaque, sampler: Ptr<Handle>) {
        -> VkResult;
        made state.samplers.create_sampler(info.get()?, *sampler.get()?);
    }
    PFN_vkDestroySampler(device, sampler: Handle, allocator: Opaque) { before state.samplers.samplers.remove(sampler); }

    PFN_vkCreateDescriptorSetLayout
        (device, info: Ptr<vk::DescriptorSetLayoutCreateInfo>, allocator: Opaque, layout: Ptr<Handle>) {
        -> VkResult;
        made state.descriptors.create_set_layout(info.get()?, *layout.get()?, &state.samplers, &state.driver);
    }
    PFN_vkDestroyDescriptorSetLayout(device, layout: Handle, allocator: Opaque) {
        before state.descriptors.set_layouts.remove(layout);
    }
    PFN_vkCreatePipelineLayout(device, info: Ptr<vk::PipelineLayoutCreateInfo>, allocator: Opaque, layout: Ptr<Handle>) {
        -> VkResult;
        made state.descriptors.create_pipeline_layout(info.get()?, *layout.get()?);
    }
    PFN_vkDestroyPipelineLayout(device, layout: Handle, allocator: Opaque) {
        before state.descriptors.pipeline_layouts.remove(layout);
    }
    PFN_vkAllocateDescriptorSets(
        device, info: Ptr<vk::DescriptorSetAllocateInfo>,
        sets: Ptr<Handle> => [info.get().map_or(0, |it| it.descriptor_set_count)]
    ) {
        -> VkResult;
        made state.descriptors.allocate(info.get()?, sets);
    }
    PFN_vkFreeDescriptorSets(device, pool: Handle, count: u32, sets: Ptr<Handle>[count]) {
        -> VkResult;
        before state.descriptors.free(pool, sets);
    }
    PFN_vkResetDescriptorPool(device, pool: Handle, flags: u32) {
        -> VkResult;
        before state.descriptors.empty_pool(pool);
    }
    PFN_vkDestroyDescriptorPool(device, pool: Handle, allocator: Opaque) { before state.descriptors.empty_pool(pool); }
    PFN_vkUpdateDescriptorSets(
        device, write_count: u32, writes: Ptr<vk::WriteDescriptorSet>[write_count],
        copy_count: u32, copies: Ptr<vk::CopyDescriptorSet>[copy_count]
    ) {
        before state.descriptors.update(writes, copies, state.resources());
    }
    PFN_vkCreateDescriptorUpdateTemplate | PFN_vkCreateDescriptorUpdateTemplateKHR
        (device, info: Ptr<vk::DescriptorUpdateTemplateCreateInfo>, allocator: Opaque, template: Ptr<Handle>) {
        -> VkResult;
        made state.descriptors.create_template(info.get()?, *template.get()?);
    }
    PFN_vkDestroyDescriptorUpdateTemplate | PFN_vkDestroyDescriptorUpdateTemplateKHR
        (device, template: Handle, allocator: Opaque) {
        before state.descriptors.templates.remove(template);
    }
    PFN_vkUpdateDescriptorSetWithTemplate | PFN_vkUpdateDescriptorSetWithTemplateKHR
        (device, set: Handle, template: Handle, data: Ptr<u8>) {
        // SAFETY: the data comes with this template.
        before unsafe { state.descriptors.update_with_template(set, template, data, state.resources()) };
    }
    PFN_vkGetDescriptorEXT(device, info: Ptr<vk::DescriptorGetInfoEXT>, size: usize, descriptor: Ptr<u8> => [size]) {
        after result => state.learn_descriptor(info.get()?, descriptor);
    }

    PFN_vkCreateShaderModule(device, info: Ptr<vk::ShaderModuleCreateInfo>, allocator: Opaque, module: Ptr<Handle>) {
        -> VkResult;
        made state.programs.create_module(info.get()?, *module.get()?);
    }
    PFN_vkDestroyShaderModule(device, module: Handle, allocator: Opaque) { before state.programs.modules.remove(module); }
    PFN_vkCreateGraphicsPipelines(
        device, cache: Handle, count: u32, infos: Ptr<vk::GraphicsPipelineCreateInfo>[count],
        allocator: Opaque, made: Ptr<Handle> => [count]
    ) {
        -> VkResult;
        after result => state.programs.create_pipelines(infos, made, &state.descriptors);
    }
    PFN_vkCreateComputePipelines(
        device, cache: Handle, count: u32, infos: Ptr<vk::ComputePipelineCreateInfo>[count],
        allocator: Opaque, made: Ptr<Handle> => [count]
    ) {
        -> VkResult;
        after result => state.programs.create_pipelines(infos, made, &state.descriptors);
    }
    PFN_vkCreateRayTracingPipelinesKHR(
        device, operation: Handle, cache: Handle, count: u32, infos: Ptr<vk::RayTracingPipelineCreateInfoKHR>[count],
        allocator: Opaque, made: Ptr<Handle> => [count]
    ) {
        -> VkResult;
        after result => (result != OPERATION_DEFERRED_KHR)
            .then(|| state.programs.create_pipelines(infos, made, &state.descriptors));
    }
    PFN_vkDestroyPipeline(device, pipeline: Handle, allocator: Opaque) { before state.programs.pipelines.remove(pipeline); }
    PFN_vkCreateShadersEXT
        (device, count: u32, infos: Ptr<vk::ShaderCreateInfoEXT>[count], allocator: Opaque, made: Ptr<Handle> => [count]) {
        -> VkResult;
        after result => state.programs.create_shaders(infos, made, &state.descriptors);
    }
    PFN_vkDestroyShaderEXT(device, shader: Handle, allocator: Opaque) { before state.programs.shaders.remove(shader); }

    PFN_vkCreateRenderPass(device, info: Ptr<vk::RenderPassCreateInfo>, allocator: Opaque, pass: Ptr<Handle>) {
        -> VkResult;
        made state.passes.render_passes.insert(*pass.get()?, info.get()?.into());
    }
    PFN_vkCreateRenderPass2 | PFN_vkCreateRenderPass2KHR
        (device, info: Ptr<vk::RenderPassCreateInfo2>, allocator: Opaque, pass: Ptr<Handle>) {
        -> VkResult;
        made state.passes.render_passes.insert(*pass.get()?, info.get()?.into());
    }
    PFN_vkDestroyRenderPass(device, pass: Handle, allocator: Opaque) { before state.passes.render_passes.remove(pass); }
    PFN_vkCreateFramebuffer(device, info: Ptr<vk::FramebufferCreateInfo>, allocator: Opaque, framebuffer: Ptr<Handle>) {
        -> VkResult;
        made state.passes.create_framebuffer(info.get()?, *framebuffer.get()?, &state.images);
    }
    PFN_vkDestroyFramebuffer(device, framebuffer: Handle, allocator: Opaque) {
        before state.passes.framebuffers.remove(framebuffer);
    }

    PFN_vkCreateCommandPool(device, info: Ptr<vk::CommandPoolCreateInfo>, allocator: Opaque, pool: Ptr<Handle>) {
        -> VkResult;
        made state.commands.create_pool(info.get()?, *pool.get()?);
    }
    PFN_vkAllocateCommandBuffers(
        device, info: Ptr<vk::CommandBufferAllocateInfo>,
        buffers: Ptr<Dispatchable> => [info.get().map_or(0, |it| it.command_buffer_count)]
    ) {
        -> VkResult;
        made state.commands.allocate(info.get()?, buffers);
    }
    PFN_vkFreeCommandBuffers(device, pool: Handle, count: u32, buffers: Ptr<Dispatchable>[count]) {
        before state.commands.free(buffers);
    }
    PFN_vkDestroyCommandPool(device, pool: Handle, allocator: Opaque) { before state.commands.destroy_pool(pool); }
    PFN_vkBeginCommandBuffer(commands, info: Opaque) {
        -> VkResult;
        before state.commands.of(commands).begin();
    }
    PFN_vkCmdExecuteCommands(commands, count: u32, secondaries: Ptr<Dispatchable>[count]) {
        before state.execute(commands, secondaries);
    }
    PFN_vkCmdBeginRenderPass(commands, info: Ptr<vk::RenderPassBeginInfo>, contents: i32) {
        before state.commands.of(commands).begin_pass(state.passes.instance(info.get()?, &state.images), &info.get()?.render_area);
    }
    PFN_vkCmdBeginRenderPass2 | PFN_vkCmdBeginRenderPass2KHR(commands, info: Ptr<vk::RenderPassBeginInfo>, subpass: Opaque) {
        before state.commands.of(commands).begin_pass(state.passes.instance(info.get()?, &state.images), &info.get()?.render_area);
    }
    PFN_vkCmdBeginRendering | PFN_vkCmdBeginRenderingKHR(commands, info: Ptr<vk::RenderingInfo>) {
        before {
            let info = info.get()?;
            // The command buffer may end before the rendering is resumed, and then nothing can follow it.
            state.let_go(commands, &|_| info.flags & vk::rendering_flag::SUSPENDING != 0);
            state.commands.of(commands).begin_pass(Some(passes::rendering(info, &state.images)), &info.render_area);
        };
    }
    PFN_vkCmdNextSubpass(commands, contents: i32) { before state.commands.of(commands).advance_pass(); }
    PFN_vkCmdNextSubpass2 | PFN_vkCmdNextSubpass2KHR(commands, begin: Opaque, end: Opaque) {
        before state.commands.of(commands).advance_pass();
    }
    PFN_vkCmdEndRenderPass | PFN_vkCmdEndRendering | PFN_vkCmdEndRenderingKHR(commands) {
        before state.commands.of(commands).advance_pass();
    }
    PFN_vkCmdEndRenderPass2 | PFN_vkCmdEndRenderPass2KHR | PFN_vkCmdEndRendering2EXT | PFN_vkCmdEndRendering2KHR
        (commands, end: Opaque) {
        before state.commands.of(commands).advance_pass();
    }

    PFN_vkCmdPipelineBarrier(
        commands, from: u32, to: u32, flags: u32, a: u32, of_memory: Opaque, b: u32, of_buffers: Opaque,
        count: u32, images: Ptr<vk::ImageMemoryBarrier>[count]
    ) {
        alters rest = state.barriers(commands, images, Some(flags))
            => (from, to, flags, a, of_memory, b, of_buffers, rest.len() as u32, Ptr::new(rest.as_ptr()));
    }
    PFN_vkCmdPipelineBarrier2 | PFN_vkCmdPipelineBarrier2KHR(commands, info: Ptr<vk::DependencyInfo>) {
        alters both = state.barriers(commands, info.get()?.images(), Some(info.get()?.dependency_flags)).zip(info.get())
            => (Ptr::new(&vk::DependencyInfo {
                image_memory_barrier_count: both.0.len() as u32,
                p_image_memory_barriers: Ptr::new(both.0.as_ptr()),
                ..*both.1
            }));
    }
    PFN_vkCmdWaitEvents(
        commands, a: u32, events: Opaque, from: u32, to: u32, b: u32, of_memory: Opaque, c: u32, of_buffers: Opaque,
        count: u32, images: Ptr<vk::ImageMemoryBarrier>[count]
    ) {
        before state.barriers(commands, images, None);
    }
    PFN_vkCmdWaitEvents2 | PFN_vkCmdWaitEvents2KHR(commands, count: u32, events: Opaque, infos: Ptr<vk::DependencyInfo>[count]) {
        before infos.iter().for_each(|it| _ = state.barriers(commands, it.images(), None));
    }

    // A resolve's regions are laid out as a copy's.
    PFN_vkCmdCopyImage | PFN_vkCmdResolveImage
        (commands, from: Handle, from_layout: i32, to: Handle, to_layout: i32, count: u32, regions: Ptr<vk::ImageCopy>[count]) {
        before state.add_steps(commands, |images| steps::transfers(images, (from, from_layout), (to, to_layout), regions));
    }
    PFN_vkCmdBlitImage(
        commands, from: Handle, from_layout: i32, to: Handle, to_layout: i32, count: u32, regions: Ptr<vk::ImageBlit>[count],
        filter: i32
    ) {
        before state.add_steps(commands, |images| steps::transfers(images, (from, from_layout), (to, to_layout), regions));
    }
    PFN_vkCmdCopyImage2 | PFN_vkCmdCopyImage2KHR | PFN_vkCmdResolveImage2 | PFN_vkCmdResolveImage2KHR
        (commands, info: Ptr<vk::CopyImageInfo2>) {
        before info.get().map(|it| state.add_steps(commands, |images| {
            steps::transfers(images, (it.src_image, it.src_image_layout), (it.dst_image, it.dst_image_layout), it.regions())
        }));
    }
    PFN_vkCmdBlitImage2 | PFN_vkCmdBlitImage2KHR(commands, info: Ptr<vk::BlitImageInfo2>) {
        before info.get().map(|it| state.add_steps(commands, |images| {
            steps::transfers(images, (it.src_image, it.src_image_layout), (it.dst_image, it.dst_image_layout), it.regions())
        }));
    }
    PFN_vkCmdCopyBufferToImage
        (commands, source: Handle, image: Handle, layout: i32, count: u32, regions: Ptr<vk::BufferImageCopy>[count]) {
        before state.add_steps(commands, |images| steps::uploads(images, (image, layout), regions));
    }
    PFN_vkCmdCopyBufferToImage2 | PFN_vkCmdCopyBufferToImage2KHR(commands, info: Ptr<vk::CopyBufferToImageInfo2>) {
        before info.get().map(|it| {
            state.add_steps(commands, |images| steps::uploads(images, (it.dst_image, it.dst_image_layout), it.regions()));
        });
    }
    PFN_vkCmdCopyMemoryToImageKHR(commands, info: Ptr<vk::CopyDeviceMemoryImageInfoKHR>) {
        newer than ash;
        before for region in info.get()?.regions().chunks(1) {
            let image = (info.get()?.image, region[0].image_layout);
            state.add_steps(commands, |images| steps::uploads(images, image, region));
        };
    }
    PFN_vkCmdCopyImageToBuffer
        (commands, image: Handle, layout: i32, target: Handle, count: u32, regions: Ptr<vk::BufferImageCopy>[count]) {
        before {
            state.memory.note_device_write(target);
            state.add_steps(commands, |images| steps::read_backs(images, (image, layout), regions));
        };
    }
    PFN_vkCmdCopyImageToBuffer2 | PFN_vkCmdCopyImageToBuffer2KHR(commands, info: Ptr<vk::CopyImageToBufferInfo2>) {
        before {
            let it = info.get()?;
            state.memory.note_device_write(it.dst_buffer);
            state.add_steps(commands, |images| steps::read_backs(images, (it.src_image, it.src_image_layout), it.regions()));
        };
    }
    PFN_vkCmdCopyImageToMemoryKHR(commands, info: Ptr<vk::CopyDeviceMemoryImageInfoKHR>) {
        newer than ash;
        before for region in info.get()?.regions().chunks(1) {
            let image = (info.get()?.image, region[0].image_layout);
            state.memory.note_write_at(region[0].address_range);
            state.add_steps(commands, |images| steps::read_backs(images, image, region));
        };
    }
    PFN_vkCmdClearColorImage
        (commands, image: Handle, layout: i32, colour: Opaque, count: u32, ranges: Ptr<vk::ImageSubresourceRange>[count]) {
        before state.add_steps(commands, |images| steps::clears(images, (image, layout), ranges));
    }
    PFN_vkCmdClearAttachments(
        commands, count: u32, attachments: Ptr<vk::ClearAttachment>[count], area_count: u32, areas: Ptr<vk::ClearRect>[area_count]
    ) {
        before for attachment in attachments.iter().filter(|it| it.aspect_mask == vk::aspect::COLOR) {
            let clear = |it: &vk::ClearRect| Step::ClearTarget(attachment.color_attachment as usize, Area::from(&it.rect));
            state.commands.of(commands).steps.extend(areas.iter().map(clear));
        };
    }

    PFN_vkCmdSetViewport(commands, first: u32, count: u32, viewports: Ptr<vk::Viewport>) {
        before state.commands.of(commands).window.viewport = Some(viewports.get().filter(|_| first == 0)?.into());
    }
    PFN_vkCmdSetViewportWithCount | PFN_vkCmdSetViewportWithCountEXT(commands, count: u32, viewports: Ptr<vk::Viewport>) {
        before state.commands.of(commands).window.viewport = viewports.get().map(Area::from);
    }
    PFN_vkCmdSetScissor(commands, first: u32, count: u32, scissors: Ptr<vk::Rect2D>) {
        before state.commands.of(commands).window.scissor = Some(scissors.get().filter(|_| first == 0)?.into());
    }
    PFN_vkCmdSetScissorWithCount | PFN_vkCmdSetScissorWithCountEXT(commands, count: u32, scissors: Ptr<vk::Rect2D>) {
        before state.commands.of(commands).window.scissor = scissors.get().map(Area::from);
    }
    PFN_vkCmdSetVertexInputEXT(
        commands, binding_count: u32, bindings: Ptr<vk::VertexInputBindingDescription2EXT>[binding_count],
        count: u32, attributes: Ptr<vk::VertexInputAttributeDescription2EXT>[count]
    ) {
        before state.commands.of(commands).geometry().set_input(bindings, attributes);
    }
    PFN_vkCmdBindVertexBuffers(commands, first: u32, count: u32, buffers: Ptr<Handle>[count], offsets: Ptr<u64>[count]) {
        before for (binding, (&buffer, &offset)) in (first as usize..).zip(buffers.iter().zip(offsets)) {
            state.commands.of(commands).geometry().bind(binding, state.memory.place(buffer, offset), None);
        };
    }
    PFN_vkCmdBindVertexBuffers2 | PFN_vkCmdBindVertexBuffers2EXT(
        commands, first: u32, count: u32, buffers: Ptr<Handle>[count], offsets: Ptr<u64>[count], sizes: Opaque,
        strides: Ptr<u64>[count]
    ) {
        before for (index, (&buffer, &offset)) in buffers.iter().zip(offsets).enumerate() {
            let (place, stride) = (state.memory.place(buffer, offset), strides.get(index).copied());
            state.commands.of(commands).geometry().bind(first as usize + index, place, stride);
        };
    }
    PFN_vkCmdBindVertexBuffers3KHR(commands, first: u32, count: u32, infos: Ptr<vk::BindVertexBuffer3InfoKHR>[count]) {
        newer than ash;
        before for (binding, it) in (first as usize..).zip(infos) {
            let (place, stride) = (state.memory.locate(it.address_range.address), (it.set_stride != 0).then_some(it.stride));
            state.commands.of(commands).geometry().bind(binding, place, stride);
        };
    }
    PFN_vkCmdBindIndexBuffer(commands, buffer: Handle, offset: u64, kind: i32) {
        before state.commands.of(commands).geometry().indices = (state.memory.place(buffer, offset), kind);
    }
    PFN_vkCmdBindIndexBuffer2KHR | PFN_vkCmdBindIndexBuffer2(commands, buffer: Handle, offset: u64, size: u64, kind: i32) {
        before state.commands.of(commands).geometry().indices = (state.memory.place(buffer, offset), kind);
    }
    PFN_vkCmdBindIndexBuffer3KHR(commands, info: Ptr<vk::BindIndexBuffer3InfoKHR>) {
        newer than ash;
        before state.commands.of(commands).geometry().indices =
            (state.memory.locate(info.get()?.address_range.address), info.get()?.index_type);
    }
    PFN_vkCmdBindPipeline(commands, point: i32, pipeline: Handle) {
        before state.commands.of(commands).bind_pipeline(BindPoint::stages_of(point), pipeline, &state.programs);
    }
    PFN_vkCmdBindShadersEXT(commands, count: u32, stages: Ptr<u32>[count], shaders: Ptr<Handle>[count]) {
        before state.commands.of(commands).bind_shaders(stages, shaders, &state.programs);
    }
    PFN_vkCmdBindDescriptorSets(
        commands, point: i32, layout: Handle, first: u32, count: u32, sets: Ptr<Handle>[count],
        offset_count: u32, offsets: Ptr<u32>[offset_count]
    ) {
        before state.commands.of(commands)
            .bind_sets(BindPoint::stages_of(point), first, sets, offsets, &state.descriptors);
    }
    PFN_vkCmdBindDescriptorSets2KHR | PFN_vkCmdBindDescriptorSets2(commands, info: Ptr<vk::BindDescriptorSetsInfoKHR>) {
        before {
            let info = info.get()?;
            let (sets, offsets) = (info.sets(), info.offsets());
            state.commands.of(commands).bind_sets(info.stage_flags, info.first_set, sets, offsets, &state.descriptors);
        };
    }
    PFN_vkCmdPushConstants(commands, layout: Handle, stages: u32, offset: u32, size: u32, values: Ptr<u8>[size]) {
        before state.commands.of(commands).push_constants(offset, values);
    }
    PFN_vkCmdPushConstants2KHR | PFN_vkCmdPushConstants2(commands, info: Ptr<vk::PushConstantsInfoKHR>) {
        before info.get().map(|it| state.commands.of(commands).push_constants(it.offset, it.values()));
    }
    PFN_vkCmdPushDescriptorSetKHR | PFN_vkCmdPushDescriptorSet
        (commands, point: i32, layout: Handle, set: u32, count: u32, writes: Ptr<vk::WriteDescriptorSet>[count]) {
        before {
            let place = PushPlace { stages: BindPoint::stages_of(point), layout, set, chain: None };
            state.push(commands, place, writes);
        };
    }
    PFN_vkCmdPushDescriptorSet2KHR | PFN_vkCmdPushDescriptorSet2(commands, info: Ptr<vk::PushDescriptorSetInfoKHR>) {
        before {
            let info = info.get()?;
            let place = PushPlace { stages: info.stage_flags, layout: info.layout, set: info.set, chain: Some(info.p_next) };
            state.push(commands, place, info.writes());
        };
    }
    PFN_vkCmdPushDescriptorSetWithTemplateKHR | PFN_vkCmdPushDescriptorSetWithTemplate
        (commands, template: Handle, layout: Handle, set: u32, data: Ptr<u8>) {
        // SAFETY: the data comes with this template.
        before unsafe { state.push_template(commands, PushPlace { stages: 0, layout, set, chain: None }, template, data) };
    }
    PFN_vkCmdPushDescriptorSetWithTemplate2KHR | PFN_vkCmdPushDescriptorSetWithTemplate2
        (commands, info: Ptr<vk::PushDescriptorSetWithTemplateInfoKHR>) {
        before {
            let info = info.get()?;
            let place = PushPlace { stages: 0, layout: info.layout, set: info.set, chain: Some(info.p_next) };
            // SAFETY: the data comes with this template.
            unsafe { state.push_template(commands, place, info.descriptor_update_template, info.p_data) };
        };
    }
    PFN_vkCmdBindDescriptorBuffersEXT(commands, count: u32, infos: Ptr<vk::DescriptorBufferBindingInfoEXT>[count]) {
        before state.commands.of(commands).bind_descriptor_buffers(infos);
    }
    PFN_vkCmdSetDescriptorBufferOffsetsEXT
        (commands, point: i32, layout: Handle, first: u32, count: u32, indices: Ptr<u32>[count], offsets: Ptr<u64>[count]) {
        before state.commands.of(commands).set_buffer_offsets(BindPoint::stages_of(point), first, indices, offsets);
    }
    PFN_vkCmdSetDescriptorBufferOffsets2EXT(commands, info: Ptr<vk::SetDescriptorBufferOffsetsInfoEXT>) {
        before {
            let info = info.get()?;
            let (indices, offsets) = (info.indices(), info.offsets());
            state.commands.of(commands).set_buffer_offsets(info.stage_flags, info.first_set, indices, offsets);
        };
    }

    PFN_vkCmdDraw(commands, count: u32, instances: u32, first: u32, first_instance: u32) {
        draws Graphics, Counts { count, instances, first, vertex_offset: None, first_instance };
    }
    PFN_vkCmdDrawIndexed(commands, count: u32, instances: u32, first: u32, offset: i32, first_instance: u32) {
        draws Graphics, Counts { count, instances, first, vertex_offset: Some(offset), first_instance };
    }
    // Of the other draws' arguments, only the sizes matter here.
    PFN_vkCmdDrawIndirect2KHR | PFN_vkCmdDrawIndexedIndirect2KHR | PFN_vkCmdDrawIndirectCount2KHR
        | PFN_vkCmdDrawIndexedIndirectCount2KHR | PFN_vkCmdDrawMeshTasksIndirect2EXT
        | PFN_vkCmdDrawMeshTasksIndirectCount2EXT(commands, a: Opaque) {
        newer than ash;
        draws Graphics;
    }
    PFN_vkCmdDrawIndirectByteCount2EXT(commands, a: u32, b: u32, c: Opaque, d: u32, e: u32) {
        newer than ash;
        draws Graphics;
    }
    PFN_vkCmdDispatchIndirect2KHR(commands, a: Opaque) {
        newer than ash;
        draws Compute;
    }
    PFN_vkCmdDrawIndirect | PFN_vkCmdDrawIndexedIndirect | PFN_vkCmdDrawMeshTasksIndirectEXT
        | PFN_vkCmdDrawMeshTasksIndirectNV(commands, a: Handle, b: u64, c: u32, d: u32) { draws Graphics; }
    PFN_vkCmdDrawIndirectCount | PFN_vkCmdDrawIndirectCountKHR | PFN_vkCmdDrawIndirectCountAMD
        | PFN_vkCmdDrawIndexedIndirectCount | PFN_vkCmdDrawIndexedIndirectCountKHR | PFN_vkCmdDrawIndexedIndirectCountAMD
        | PFN_vkCmdDrawMeshTasksIndirectCountEXT | PFN_vkCmdDrawMeshTasksIndirectCountNV
        (commands, a: Handle, b: u64, c: Handle, d: u64, e: u32, f: u32) { draws Graphics; }
    PFN_vkCmdDrawIndirectByteCountEXT(commands, a: u32, b: u32, c: Handle, d: u64, e: u32, f: u32) { draws Graphics; }
    PFN_vkCmdDrawMultiEXT(commands, a: u32, b: Opaque, c: u32, d: u32, e: u32) { draws Graphics; }
    PFN_vkCmdDrawMultiIndexedEXT(commands, a: u32, b: Opaque, c: u32, d: u32, e: u32, f: Opaque) { draws Graphics; }
    PFN_vkCmdDrawMeshTasksEXT(commands, x: u32, y: u32, z: u32) { draws Graphics; }
    PFN_vkCmdDrawMeshTasksNV(commands, a: u32, b: u32) { draws Graphics; }
    PFN_vkCmdDispatch(commands, x: u32, y: u32, z: u32) { draws Compute; }
    PFN_vkCmdDispatchIndirect(commands, a: Handle, b: u64) { draws Compute; }
    PFN_vkCmdDispatchBase | PFN_vkCmdDispatchBaseKHR(commands, a: u32, b: u32, c: u32, x: u32, y: u32, z: u32) {
        draws Compute;
    }
    PFN_vkCmdTraceRaysKHR(commands, a: Opaque, b: Opaque, c: Opaque, d: Opaque, x: u32, y: u32, z: u32) {
        draws RayTracing;
    }
    PFN_vkCmdTraceRaysIndirectKHR(commands, a: Opaque, b: Opaque, c: Opaque, d: Opaque, e: u64) { draws RayTracing; }
    PFN_vkCmdTraceRaysIndirect2KHR(commands, a: u64) { draws RayTracing; }

    // A submit is recorded before the driver gets it, so that a use which crashes the driver is in the recording.
    PFN_vkQueueSubmit(queue, count: u32, infos: Ptr<vk::SubmitInfo>[count], fence: Handle) {
        -> VkResult;
        alters more = state.submit(queue, infos) => (more.batches.len() as u32, Ptr::new(more.batches.as_ptr()), fence);
        after result => state.camera.copier.as_mut()?.submitted(queue, result == SUCCESS);
    }
    PFN_vkQueueSubmit2 | PFN_vkQueueSubmit2KHR(queue, count: u32, infos: Ptr<vk::SubmitInfo2>[count], fence: Handle) {
        -> VkResult;
        alters more = state.submit(queue, infos) => (more.batches.len() as u32, Ptr::new(more.batches.as_ptr()), fence);
        after result => state.camera.copier.as_mut()?.submitted(queue, result == SUCCESS);
    }
    PFN_vkQueuePresentKHR(queue, info: Ptr<vk::PresentInfoKHR>) {
        -> VkResult;
        after result => state.camera.present(&state.images.presented(info.get()?), &mut state.recorder.journal);
    }

    // Once a program knows that its work is done, it may end without another call.
    PFN_vkQueueWaitIdle | PFN_vkDeviceWaitIdle(object) {
        -> VkResult;
        made state.collect();
    }
    PFN_vkWaitForFences(device, count: u32, fences: Opaque, is_for_all: u32, timeout: u64) {
        -> VkResult;
        made state.collect();
    }
    PFN_vkGetFenceStatus(device, fence: Handle) {
        -> VkResult;
        made state.collect();
    }
    PFN_vkWaitSemaphores | PFN_vkWaitSemaphoresKHR(device, info: Opaque, timeout: u64) {
        -> VkResult;
        made state.collect();
    }
    PFN_vkGetSemaphoreCounterValue | PFN_vkGetSemaphoreCounterValueKHR(device, semaphore: Handle, value: Opaque) {
        -> VkResult;
        made state.collect();
    }
}
