//! Shader modules, pipelines and shader objects.

use std::ffi::c_char;

use super::area::{Area, Window};
use super::descriptors::{Descriptors, SetLayouts};
use super::spirv::{self, Declared, Kind};
use super::table::{Object, Shared, Table, identity};
use super::vertices::VertexInput;
use super::vk::{self, Handle, Ptr};

pub struct Module {
    pub identity: u64,
    /// Empty unless it may be recorded.
    pub code: Vec<u8>,
    pub declared: Vec<Declared>,
}

impl Module {
    fn new(code: &[u8]) -> Self {
        let (declared, has_vertex_shader) = spirv::read(code);
        let has_texture = declared.iter().any(|it| it.kind == Kind::Texture);
        let kept = if has_texture || has_vertex_shader { code.to_vec() } else { Vec::new() };
        Self { identity: identity(code), code: kept, declared }
    }

    fn has_images(&self) -> bool {
        self.declared.iter().any(|it| matches!(it.kind, Kind::Texture | Kind::StorageImage))
    }
}

#[derive(Clone)]
pub struct Stage {
    pub identity: u64,
    pub flag: u32,
    /// `None` if the program gave a binary or an identifier in place of SPIR-V.
    pub module: Option<Shared<Module>>,
    pub entry: String,
    pub constants: Vec<(u32, Vec<u8>)>,
}

impl Stage {
    fn new(
        flag: u32,
        module: Option<Shared<Module>>,
        entry: Ptr<c_char>,
        specialization: Ptr<vk::SpecializationInfo>,
    ) -> Self {
        let mut constants = Vec::new();
        if let Some(info) = specialization.get() {
            for entry in info.entries() {
                let bytes = info.data().iter().skip(entry.offset as usize).take(entry.size);
                constants.push((entry.constant_id, bytes.copied().collect()));
            }
        }
        let entry = entry.text().unwrap_or_default();
        let identity = identity((flag, module.as_ref().map(|it| it.identity), &entry, &constants));
        Self { identity, flag, module, entry, constants }
    }

    pub fn may_use_images(&self) -> bool {
        self.module.as_ref().is_none_or(|module| module.has_images())
    }
}

/// A pipeline, or a shader object.
pub struct Program {
    pub stages: Vec<Stage>,
    pub layouts: SetLayouts,
    /// How it was made, as a case's `pipeline` spells it.
    pub path: &'static str,
    pub fixed: Fixed,
}

/// The state that binding a pipeline sets, where that is not dynamic.
#[derive(Clone, Default)]
pub struct Fixed {
    pub window: Window,
    pub vertex_input: Option<VertexInput>,
}

impl Fixed {
    /// A member that the specification has the driver ignore may point anywhere.
    fn new(info: &vk::GraphicsPipelineCreateInfo, parts: u32, stages: &[vk::PipelineShaderStageCreateInfo]) -> Self {
        use vk::dynamic::*;
        let dynamic = info.p_dynamic_state.get().map_or(&[][..], |it| it.states());
        let is_fixed = |states: &[i32]| !states.iter().any(|it| dynamic.contains(it));
        let has_mesh = stages.iter().any(|it| it.stage == vk::stage::MESH_EXT);
        let has_input =
            parts & vk::library_part::VERTEX_INPUT_INTERFACE != 0 && !has_mesh && is_fixed(&[VERTEX_INPUT_EXT]);
        let input = has_input.then(|| info.p_vertex_input_state.get()).flatten();
        let vertex_input = input.map(|it| VertexInput::of_pipeline(it, is_fixed(&[VERTEX_INPUT_BINDING_STRIDE])));

        let [has_viewport, has_scissor] =
            [[VIEWPORT, VIEWPORT_WITH_COUNT], [SCISSOR, SCISSOR_WITH_COUNT]].map(|it| is_fixed(&it));
        let discards = || info.p_rasterization_state.get().is_none_or(|it| it.rasterizer_discard_enable != 0);
        let has_state = parts & vk::library_part::PRE_RASTERIZATION_SHADERS != 0
            && (has_viewport || has_scissor)
            && !(is_fixed(&[RASTERIZER_DISCARD_ENABLE]) && discards());
        let state = has_state.then(|| info.p_viewport_state.get()).flatten();
        let viewport = state.filter(|_| has_viewport).and_then(|it| it.p_viewports.get()).map(Area::from);
        let scissor = state.filter(|_| has_scissor).and_then(|it| it.p_scissors.get()).map(Area::from);
        Self { window: Window { viewport, scissor }, vertex_input }
    }
}

#[derive(Default)]
pub struct Programs {
    pub modules: Table<Module>,
    pub pipelines: Table<Program>,
    pub shaders: Table<Program>,
}

/// What the three kinds of pipeline have in common.
pub struct PipelineParts<'a> {
    stages: &'a [vk::PipelineShaderStageCreateInfo],
    libraries: &'a [Handle],
    layout: Handle,
    path: &'static str,
    fixed: Fixed,
}

