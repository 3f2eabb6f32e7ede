//! Each way of getting shaders to a command buffer. Constant 0 is set to 0.5.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use ash::ext::shader_object;
use ash::vk::{self, GraphicsPipelineLibraryFlagsEXT as Part, ShaderStageFlags as Stage};

use crate::bindings::{Layout, PUSH_RANGE, bind_point};
use crate::gpu::Scope;
use crate::options::{self, has};

pub const TARGET_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

pub enum Program {
    Pipeline(vk::Pipeline),
    Objects(Box<shader_object::Device>, Vec<vk::ShaderEXT>),
}

fn area() -> (vk::Viewport, vk::Rect2D) {
    let extent = options::extent();
    (vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0), extent.into())
}

impl Program {
    pub unsafe fn new(scope: &Scope, layout: Layout) -> Self {
        // Under `pipelines=N`, each has a gain of its own, and so is another use.
        static MADE: AtomicU16 = AtomicU16::new(0);
        let gain = 0.5 - f32::from(MADE.fetch_add(options::value("pipelines").is_some().into(), Relaxed)) / 10_000.0;
        let (entries, data) = ([vk::SpecializationMapEntry { constant_id: 0, offset: 4, size: 4 }], [9.0f32, gain]);
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&data));
        let stages = if has("compute") {
            &[("shader", Stage::COMPUTE)][..]
        } else {
            &[("vertex", Stage::VERTEX), ("shader", Stage::FRAGMENT)]
        };
        let codes = Vec::from_iter(stages.iter().map(|(key, stage)| (*stage, options::spirv(key))));
        if has("object") {
            return Self::objects(scope, layout, &codes, &constants);
        }
        // The modules are destroyed as soon as the pipeline is made.
        let modules = Scope::new(scope.gpu);
        let mut infos = Vec::from_iter(codes.iter().map(|(_, code)| vk::ShaderModuleCreateInfo::default().code(code)));
        let stages = Vec::from_iter(codes.iter().zip(&mut infos).map(|((stage, _), info)| {
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(*stage)
                .name(c"main")
                .specialization_info(&constants);
            if has("inline") {
                return stage.push_next(info);
            }
            stage.module(modules.own(scope.device.create_shader_module(info, None), ash::Device::destroy_shader_module))
        }));
        let flags = if has("buffer") { vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT } else { Default::default() };
        let pipeline = if has("compute") {
            let info = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stages[0]).layout(layout.pipeline);
            own(scope, scope.device.create_compute_pipelines(Default::default(), &[info], None))
        } else {
            graphics(scope, flags, &stages, layout)
        };
        Self::Pipeline(scope.gpu.name(pipeline, c"film pipeline"))
    }

    unsafe fn objects(
        scope: &Scope,
        layout: Layout,
        codes: &[(Stage, Vec<u32>)],
        constants: &vk::SpecializationInfo,
    ) -> Self {
        let (ext, sets) = (shader_object::Device::new(&scope.gpu.instance, scope.device), [layout.set]);
        let create = |kind, codes: &[(Stage, Vec<u8>)]| {
            let infos = Vec::from_iter(codes.iter().map(|(stage, code)| {
                let next = if *stage == Stage::VERTEX { Stage::FRAGMENT } else { Stage::empty() };
                let info = vk::ShaderCreateInfoEXT::default().stage(*stage).next_stage(next).code_type(kind).code(code);
                info.name(c"main").set_layouts(&sets).push_constant_ranges(&[PUSH_RANGE]).specialization_info(constants)
            }));
            let (shaders, ext) = (ext.create_shaders(&infos, None).unwrap(), ext.clone());
            let all = shaders.clone();
            scope.at_end(move || all.iter().for_each(|shader| ext.destroy_shader(*shader, None)));
            shaders
        };
        let codes = Vec::from_iter(codes.iter().map(|(stage, code)| (*stage, bytemuck::cast_slice(code).to_vec())));
        let mut shaders = create(vk::ShaderCodeTypeEXT::SPIRV, &codes);
        if has("binary") {
            let binaries =
                codes.iter().zip(&shaders).map(|((stage, _), it)| (*stage, ext.get_shader_binary_data(*it).unwrap()));
            shaders = create(vk::ShaderCodeTypeEXT::BINARY, &Vec::from_iter(binaries));
        }
        Self::Objects(Box::new(ext), shaders)
    }

    pub unsafe fn bind(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let (ext, shaders) = match self {
            Self::Pipeline(pipeline) => return device.cmd_bind_pipeline(commands, bind_point(), *pipeline),
            Self::Objects(ext, shaders) => (ext, shaders),
        };
        ext.cmd_bind_shaders(commands, &[Stage::VERTEX, Stage::FRAGMENT], shaders);
        ext.cmd_set_viewport_with_count(commands, &[area().0]);
        ext.cmd_set_scissor_with_count(commands, &[area().1]);
        ext.cmd_set_vertex_input(commands, &[], &[]);
        ext.cmd_set_primitive_topology(commands, vk::PrimitiveTopology::TRIANGLE_LIST);
        ext.cmd_set_primitive_restart_enable(commands, false);
        ext.cmd_set_rasterizer_discard_enable(commands, false);
        ext.cmd_set_polygon_mode(commands, vk::PolygonMode::FILL);
        ext.cmd_set_cull_mode(commands, vk::CullModeFlags::NONE);
        ext.cmd_set_front_face(commands, vk::FrontFace::CLOCKWISE);
        ext.cmd_set_rasterization_samples(commands, vk::SampleCountFlags::TYPE_1);
        ext.cmd_set_sample_mask(commands, vk::SampleCountFlags::TYPE_1, &[1]);
        ext.cmd_set_alpha_to_coverage_enable(commands, false);
        ext.cmd_set_depth_test_enable(commands, false);
        ext.cmd_set_depth_write_enable(commands, false);
        ext.cmd_set_depth_bias_enable(commands, false);
        ext.cmd_set_stencil_test_enable(commands, false);
        ext.cmd_set_color_blend_enable(commands, 0, &[0]);
        ext.cmd_set_color_write_mask(commands, 0, &[vk::ColorComponentFlags::RGBA]);
    }
}

