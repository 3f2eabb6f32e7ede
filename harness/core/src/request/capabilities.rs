//! What a SPIR-V module asks of a device, after the specification's appendix on the SPIR-V environment.

use ash::vk;
use spirv::{Capability, ExecutionMode, Op};

use super::{DeviceInfo, ShaderStage};
use crate::model::Stage;
use crate::model::spirv_words::{Words, string_bytes};

/// A version, capability or extension that a module declares, and the device support that permits it.
#[derive(Debug, PartialEq, Eq)]
pub struct Demand {
    pub what: String,
    /// Features, extensions, versions and properties, any one of which will do. Empty: none that chromacheck enables.
    pub any_of: &'static [&'static str],
}

const ALWAYS: &[&str] = &["VK_VERSION_1_1"];

impl ShaderStage {
    /// The module's version, capabilities and extensions, less those that every device takes.
    pub fn demands(&self) -> Vec<Demand> {
        let Ok(words) = Words::parse(&self.spirv) else { return Vec::new() };
        let mut demands = Vec::new();
        let mut demand = |any_of: &'static [&'static str], what: &dyn Fn() -> String| {
            if any_of != ALWAYS {
                demands.push(Demand { what: what(), any_of });
            }
        };
        let (major, minor) = words.version();
        demand(for_version(major, minor), &|| format!("SPIR-V {major}.{minor}"));
        for instruction in words.instructions() {
            match (instruction.op(), instruction.operands()) {
                (Some(Op::Capability), &[number]) => match Capability::from_u32(number) {
                    Some(known) => demand(for_capability(known, self.stage), &|| format!("the capability {known:?}")),
                    None => demand(&[], &|| format!("the capability {number}")),
                },
                (Some(Op::Extension), name) => {
                    let name = String::from_utf8_lossy(&string_bytes(name)).into_owned();
                    demand(for_extension(&name), &|| name.clone());
                }
                (Some(Op::ExecutionModeId), &[_, mode, ..]) if mode == ExecutionMode::LocalSizeId as u32 => {
                    demand(&["maintenance4"], &|| "LocalSizeId".to_owned());
                }
                (Some(Op::ExtInstImport | Op::MemoryModel | Op::EntryPoint | Op::ExecutionMode), _) => {}
                (Some(Op::ExecutionModeId), _) => {}
                _ => break,
            }
        }
        demands
    }
}

impl DeviceInfo {
    /// What the device lacks for this module, if anything.
    pub fn lacks_for_module(&self, shader: &ShaderStage) -> Option<String> {
        let stage = shader.stage;
        shader.demands().into_iter().find_map(|Demand { what, any_of }| match any_of {
            [] => Some(format!("the {stage} shader uses {what}, which chromacheck cannot enable")),
            _ if !any_of.iter().any(|name| self.has(name)) => {
                Some(format!("the device lacks {}, which the {stage} shader needs for {what}", any_of.join(" or ")))
            }
            [operation] if operation.starts_with("VK_SUBGROUP_") && !self.has_subgroups_in(stage) => {
                Some(format!("the device lacks subgroup operations in {stage} shaders"))
            }
            _ => None,
        })
    }

    fn has_subgroups_in(&self, stage: Stage) -> bool {
        vk::ShaderStageFlags::from_raw(self.limits.subgroup_stages).contains(stage.into())
    }
}

fn for_version(major: u8, minor: u8) -> &'static [&'static str] {
    match (major, minor) {
        (1, 0..=3) => ALWAYS,
        (1, 4) => &["VK_VERSION_1_2", "VK_KHR_spirv_1_4"],
        (1, 5) => &["VK_VERSION_1_2"],
        (1, 6) => &["VK_VERSION_1_3"],
        _ => &[],
    }
}