fn handles(libraries: Option<&vk::PipelineLibraryCreateInfoKHR>) -> &[Handle] {
    libraries.map_or(&[], |it| it.libraries())
}

impl<'a> From<&'a vk::GraphicsPipelineCreateInfo> for PipelineParts<'a> {
    fn from(info: &'a vk::GraphicsPipelineCreateInfo) -> Self {
        use vk::library_part::{FRAGMENT_SHADER, PRE_RASTERIZATION_SHADERS};
        let libraries = handles(info.p_next.find());
        let flags =
            info.p_next.find::<vk::PipelineCreateFlags2CreateInfoKHR>().map_or(info.flags, |it| it.flags as u32);
        let parts = match info.p_next.find::<vk::GraphicsPipelineLibraryCreateInfoEXT>() {
            Some(parts) => parts.flags,
            None if libraries.is_empty() && flags & vk::pipeline_flag::LIBRARY_KHR == 0 => u32::MAX,
            None => 0,
        };
        // `pStages` is ignored, and may point anywhere, unless this call defines a part that has shaders.
        let has_stages = parts & (PRE_RASTERIZATION_SHADERS | FRAGMENT_SHADER) != 0;
        // SAFETY: that is its length wherever it is not ignored.
        let stages = unsafe { info.p_stages.slice(if has_stages { info.stage_count } else { 0 }) };
        let path = match flags & vk::pipeline_flag::LINK_TIME_OPTIMIZATION_EXT {
            _ if libraries.is_empty() => "whole",
            0 => "pipeline-library",
            _ => "pipeline-library-optimised",
        };
        Self { stages, libraries, layout: info.layout, path, fixed: Fixed::new(info, parts, stages) }
    }
}

impl<'a> From<&'a vk::ComputePipelineCreateInfo> for PipelineParts<'a> {
    fn from(info: &'a vk::ComputePipelineCreateInfo) -> Self {
        Self {
            stages: std::slice::from_ref(&info.stage),
            libraries: &[],
            layout: info.layout,
            path: "whole",
            fixed: Fixed::default(),
        }
    }
}

impl<'a> From<&'a vk::RayTracingPipelineCreateInfoKHR> for PipelineParts<'a> {
    fn from(info: &'a vk::RayTracingPipelineCreateInfoKHR) -> Self {
        let libraries = handles(info.p_library_info.get());
        Self { stages: info.stages(), libraries, layout: info.layout, path: "whole", fixed: Fixed::default() }
    }
}

impl Programs {
    pub fn create_module(&mut self, info: &vk::ShaderModuleCreateInfo, handle: Handle) {
        self.modules.insert(handle, Module::new(info.code()));
    }

    /// A call that fails may still make some of its pipelines. The others' handles are null.
    pub fn create_pipelines<'a, I>(&mut self, infos: &'a [I], made: &[Handle], descriptors: &Descriptors)
    where
        &'a I: Into<PipelineParts<'a>>,
    {
        for (info, &handle) in infos.iter().zip(made).filter(|(_, handle)| **handle != 0) {
            let program = self.pipeline(info.into(), descriptors);
            self.pipelines.insert(handle, program);
        }
    }

    fn pipeline(&self, parts: PipelineParts, descriptors: &Descriptors) -> Program {
        let stage = |info: &vk::PipelineShaderStageCreateInfo| {
            let inline = || Some(Object::new(Module::new(info.p_next.find::<vk::ShaderModuleCreateInfo>()?.code())));
            Stage::new(
                info.stage,
                self.modules.get(info.module).or_else(inline),
                info.p_name,
                info.p_specialization_info,
            )
        };
        let mut program = Program {
            stages: parts.stages.iter().map(stage).collect(),
            layouts: descriptors.pipeline_layout(parts.layout, None),
            path: parts.path,
            fixed: parts.fixed,
        };
        for library in parts.libraries.iter().filter_map(|handle| self.pipelines.get(*handle)) {
            program.stages.extend(library.stages.iter().cloned());
            let (own, Fixed { window, vertex_input }) = (&mut program.fixed, library.fixed.clone());
            own.window = window.or(own.window);
            own.vertex_input = own.vertex_input.take().or(vertex_input);
            program.layouts.resize(program.layouts.len().max(library.layouts.len()), None);
            for (own, of_library) in program.layouts.iter_mut().zip(&library.layouts) {
                *own = own.take().or(of_library.clone());
            }
        }
        program
    }

    pub fn create_shaders(&mut self, infos: &[vk::ShaderCreateInfoEXT], made: &[Handle], descriptors: &Descriptors) {
        for (info, &handle) in infos.iter().zip(made) {
            let is_spirv = info.code_type == vk::code_type::SPIRV;
            let module = is_spirv.then(|| Object::new(Module::new(info.code())));
            let stages = vec![Stage::new(info.stage, module, info.p_name, info.p_specialization_info)];
            let layouts = descriptors.layouts_of(info.set_layouts());
            self.shaders.insert(handle, Program { stages, layouts, path: "shader-object", fixed: Fixed::default() });
        }
    }
}