unsafe fn own(scope: &Scope, made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> vk::Pipeline {
    scope.own(Ok(made.unwrap()[0]), ash::Device::destroy_pipeline)
}

unsafe fn graphics(
    scope: &Scope,
    flags: vk::PipelineCreateFlags,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: Layout,
) -> vk::Pipeline {
    let (viewports, scissors) = ([area().0], [area().1]);
    let (input, depth) = Default::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let attachments =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let whole = vk::GraphicsPipelineCreateInfo::default()
        .flags(flags)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout.pipeline);
    let create = |info: vk::GraphicsPipelineCreateInfo| {
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[TARGET_FORMAT]);
        own(scope, scope.device.create_graphics_pipelines(Default::default(), &[info.push_next(&mut rendering)], None))
    };
    if !has("library") {
        return create(whole.stages(stages));
    }
    let parts = [
        (Part::VERTEX_INPUT_INTERFACE | Part::PRE_RASTERIZATION_SHADERS, &stages[..1]),
        (Part::FRAGMENT_SHADER, &stages[1..]),
        (Part::FRAGMENT_OUTPUT_INTERFACE, &[]),
    ];
    let libraries = parts.map(|(part, stages)| {
        let mut part = vk::GraphicsPipelineLibraryCreateInfoEXT::default().flags(part);
        create(whole.flags(flags | vk::PipelineCreateFlags::LIBRARY_KHR).stages(stages).push_next(&mut part))
    });
    let mut libraries = vk::PipelineLibraryCreateInfoKHR::default().libraries(&libraries);
    create(vk::GraphicsPipelineCreateInfo::default().flags(flags).layout(layout.pipeline).push_next(&mut libraries))
}