#[rustfmt::skip]
fn for_capability(capability: Capability, stage: Stage) -> &'static [&'static str] {
    use Capability::*;
    match capability {
        Matrix | Shader | InputAttachment | Sampled1D | Image1D | SampledBuffer | ImageBuffer | ImageQuery
        | DerivativeControl | StorageImageExtendedFormats | DeviceGroup => ALWAYS,
        Geometry => &["geometryShader"],
        Tessellation => &["tessellationShader"],
        TessellationPointSize | GeometryPointSize => &["shaderTessellationAndGeometryPointSize"],
        Float16 => &["shaderFloat16"],
        Float64 => &["shaderFloat64"],
        Int8 => &["shaderInt8"],
        Int16 => &["shaderInt16"],
        Int64 => &["shaderInt64"],
        Int64Atomics => &["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"],
        ImageGatherExtended => &["shaderImageGatherExtended"],
        StorageImageMultisample | ImageMSArray => &["shaderStorageImageMultisample"],
        StorageImageReadWithoutFormat => &["shaderStorageImageReadWithoutFormat", "VK_VERSION_1_3"],
        StorageImageWriteWithoutFormat => &["shaderStorageImageWriteWithoutFormat", "VK_VERSION_1_3"],
        ImageCubeArray | SampledCubeArray => &["imageCubeArray"],
        SampleRateShading | InterpolationFunction => &["sampleRateShading"],
        SparseResidency => &["shaderResourceResidency"],
        MinLod => &["shaderResourceMinLod"],
        ClipDistance => &["shaderClipDistance"],
        CullDistance => &["shaderCullDistance"],
        MultiViewport => &["multiViewport"],
        MultiView => &["multiview"],
        DrawParameters => &["shaderDrawParameters"],
        ShaderViewportIndexLayerEXT => &["VK_EXT_shader_viewport_index_layer"],
        StencilExportEXT => &["VK_EXT_shader_stencil_export"],
        VariablePointers => &["variablePointers"],
        VariablePointersStorageBuffer => &["variablePointersStorageBuffer"],
        StorageBuffer16BitAccess => &["storageBuffer16BitAccess"],
        UniformAndStorageBuffer16BitAccess => &["uniformAndStorageBuffer16BitAccess"],
        StoragePushConstant16 => &["storagePushConstant16"],
        StorageInputOutput16 => &["storageInputOutput16"],
        StorageBuffer8BitAccess => &["storageBuffer8BitAccess"],
        UniformAndStorageBuffer8BitAccess => &["uniformAndStorageBuffer8BitAccess"],
        StoragePushConstant8 => &["storagePushConstant8"],
        ShaderNonUniform => &["VK_VERSION_1_2", "VK_EXT_descriptor_indexing"],
        RuntimeDescriptorArray => &["runtimeDescriptorArray"],
        UniformBufferArrayDynamicIndexing => &["shaderUniformBufferArrayDynamicIndexing"],
        SampledImageArrayDynamicIndexing => &["shaderSampledImageArrayDynamicIndexing"],
        StorageBufferArrayDynamicIndexing => &["shaderStorageBufferArrayDynamicIndexing"],
        StorageImageArrayDynamicIndexing => &["shaderStorageImageArrayDynamicIndexing"],
        UniformTexelBufferArrayDynamicIndexing => &["shaderUniformTexelBufferArrayDynamicIndexing"],
        StorageTexelBufferArrayDynamicIndexing => &["shaderStorageTexelBufferArrayDynamicIndexing"],
        UniformBufferArrayNonUniformIndexing => &["shaderUniformBufferArrayNonUniformIndexing"],
        SampledImageArrayNonUniformIndexing => &["shaderSampledImageArrayNonUniformIndexing"],
        StorageBufferArrayNonUniformIndexing => &["shaderStorageBufferArrayNonUniformIndexing"],
        StorageImageArrayNonUniformIndexing => &["shaderStorageImageArrayNonUniformIndexing"],
        UniformTexelBufferArrayNonUniformIndexing => &["shaderUniformTexelBufferArrayNonUniformIndexing"],
        StorageTexelBufferArrayNonUniformIndexing => &["shaderStorageTexelBufferArrayNonUniformIndexing"],
        GroupNonUniform => &["VK_SUBGROUP_FEATURE_BASIC_BIT"],
        GroupNonUniformVote => &["VK_SUBGROUP_FEATURE_VOTE_BIT"],
        GroupNonUniformArithmetic => &["VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"],
        GroupNonUniformBallot => &["VK_SUBGROUP_FEATURE_BALLOT_BIT"],
        GroupNonUniformShuffle => &["VK_SUBGROUP_FEATURE_SHUFFLE_BIT"],
        GroupNonUniformShuffleRelative => &["VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"],
        GroupNonUniformClustered => &["VK_SUBGROUP_FEATURE_CLUSTERED_BIT"],
        GroupNonUniformQuad => &["VK_SUBGROUP_FEATURE_QUAD_BIT"],
        GroupNonUniformRotateKHR => &["shaderSubgroupRotate"],
        SubgroupBallotKHR => &["VK_EXT_shader_subgroup_ballot"],
        SubgroupVoteKHR => &["VK_EXT_shader_subgroup_vote"],
        QuadControlKHR => &["shaderQuadControl"],
        DenormPreserve => &["shaderDenormPreserveFloat32"],
        DenormFlushToZero => &["shaderDenormFlushToZeroFloat32"],
        SignedZeroInfNanPreserve => &["shaderSignedZeroInfNanPreserveFloat32"],
        RoundingModeRTE => &["shaderRoundingModeRTEFloat32"],
        RoundingModeRTZ => &["shaderRoundingModeRTZFloat32"],
        FloatControls2 => &["shaderFloatControls2"],
        VulkanMemoryModel => &["vulkanMemoryModel"],
        VulkanMemoryModelDeviceScope => &["vulkanMemoryModelDeviceScope"],
        PhysicalStorageBufferAddresses => &["bufferDeviceAddress"],
        DemoteToHelperInvocation => &["shaderDemoteToHelperInvocation"],
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
            &["shaderIntegerDotProduct"]
        }
        ExpectAssumeKHR => &["shaderExpectAssume"],
        ShaderClockKHR => &["shaderSubgroupClock"],
        FragmentBarycentricKHR => &["fragmentShaderBarycentric"],
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR
            if matches!(stage, Stage::Task | Stage::Mesh) => &["meshAndTaskShaderDerivatives"],
        ComputeDerivativeGroupQuadsKHR => &["computeDerivativeGroupQuads"],
        ComputeDerivativeGroupLinearKHR => &["computeDerivativeGroupLinear"],
        MeshShadingEXT => &["meshShader"],
        RayTracingKHR => &["rayTracingPipeline"],
        RayQueryKHR => &["rayQuery"],
        RayTraversalPrimitiveCullingKHR => &["rayTraversalPrimitiveCulling", "rayQuery"],
        RayCullMaskKHR => &["rayTracingMaintenance1"],
        _ => &[],
    }
}

