//! The structures that describe devices, objects and bindings.

use std::ffi::c_char;

use super::*;

structures! {
    BaseInStructure { s_type: i32, p_next: Ptr<BaseInStructure>, };
    ApplicationInfo = 0 {
        p_application_name: Opaque, application_version: u32, p_engine_name: Opaque, engine_version: u32,
        api_version: u32,
    };
    InstanceCreateInfo = 1 { flags: u32, p_application_info: Ptr<ApplicationInfo>, } "..";
    DeviceCreateInfo = 3 {
        flags: u32, queue_create_info_count: u32, p_queue_create_infos: Ptr<DeviceQueueCreateInfo>,
        enabled_layer_count: u32, pp_enabled_layer_names: Opaque, enabled_extension_count: u32,
        pp_enabled_extension_names: Ptr<Ptr<c_char>>,
    } "..";
    DeviceQueueCreateInfo = 2 { flags: u32, queue_family_index: u32, queue_count: u32, p_queue_priorities: Opaque, };
    DeviceGroupDeviceCreateInfo = 1_000_070_001 { physical_device_count: u32, } "..";
    PhysicalDeviceSamplerYcbcrConversionFeatures = 1_000_156_004 { sampler_ycbcr_conversion: u32, };
    PhysicalDeviceVulkan11Features = 49 {
        storage_buffer16_bit_access: u32, uniform_and_storage_buffer16_bit_access: u32, storage_push_constant16: u32,
        storage_input_output16: u32, multiview: u32, multiview_geometry_shader: u32, multiview_tessellation_shader: u32,
        variable_pointers_storage_buffer: u32, variable_pointers: u32, protected_memory: u32,
        sampler_ycbcr_conversion: u32, shader_draw_parameters: u32,
    };
    PhysicalDeviceRGBA10X6FormatsFeaturesEXT = 1_000_344_000 { format_rgba10x6_without_y_cb_cr_sampler: u32, };
    DebugUtilsObjectNameInfoEXT = 1_000_128_000 {
        object_type: i32, object_handle: Handle, p_object_name: Ptr<c_char>,
    };

    PhysicalDeviceProperties {
        api_version: u32, driver_version: u32, vendor_id: u32, device_id: u32, device_type: i32, device_name: [u8; 256],
        pipeline_cache_uuid: [u8; 16], limits: Limits, sparse_properties: [u32; 5],
    };
    PhysicalDeviceProperties2 = 1_000_059_001 { properties: PhysicalDeviceProperties, };
    PhysicalDeviceIDProperties = 1_000_071_004 {
        device_uuid: [u8; 16], driver_uuid: [u8; 16], device_luid: [u8; 8], device_node_mask: u32,
        device_luid_valid: u32,
    };
    PhysicalDeviceDescriptorBufferPropertiesEXT = 1_000_316_000 {
        combined_image_sampler_descriptor_single_array: u32, bufferless_push_descriptors: u32,
        allow_sampler_image_view_post_submit_creation: u32, descriptor_buffer_offset_alignment: u64,
        max_descriptor_buffer_bindings: u32, max_resource_descriptor_buffer_bindings: u32,
        max_sampler_descriptor_buffer_bindings: u32, max_embedded_immutable_sampler_bindings: u32,
        max_embedded_immutable_samplers: u32, buffer_capture_replay_descriptor_data_size: usize,
        image_capture_replay_descriptor_data_size: usize, image_view_capture_replay_descriptor_data_size: usize,
        sampler_capture_replay_descriptor_data_size: usize,
        acceleration_structure_capture_replay_descriptor_data_size: usize, sampler_descriptor_size: usize,
        combined_image_sampler_descriptor_size: usize, sampled_image_descriptor_size: usize,
        storage_image_descriptor_size: usize, uniform_texel_buffer_descriptor_size: usize,
        robust_uniform_texel_buffer_descriptor_size: usize, storage_texel_buffer_descriptor_size: usize,
        robust_storage_texel_buffer_descriptor_size: usize, uniform_buffer_descriptor_size: usize,
        robust_uniform_buffer_descriptor_size: usize, storage_buffer_descriptor_size: usize,
        robust_storage_buffer_descriptor_size: usize, input_attachment_descriptor_size: usize,
        acceleration_structure_descriptor_size: usize, max_sampler_descriptor_buffer_range: u64,
        max_resource_descriptor_buffer_range: u64, sampler_descriptor_buffer_address_space_size: u64,
        resource_descriptor_buffer_address_space_size: u64, descriptor_buffer_address_space_size: u64,
    };
    QueueFamilyProperties {
        queue_flags: u32, queue_count: u32, timestamp_valid_bits: u32, min_image_transfer_granularity: [u32; 3],
    };
    MemoryType { property_flags: u32, heap_index: u32, };
    MemoryHeap { size: u64, flags: u32, };
    PhysicalDeviceMemoryProperties {
        memory_type_count: u32, memory_types: [MemoryType; 32], memory_heap_count: u32, memory_heaps: [MemoryHeap; 16],
    };
    FormatProperties { linear_tiling_features: u32, optimal_tiling_features: u32, buffer_features: u32, };
    FormatProperties2 = 1_000_059_002 { format_properties: FormatProperties, };
    DrmFormatModifierPropertiesEXT {
        drm_format_modifier: u64, drm_format_modifier_plane_count: u32, drm_format_modifier_tiling_features: u32,
    };
    DrmFormatModifierPropertiesListEXT = 1_000_158_000 {
        drm_format_modifier_count: u32, p_drm_format_modifier_properties: *mut DrmFormatModifierPropertiesEXT,
    };

    MemoryAllocateInfo = 5 { allocation_size: u64, memory_type_index: u32, };
    MemoryMapInfoKHR = 1_000_271_000 { flags: u32, memory: Handle, offset: u64, size: u64, };
    MemoryUnmapInfoKHR = 1_000_271_001 { flags: u32, memory: Handle, };
    BufferCreateInfo = 12 {
        flags: u32, size: u64, usage: u32, sharing_mode: i32, queue_family_index_count: u32,
        p_queue_family_indices: Opaque,
    };
    MemoryRequirements { size: u64, alignment: u64, memory_type_bits: u32, };
    BindBufferMemoryInfo = 1_000_157_000 { buffer: Handle, memory: Handle, memory_offset: u64, };
    BufferDeviceAddressInfo = 1_000_244_001 { buffer: Handle, };
    CopyBufferInfo2 = 1_000_337_000 { src_buffer: Handle, dst_buffer: Handle, } "..";

    ImageCreateInfo = 14 {
        flags: u32, image_type: i32, format: i32, extent: [u32; 3], mip_levels: u32, array_layers: u32, samples: u32,
        tiling: i32, usage: u32, sharing_mode: i32, queue_family_index_count: u32, p_queue_family_indices: Opaque,
        initial_layout: i32,
    };
    ImageFormatListCreateInfo = 1_000_147_000 { view_format_count: u32, } "..";
    ExternalMemoryImageCreateInfo = 1_000_072_001 { handle_types: u32, };
    ImageSwapchainCreateInfoKHR = 1_000_060_008 { swapchain: Handle, };
    ImageFormatProperties {
        max_extent: [u32; 3], max_mip_levels: u32, max_array_layers: u32, sample_counts: u32, max_resource_size: u64,
    };
    DeviceImageMemoryRequirements = 1_000_413_003 { p_create_info: Ptr<ImageCreateInfo>, plane_aspect: u32, };
    DeviceImageSubresourceInfoKHR = 1_000_470_004 { p_create_info: Ptr<ImageCreateInfo>, p_subresource: Opaque, };
    BindImageMemoryInfo = 1_000_157_001 { image: Handle, memory: Handle, memory_offset: u64, };
    SwapchainCreateInfoKHR = 1_000_001_000 {
        flags: u32, surface: Handle, min_image_count: u32, image_format: i32, image_color_space: i32,
        image_extent: [u32; 2], image_array_layers: u32, image_usage: u32, image_sharing_mode: i32,
        queue_family_index_count: u32, p_queue_family_indices: Opaque, pre_transform: u32, composite_alpha: u32,
        present_mode: i32, clipped: u32, old_swapchain: Handle,
    };
    SurfaceCapabilitiesKHR {
        min_image_count: u32, max_image_count: u32, current_extent: [u32; 2], min_image_extent: [u32; 2],
        max_image_extent: [u32; 2], max_image_array_layers: u32, supported_transforms: u32, current_transform: u32,
        supported_composite_alpha: u32, supported_usage_flags: u32,
    };
    PresentInfoKHR = 1_000_001_001 {
        wait_semaphore_count: u32, p_wait_semaphores: Opaque, swapchain_count: u32, p_swapchains: Ptr<Handle>,
        p_image_indices: Ptr<u32>,
    } "..";
    ImageViewUsageCreateInfo = 1_000_117_002 { usage: u32, };
    ImageSubresourceRange {
        aspect_mask: u32, base_mip_level: u32, level_count: u32, base_array_layer: u32, layer_count: u32,
    };
    ImageViewCreateInfo = 15 {
        flags: u32, image: Handle, view_type: i32, format: i32, components: [i32; 4],
        subresource_range: ImageSubresourceRange,
    };
    SamplerYcbcrConversionCreateInfo = 1_000_156_000 {
        format: i32, ycbcr_model: i32, ycbcr_range: i32, components: [i32; 4], x_chroma_offset: i32,
        y_chroma_offset: i32, chroma_filter: i32, force_explicit_reconstruction: u32,
    };
    SamplerYcbcrConversionInfo = 1_000_156_001 { conversion: Handle, };
    SamplerReductionModeCreateInfo = 1_000_130_001 { reduction_mode: i32, };
    SamplerCreateInfo = 31 {
        flags: u32, mag_filter: i32, min_filter: i32, mipmap_mode: i32, address_mode_u: i32, address_mode_v: i32,
        address_mode_w: i32, mip_lod_bias: f32, anisotropy_enable: u32, max_anisotropy: f32, compare_enable: u32,
        compare_op: i32, min_lod: f32, max_lod: f32, border_color: i32, unnormalized_coordinates: u32,
    };

    DescriptorSetLayoutBinding {
        binding: u32, descriptor_type: i32, descriptor_count: u32, stage_flags: u32, p_immutable_samplers: Ptr<Handle>,
    };
    DescriptorSetLayoutCreateInfo = 32 { flags: u32, binding_count: u32, p_bindings: Ptr<DescriptorSetLayoutBinding>, };
    PushConstantRange { stage_flags: u32, offset: u32, size: u32, };
    PipelineLayoutCreateInfo = 30 {
        flags: u32, set_layout_count: u32, p_set_layouts: Ptr<Handle>, push_constant_range_count: u32,
        p_push_constant_ranges: Ptr<PushConstantRange>,
    };
    DescriptorPoolSize { ty: i32, descriptor_count: u32, };
    DescriptorPoolCreateInfo = 33 {
        flags: u32, max_sets: u32, pool_size_count: u32, p_pool_sizes: Ptr<DescriptorPoolSize>,
    };
    DescriptorSetAllocateInfo = 34 { descriptor_pool: Handle, descriptor_set_count: u32, p_set_layouts: Ptr<Handle>, };
    DescriptorImageInfo { sampler: Handle, image_view: Handle, image_layout: i32, };
    DescriptorBufferInfo { buffer: Handle, offset: u64, range: u64, };
    WriteDescriptorSet = 35 {
        dst_set: Handle, dst_binding: u32, dst_array_element: u32, descriptor_count: u32, descriptor_type: i32,
        p_image_info: Ptr<u8>, p_buffer_info: Ptr<u8>, p_texel_buffer_view: Opaque,
    };
    WriteDescriptorSetInlineUniformBlock = 1_000_138_002 { data_size: u32, p_data: Ptr<u8>, };
    CopyDescriptorSet = 36 {
        src_set: Handle, src_binding: u32, src_array_element: u32, dst_set: Handle, dst_binding: u32,
        dst_array_element: u32, descriptor_count: u32,
    };
    DescriptorUpdateTemplateEntry {
        dst_binding: u32, dst_array_element: u32, descriptor_count: u32, descriptor_type: i32, offset: usize,
        stride: usize,
    };
    DescriptorUpdateTemplateCreateInfo = 1_000_085_000 {
        flags: u32, descriptor_update_entry_count: u32, p_descriptor_update_entries: Ptr<DescriptorUpdateTemplateEntry>,
        template_type: i32, descriptor_set_layout: Handle, pipeline_bind_point: i32,
    } "..";
    DescriptorGetInfoEXT = 1_000_316_004 { ty: i32, data: DescriptorData, };
    DescriptorAddressInfoEXT = 1_000_316_003 { address: u64, range: u64, format: i32, };
    DescriptorBufferBindingInfoEXT = 1_000_316_011 { address: u64, usage: u32, };

    ShaderModuleCreateInfo = 16 { flags: u32, code_size: usize, p_code: Ptr<u8>, };
    SpecializationMapEntry { constant_id: u32, offset: u32, size: usize, };
    SpecializationInfo {
        map_entry_count: u32, p_map_entries: Ptr<SpecializationMapEntry>, data_size: usize, p_data: Ptr<u8>,
    };
    PipelineShaderStageCreateInfo = 18 {
        flags: u32, stage: u32, module: Handle, p_name: Ptr<c_char>, p_specialization_info: Ptr<SpecializationInfo>,
    };
    GraphicsPipelineCreateInfo = 28 {
        flags: u32, stage_count: u32, p_stages: Ptr<PipelineShaderStageCreateInfo>,
        p_vertex_input_state: Ptr<PipelineVertexInputStateCreateInfo>, p_input_assembly_state: Opaque,
        p_tessellation_state: Opaque, p_viewport_state: Ptr<PipelineViewportStateCreateInfo>,
        p_rasterization_state: Ptr<PipelineRasterizationStateCreateInfo>, p_multisample_state: Opaque,
        p_depth_stencil_state: Opaque, p_color_blend_state: Opaque,
        p_dynamic_state: Ptr<PipelineDynamicStateCreateInfo>, layout: Handle, render_pass: Handle, subpass: u32,
        base_pipeline_handle: Handle, base_pipeline_index: i32,
    };
    ComputePipelineCreateInfo = 29 {
        flags: u32, stage: PipelineShaderStageCreateInfo, layout: Handle, base_pipeline_handle: Handle,
        base_pipeline_index: i32,
    };
    RayTracingPipelineCreateInfoKHR = 1_000_150_015 {
        flags: u32, stage_count: u32, p_stages: Ptr<PipelineShaderStageCreateInfo>, group_count: u32, p_groups: Opaque,
        max_pipeline_ray_recursion_depth: u32, p_library_info: Ptr<PipelineLibraryCreateInfoKHR>,
        p_library_interface: Opaque, p_dynamic_state: Opaque, layout: Handle, base_pipeline_handle: Handle,
        base_pipeline_index: i32,
    };
    PipelineLibraryCreateInfoKHR = 1_000_290_000 { library_count: u32, p_libraries: Ptr<Handle>, };
    GraphicsPipelineLibraryCreateInfoEXT = 1_000_320_002 { flags: u32, };
    PipelineCreateFlags2CreateInfoKHR = 1_000_470_005 { flags: u64, };
    ShaderCreateInfoEXT = 1_000_482_002 {
        flags: u32, stage: u32, next_stage: u32, code_type: i32, code_size: usize, p_code: Ptr<u8>, p_name: Ptr<c_char>,
        set_layout_count: u32, p_set_layouts: Ptr<Handle>, push_constant_range_count: u32,
        p_push_constant_ranges: Opaque, p_specialization_info: Ptr<SpecializationInfo>,
    };

    CommandBufferAllocateInfo = 40 { command_pool: Handle, level: i32, command_buffer_count: u32, };
    CommandPoolCreateInfo = 39 { flags: u32, queue_family_index: u32, };
    CommandBufferBeginInfo = 42 { flags: u32, p_inheritance_info: Opaque, };
    FenceCreateInfo = 8 { flags: u32, };
    BindDescriptorSetsInfoKHR = 1_000_545_003 {
        stage_flags: u32, layout: Handle, first_set: u32, descriptor_set_count: u32, p_descriptor_sets: Ptr<Handle>,
        dynamic_offset_count: u32, p_dynamic_offsets: Ptr<u32>,
    };
    PushConstantsInfoKHR = 1_000_545_004 {
        layout: Handle, stage_flags: u32, offset: u32, size: u32, p_values: Ptr<u8>,
    };
    PushDescriptorSetInfoKHR = 1_000_545_005 {
        stage_flags: u32, layout: Handle, set: u32, descriptor_write_count: u32,
        p_descriptor_writes: Ptr<WriteDescriptorSet>,
    };
    PushDescriptorSetWithTemplateInfoKHR = 1_000_545_006 {
        descriptor_update_template: Handle, layout: Handle, set: u32, p_data: Ptr<u8>,
    };
    SetDescriptorBufferOffsetsInfoEXT = 1_000_545_007 {
        stage_flags: u32, layout: Handle, first_set: u32, set_count: u32, p_buffer_indices: Ptr<u32>,
        p_offsets: Ptr<u64>,
    };
    SubmitInfo = 4 {
        wait_semaphore_count: u32, p_wait_semaphores: Opaque, p_wait_dst_stage_mask: Opaque, command_buffer_count: u32,
        p_command_buffers: Ptr<Dispatchable>, signal_semaphore_count: u32, p_signal_semaphores: Opaque,
    };
    CommandBufferSubmitInfo = 1_000_314_006 { command_buffer: Dispatchable, device_mask: u32, };
    DeviceGroupSubmitInfo = 1_000_060_005 { wait_semaphore_count: u32, } "..";
    ProtectedSubmitInfo = 1_000_145_000 { protected_submit: u32, };
    SemaphoreSubmitInfo = 1_000_314_005 { semaphore: Handle, value: u64, stage_mask: u64, device_index: u32, };
    SubmitInfo2 = 1_000_314_004 {
        flags: u32, wait_semaphore_info_count: u32, p_wait_semaphore_infos: Opaque, command_buffer_info_count: u32,
        p_command_buffer_infos: Ptr<CommandBufferSubmitInfo>, signal_semaphore_info_count: u32,
        p_signal_semaphore_infos: Ptr<SemaphoreSubmitInfo>,
    };
}

