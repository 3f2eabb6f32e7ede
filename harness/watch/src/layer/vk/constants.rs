//! Enums and flags.

constants! {
    result: i32 as Result {
        SUCCESS = 0, ERROR_INITIALIZATION_FAILED = -3, OPERATION_DEFERRED_KHR = 1_000_268_002,
    }
    structure_type: i32 as StructureType { LOADER_INSTANCE_CREATE_INFO = 47, LOADER_DEVICE_CREATE_INFO = 48, }
    descriptor_type: i32 as DescriptorType {
        SAMPLER = 0, COMBINED_IMAGE_SAMPLER = 1, SAMPLED_IMAGE = 2, STORAGE_IMAGE = 3, UNIFORM_BUFFER = 6,
        STORAGE_BUFFER = 7, UNIFORM_BUFFER_DYNAMIC = 8, STORAGE_BUFFER_DYNAMIC = 9, INPUT_ATTACHMENT = 10,
        INLINE_UNIFORM_BLOCK = 1_000_138_000, MUTABLE_EXT = 1_000_351_000,
    }
    object_type: i32 as ObjectType {
        IMAGE = 10, IMAGE_VIEW = 14, SHADER_MODULE = 15, PIPELINE = 19, DESCRIPTOR_SET_LAYOUT = 20, SAMPLER = 21,
        SAMPLER_YCBCR_CONVERSION = 1_000_156_000, SHADER_EXT = 1_000_482_000,
    }
    bind_point: i32 as PipelineBindPoint { GRAPHICS = 0, COMPUTE = 1, RAY_TRACING_KHR = 1_000_165_000, }
    stage: u32 as ShaderStageFlags {
        VERTEX = 1, TESSELLATION_EVALUATION = 4, GEOMETRY = 8, FRAGMENT = 0x10,
        ALL_GRAPHICS = 0x1f, COMPUTE = 0x20, TASK_EXT = 0x40, MESH_EXT = 0x80, RAYGEN_KHR = 0x100, CALLABLE_KHR = 0x2000,
    }
    aspect: u32 as ImageAspectFlags { COLOR = 1, PLANE_0 = 0x10, PLANE_1 = 0x20, PLANE_2 = 0x40, }
    memory_property: u32 as MemoryPropertyFlags { HOST_VISIBLE = 2, HOST_COHERENT = 4, HOST_CACHED = 8, }
    set_layout_flag: u32 as DescriptorSetLayoutCreateFlags { PUSH_DESCRIPTOR_KHR = 1, DESCRIPTOR_BUFFER_EXT = 0x10, }
    pipeline_flag: u32 as PipelineCreateFlags { LINK_TIME_OPTIMIZATION_EXT = 0x400, LIBRARY_KHR = 0x800, }
    library_part: u32 as GraphicsPipelineLibraryFlagsEXT {
        VERTEX_INPUT_INTERFACE = 1, PRE_RASTERIZATION_SHADERS = 2, FRAGMENT_SHADER = 4,
    }
    code_type: i32 as ShaderCodeTypeEXT { SPIRV = 1, }
    usage: u32 as ImageUsageFlags {
        TRANSFER_SRC = 1, TRANSFER_DST = 2, SAMPLED = 4, STORAGE = 8, COLOR_ATTACHMENT = 0x10, TRANSIENT_ATTACHMENT = 0x40,
        INPUT_ATTACHMENT = 0x80,
    }
    image_flag: u32 as ImageCreateFlags {
        SPARSE_BINDING = 1, MUTABLE_FORMAT = 8, CUBE_COMPATIBLE = 0x10, EXTENDED_USAGE = 0x100, DISJOINT = 0x200,
        PROTECTED = 0x800,
    }
    image_type: i32 as ImageType { TYPE_2D = 1, }
    view_type: i32 as ImageViewType { TYPE_2D = 1, }
    tiling: i32 as ImageTiling { OPTIMAL = 0, LINEAR = 1, }
    layout: i32 as ImageLayout {
        UNDEFINED = 0, GENERAL = 1, SHADER_READ_ONLY_OPTIMAL = 5, TRANSFER_SRC_OPTIMAL = 6, PREINITIALIZED = 8,
        SHARED_PRESENT_KHR = 1_000_111_000, READ_ONLY_OPTIMAL = 1_000_314_000,
    }
    feature: u32 as FormatFeatureFlags { SAMPLED_IMAGE = 1, TRANSFER_SRC = 0x4000, }
    swapchain_flag: u32 as SwapchainCreateFlagsKHR { PROTECTED = 2, MUTABLE_FORMAT = 4, }
    present_mode: i32 as PresentModeKHR {
        SHARED_DEMAND_REFRESH = 1_000_111_000, SHARED_CONTINUOUS_REFRESH = 1_000_111_001,
    }
    sharing: i32 as SharingMode { EXCLUSIVE = 0, }
    buffer_usage: u32 as BufferUsageFlags { TRANSFER_DST = 2, STORAGE_BUFFER = 0x20, }
    queue_flag: u32 as QueueFlags { GRAPHICS = 1, COMPUTE = 2, }
    pool_flag: u32 as CommandPoolCreateFlags { TRANSIENT = 1, PROTECTED = 4, }
    level: i32 as CommandBufferLevel { PRIMARY = 0, }
    submit_flag: u32 as SubmitFlags { PROTECTED = 1, }
    pipeline_stage: u32 as PipelineStageFlags { HOST = 0x4000, ALL_COMMANDS = 0x1_0000, }
    access: u32 as AccessFlags { HOST_READ = 0x2000, MEMORY_READ = 0x8000, MEMORY_WRITE = 0x1_0000, }
    dependency_flag: u32 as DependencyFlags { BY_REGION = 1, }
    load: i32 as AttachmentLoadOp { CLEAR = 1, DONT_CARE = 2, }
    store: i32 as AttachmentStoreOp { DONT_CARE = 1, }
    rendering_flag: u32 as RenderingFlags { SUSPENDING = 2, RESUMING = 4, }
    framebuffer_flag: u32 as FramebufferCreateFlags { IMAGELESS = 1, }
    address_mode: i32 as SamplerAddressMode { CLAMP_TO_EDGE = 2, }
    dynamic: i32 as DynamicState {
        VIEWPORT = 0, SCISSOR = 1, VIEWPORT_WITH_COUNT = 1_000_267_003, SCISSOR_WITH_COUNT = 1_000_267_004,
        VERTEX_INPUT_BINDING_STRIDE = 1_000_267_005, VERTEX_INPUT_EXT = 1_000_352_000,
        RASTERIZER_DISCARD_ENABLE = 1_000_377_001,
    }
    input_rate: i32 as VertexInputRate { INSTANCE = 1, }
    index_type: i32 as IndexType { UINT16 = 0, UINT32 = 1, UINT8_KHR = 1_000_265_000, }
    format: i32 as Format {
        R8_UNORM = 9, R8G8_UNORM = 16, R16_UNORM = 70, R16G16_UNORM = 77, R16G16B16A16_UNORM = 91,
        R16G16B16A16_SFLOAT = 97,
        G8B8G8R8_422_UNORM = 1_000_156_000, R10X6_UNORM_PACK16 = 1_000_156_007, R10X6G10X6_UNORM_2PACK16 = 1_000_156_008,
        R10X6G10X6B10X6A10X6_UNORM_4PACK16 = 1_000_156_009, R12X4_UNORM_PACK16 = 1_000_156_017,
        R12X4G12X4_UNORM_2PACK16 = 1_000_156_018, G16_B16_R16_3PLANE_444_UNORM = 1_000_156_033,
        G8_B8R8_2PLANE_444_UNORM = 1_000_330_000, G16_B16R16_2PLANE_444_UNORM = 1_000_330_003,
    }
}