fn for_extension(extension: &str) -> &'static [&'static str] {
    match extension.strip_prefix("SPV_").unwrap_or_default() {
        "KHR_variable_pointers" | "KHR_shader_draw_parameters" | "KHR_16bit_storage" => ALWAYS,
        "KHR_storage_buffer_storage_class" | "KHR_multiview" | "KHR_device_group" => ALWAYS,
        "KHR_8bit_storage" => &["VK_VERSION_1_2", "VK_KHR_8bit_storage"],
        "KHR_float_controls" => &["VK_VERSION_1_2", "VK_KHR_shader_float_controls"],
        "KHR_vulkan_memory_model" => &["VK_VERSION_1_2", "VK_KHR_vulkan_memory_model"],
        "KHR_physical_storage_buffer" => &["VK_VERSION_1_2", "VK_KHR_buffer_device_address"],
        "EXT_descriptor_indexing" => &["VK_VERSION_1_2", "VK_EXT_descriptor_indexing"],
        "EXT_shader_viewport_index_layer" => &["VK_VERSION_1_2", "VK_EXT_shader_viewport_index_layer"],
        "EXT_demote_to_helper_invocation" => &["VK_VERSION_1_3", "VK_EXT_shader_demote_to_helper_invocation"],
        "KHR_non_semantic_info" => &["VK_VERSION_1_3", "VK_KHR_shader_non_semantic_info"],
        "KHR_terminate_invocation" => &["shaderTerminateInvocation"],
        "KHR_integer_dot_product" => &["VK_VERSION_1_3", "VK_KHR_shader_integer_dot_product"],
        "KHR_expect_assume" => &["VK_KHR_shader_expect_assume"],
        "KHR_float_controls2" => &["VK_KHR_shader_float_controls2"],
        "KHR_subgroup_rotate" => &["VK_KHR_shader_subgroup_rotate"],
        "KHR_maximal_reconvergence" => &["shaderMaximalReconvergence"],
        "KHR_quad_control" => &["VK_KHR_shader_quad_control"],
        "KHR_relaxed_extended_instruction" => &["shaderRelaxedExtendedInstruction"],
        "KHR_shader_clock" => &["VK_KHR_shader_clock"],
        "KHR_shader_ballot" => &["VK_EXT_shader_subgroup_ballot"],
        "KHR_subgroup_vote" => &["VK_EXT_shader_subgroup_vote"],
        "EXT_shader_stencil_export" => &["VK_EXT_shader_stencil_export"],
        "KHR_fragment_shader_barycentric" => &["VK_KHR_fragment_shader_barycentric"],
        "KHR_compute_shader_derivatives" => &["VK_KHR_compute_shader_derivatives"],
        "NV_compute_shader_derivatives" => &["VK_NV_compute_shader_derivatives"],
        "EXT_mesh_shader" => &["VK_EXT_mesh_shader"],
        "KHR_ray_tracing" => &["VK_KHR_ray_tracing_pipeline"],
        "KHR_ray_query" => &["VK_KHR_ray_query"],
        "KHR_ray_cull_mask" => &["VK_KHR_ray_tracing_maintenance1"],
        "GOOGLE_decorate_string" => &["VK_GOOGLE_decorate_string"],
        "GOOGLE_hlsl_functionality1" => &["VK_GOOGLE_hlsl_functionality1"],
        "GOOGLE_user_type" => &["VK_GOOGLE_user_type"],
        _ => &[],
    }
}