arrays! {
    DeviceCreateInfo.extensions = pp_enabled_extension_names[enabled_extension_count]: Ptr<c_char>;
    DescriptorSetLayoutCreateInfo.bindings = p_bindings[binding_count]: DescriptorSetLayoutBinding;
    PipelineLayoutCreateInfo.set_layouts = p_set_layouts[set_layout_count]: Handle;
    DescriptorSetAllocateInfo.set_layouts = p_set_layouts[descriptor_set_count]: Handle;
    DescriptorUpdateTemplateCreateInfo.entries =
        p_descriptor_update_entries[descriptor_update_entry_count]: DescriptorUpdateTemplateEntry;
    ShaderModuleCreateInfo.code = p_code[code_size]: u8;
    SpecializationInfo.entries = p_map_entries[map_entry_count]: SpecializationMapEntry;
    SpecializationInfo.data = p_data[data_size]: u8;
    RayTracingPipelineCreateInfoKHR.stages = p_stages[stage_count]: PipelineShaderStageCreateInfo;
    PipelineLibraryCreateInfoKHR.libraries = p_libraries[library_count]: Handle;
    ShaderCreateInfoEXT.code = p_code[code_size]: u8;
    ShaderCreateInfoEXT.set_layouts = p_set_layouts[set_layout_count]: Handle;
    BindDescriptorSetsInfoKHR.sets = p_descriptor_sets[descriptor_set_count]: Handle;
    BindDescriptorSetsInfoKHR.offsets = p_dynamic_offsets[dynamic_offset_count]: u32;
    PushConstantsInfoKHR.values = p_values[size]: u8;
    PushDescriptorSetInfoKHR.writes = p_descriptor_writes[descriptor_write_count]: WriteDescriptorSet;
    SetDescriptorBufferOffsetsInfoEXT.indices = p_buffer_indices[set_count]: u32;
    SetDescriptorBufferOffsetsInfoEXT.offsets = p_offsets[set_count]: u64;
    DeviceCreateInfo.queues = p_queue_create_infos[queue_create_info_count]: DeviceQueueCreateInfo;
    PresentInfoKHR.swapchains = p_swapchains[swapchain_count]: Handle;
    PresentInfoKHR.indices = p_image_indices[swapchain_count]: u32;
    SubmitInfo2.signals = p_signal_semaphore_infos[signal_semaphore_info_count]: SemaphoreSubmitInfo;
    SubmitInfo.buffers = p_command_buffers[command_buffer_count]: Dispatchable;
    SubmitInfo2.buffers = p_command_buffer_infos[command_buffer_info_count]: CommandBufferSubmitInfo;
}

impl ImageCreateInfo {
    /// Whether its memory may be imported or exported.
    pub fn is_external(&self) -> bool {
        self.p_next.find::<ExternalMemoryImageCreateInfo>().is_some_and(|it| it.handle_types != 0)
    }
}

impl SwapchainCreateInfoKHR {
    /// The parameters that the specification gives its images.
    pub fn image(&self) -> ImageCreateInfo {
        let flag = |own: u32, of_image: u32| if self.flags & own == 0 { 0 } else { of_image };
        ImageCreateInfo {
            flags: flag(swapchain_flag::PROTECTED, image_flag::PROTECTED)
                | flag(swapchain_flag::MUTABLE_FORMAT, image_flag::MUTABLE_FORMAT | image_flag::EXTENDED_USAGE),
            image_type: image_type::TYPE_2D,
            format: self.image_format,
            extent: [self.image_extent[0], self.image_extent[1], 1],
            mip_levels: 1,
            array_layers: self.image_array_layers,
            samples: 1,
            usage: self.image_usage,
            sharing_mode: self.image_sharing_mode,
            ..blank(std::ptr::null())
        }
    }
}
