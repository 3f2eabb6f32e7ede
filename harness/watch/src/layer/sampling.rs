//! Reads an image with a compute shader, where it may not be copied.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ptr::null;

use super::calls::{Calls, Owned, succeeded};
use super::missing::{Missing, Taken};
use super::staging::Staging;
use super::vk::descriptor_type::{COMBINED_IMAGE_SAMPLER, STORAGE_BUFFER};
use super::vk::{self, Dispatchable, Ptr};

/// It writes four channels of 16 bits.
pub const TEXEL_BYTES: usize = 8;
const GROUP_SIDE: u32 = 8;
/// More than any driver takes for one sampler with a conversion.
const DESCRIPTORS_FOR_A_VIDEO: u32 = 8;

/// What a pipeline depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Method {
    /// The format and the siting of a conversion that leaves the codes as they are.
    pub conversion: Option<(i32, [i32; 2])>,
    /// Whether it writes floats, and not fractions.
    pub is_float: bool,
}

/// In the order in which they are destroyed.
struct Pipeline {
    pipeline: Owned,
    layout: Owned,
    set_layout: Owned,
    _sampler: Owned,
    conversion: Option<Owned>,
}

#[derive(Default)]
pub struct Sampling(HashMap<Method, Pipeline>);

/// What to read: `view` lacks only its chain.
pub struct Order {
    pub method: Method,
    pub view: vk::ImageViewCreateInfo,
    pub has_view_usage: bool,
    pub layout: i32,
    pub size: [u32; 2],
}

/// A dispatch that is ready to be recorded.
pub struct Prepared {
    pub objects: [Owned; 2],
    /// The pipeline, its layout and the set.
    handles: [vk::Handle; 3],
    size: [u32; 2],
}

fn chained(conversion: &Option<Owned>) -> Option<vk::SamplerYcbcrConversionInfo> {
    conversion.as_ref().map(|it| vk::SamplerYcbcrConversionInfo { conversion: it.handle, ..vk::blank(null()) })
}

fn link<T>(structure: &Option<T>) -> Option<vk::Opaque> {
    structure.as_ref().map(|it| std::ptr::from_ref(it).cast())
}

impl Pipeline {
    /// # Safety
    ///
    /// The device must offer the method's conversion.
    unsafe fn new(calls: &Calls, method: Method) -> Taken<Self> {
        // SAFETY: the caller's promise. Each structure is whole, and what it points to outlives the call.
        unsafe {
            // Zeros ask for the identity model, the full range and nearest filters.
            let conversion = method.conversion.map(|(format, [x_chroma_offset, y_chroma_offset])| {
                let (create, destroy) = calls.conversions.ok_or(Missing::Unreadable)?;
                let blank = vk::blank(null());
                calls.make(
                    create,
                    &vk::SamplerYcbcrConversionCreateInfo { format, x_chroma_offset, y_chroma_offset, ..blank },
                    destroy,
                )
            });
            let conversion = conversion.transpose()?;
            let chain = chained(&conversion);
            let mut info: vk::SamplerCreateInfo = vk::blank(link(&chain).unwrap_or(null()));
            [info.address_mode_u, info.address_mode_v, info.address_mode_w] = [vk::address_mode::CLAMP_TO_EDGE; 3];
            let sampler = calls.make(calls.create_sampler, &info, calls.destroy_sampler)?;

            let stage_flags = vk::stage::COMPUTE;
            let binding = |binding, descriptor_type, p_immutable_samplers| vk::DescriptorSetLayoutBinding {
                binding,
                descriptor_type,
                descriptor_count: 1,
                stage_flags,
                p_immutable_samplers,
            };
            let bindings =
                [binding(0, COMBINED_IMAGE_SAMPLER, Ptr::new(&sampler.handle)), binding(1, STORAGE_BUFFER, Ptr::NULL)];
            let info = vk::DescriptorSetLayoutCreateInfo {
                binding_count: 2,
                p_bindings: Ptr::new(&bindings),
                ..vk::blank(null())
            };
            let set_layout = calls.make(calls.create_set_layout, &info, calls.destroy_set_layout)?;
            let pushed = vk::PushConstantRange { stage_flags, offset: 0, size: 8 };
            let info = vk::PipelineLayoutCreateInfo {
                set_layout_count: 1,
                p_set_layouts: Ptr::new(&set_layout.handle),
                push_constant_range_count: 1,
                p_push_constant_ranges: Ptr::new(&pushed),
                ..vk::blank(null())
            };
            let layout = calls.make(calls.create_layout, &info, calls.destroy_layout)?;

            let code = shader(method.is_float);
            let info = vk::ShaderModuleCreateInfo {
                code_size: 4 * code.len(),
                p_code: Ptr::new(code.as_ptr()),
                ..vk::blank(null())
            };
            let module = calls.make(calls.create_module, &info, calls.destroy_module)?;
            let stage = vk::PipelineShaderStageCreateInfo {
                stage: stage_flags,
                module: module.handle,
                p_name: Ptr::new(c"main".as_ptr()),
                ..vk::blank(null())
            };
            let (info, mut handle) =
                (vk::ComputePipelineCreateInfo { stage, layout: layout.handle, ..vk::blank(null()) }, 0);
            succeeded((calls.create_pipelines)(calls.device, 0, 1, &info, null(), &mut handle))?;
            Ok(Self {
                pipeline: calls.own(handle, calls.destroy_pipeline),
                layout,
                set_layout,
                _sampler: sampler,
                conversion,
            })
        }
    }
}

impl Sampling {
    /// # Safety
    ///
    /// The image must be one that may be sampled through that view, and `staging` must have room for its texels.
    pub unsafe fn prepare(&mut self, calls: &Calls, order: &Order, staging: &Staging) -> Taken<Prepared> {
        // SAFETY: the caller's promise. Each structure is whole, and what it points to outlives the call.
        unsafe {
            let pipeline = match self.0.entry(order.method) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(Pipeline::new(calls, order.method)?),
            };
            let conversion = chained(&pipeline.conversion);
            let next = link(&conversion).unwrap_or(null());
            let usage = order
                .has_view_usage
                .then(|| vk::ImageViewUsageCreateInfo { usage: vk::usage::SAMPLED, ..vk::blank(next) });
            let info = vk::ImageViewCreateInfo { p_next: Ptr::new(link(&usage).unwrap_or(next)), ..order.view };
            let view = calls.make(calls.create_view, &info, calls.destroy_view)?;

            let sizes = [(COMBINED_IMAGE_SAMPLER, DESCRIPTORS_FOR_A_VIDEO), (STORAGE_BUFFER, 1)]
                .map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
            let info = vk::DescriptorPoolCreateInfo {
                max_sets: 1,
                pool_size_count: 2,
                p_pool_sizes: Ptr::new(&sizes),
                ..vk::blank(null())
            };
            let pool = calls.make(calls.create_descriptor_pool, &info, calls.destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo {
                descriptor_pool: pool.handle,
                descriptor_set_count: 1,
                p_set_layouts: Ptr::new(&pipeline.set_layout.handle),
                ..vk::blank(null())
            };
            let mut set = 0;
            succeeded((calls.allocate_sets)(calls.device, &info, &mut set))?;
            let image = vk::DescriptorImageInfo { sampler: 0, image_view: view.handle, image_layout: order.layout };
            let buffer =
                vk::DescriptorBufferInfo { buffer: staging.buffer.handle, offset: 0, range: staging.length as u64 };
            let writes = [0, 1].map(|dst_binding| vk::WriteDescriptorSet {
                dst_set: set,
                dst_binding,
                descriptor_count: 1,
                descriptor_type: sizes[dst_binding as usize].ty,
                p_image_info: Ptr::new(&image),
                p_buffer_info: Ptr::new(&buffer),
                ..vk::blank(null())
            });
            (calls.update_sets)(calls.device, 2, writes.as_ptr(), 0, null());
            let handles = [pipeline.pipeline.handle, pipeline.layout.handle, set];
            Ok(Prepared { objects: [pool, view], handles, size: order.size })
        }
    }
}

impl Prepared {
    /// # Safety
    ///
    /// `commands` must be recording for a queue that computes, with the image in the order's layout.
    pub unsafe fn record(&self, calls: &Calls, commands: Dispatchable) {
        let ([pipeline, layout, set], [x, y]) = (self.handles, self.size.map(|side| side.div_ceil(GROUP_SIDE)));
        // SAFETY: the caller's promise.
        unsafe {
            (calls.bind_pipeline)(commands, vk::bind_point::COMPUTE, pipeline);
            (calls.bind_sets)(commands, vk::bind_point::COMPUTE, layout, 0, 1, &set, 0, null());
            (calls.push_constants)(commands, layout, vk::stage::COMPUTE, 0, 8, &self.size);
            (calls.dispatch)(commands, x, y, 1);
        }
    }
}

/// The SPIR-V of this, which is written out since the layer is built with no shader compiler:
///
/// ```glsl
/// if (all(lessThan(at, size))) {
///     vec4 texel = textureLod(image, (vec2(at) + 0.5) / vec2(size), 0.0);
///     texels[at.y * size.x + at.x] = uvec2(pack(texel.xy), pack(texel.zw));
/// }
/// ```
#[rustfmt::skip]
fn shader(is_float: bool) -> Vec<u32> {
    let [glsl, main, void, function, bool, bvec2, uint, uvec2, uvec3, float, vec2, vec4, image, sampled, array, block,
        pushed, to_id, to_image, to_block, to_pushed, to_size, to_texel, zero, none, half, halves, id, source, target,
        constants, start, inside, end, xyz, at, size_place, size, below, is_inside, corner, centre, extent, uv, loaded,
        texel, rg, ba, low, high, packed, x, y, width, row, index, place, bound] = std::array::from_fn(|it| it as u32 + 1);
    let text = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    // `PackHalf2x16` or `PackUnorm2x16`.
    let pack = if is_float { 58 } else { 57 };
    let instructions: &[(u32, &[u32])] = &[
        (17, &[1]),                                                   // Capability Shader
        (11, &[glsl, text(b"GLSL"), text(b".std"), text(b".450"), 0]), // ExtInstImport
        (14, &[0, 1]),                                                // MemoryModel Logical GLSL450
        (15, &[5, main, text(b"main"), 0, id]),                       // EntryPoint GLCompute
        (16, &[main, 17, GROUP_SIDE, GROUP_SIDE, 1]),                 // ExecutionMode LocalSize
        (71, &[id, 11, 28]),                                          // Decorate BuiltIn GlobalInvocationId
        (71, &[source, 34, 0]), (71, &[source, 33, 0]),               // Decorate DescriptorSet, Binding
        (71, &[target, 34, 0]), (71, &[target, 33, 1]),
        (71, &[array, 6, TEXEL_BYTES as u32]),                        // Decorate ArrayStride
        (71, &[block, 3]), (72, &[block, 0, 35, 0]),                  // Decorate BufferBlock, MemberDecorate Offset
        (71, &[pushed, 2]), (72, &[pushed, 0, 35, 0]),                // Decorate Block, MemberDecorate Offset
        (19, &[void]), (33, &[function, void]),                       // TypeVoid, TypeFunction
        (20, &[bool]), (21, &[uint, 32, 0]), (22, &[float, 32]),      // TypeBool, TypeInt, TypeFloat
        (23, &[bvec2, bool, 2]), (23, &[uvec2, uint, 2]), (23, &[uvec3, uint, 3]), // TypeVector
        (23, &[vec2, float, 2]), (23, &[vec4, float, 4]),
        (25, &[image, float, 1, 0, 0, 0, 1, 0]), (27, &[sampled, image]), // TypeImage 2D, TypeSampledImage
        (29, &[array, uvec2]), (30, &[block, array]), (30, &[pushed, uvec2]), // TypeRuntimeArray, TypeStruct
        (32, &[to_id, 1, uvec3]), (32, &[to_image, 0, sampled]),      // TypePointer Input, UniformConstant
        (32, &[to_block, 2, block]), (32, &[to_texel, 2, uvec2]),     // TypePointer Uniform
        (32, &[to_pushed, 9, pushed]), (32, &[to_size, 9, uvec2]),    // TypePointer PushConstant
        (43, &[uint, zero, 0]), (43, &[float, none, 0]), (43, &[float, half, 0.5f32.to_bits()]), // Constant
        (44, &[vec2, halves, half, half]),                            // ConstantComposite
        (59, &[to_id, id, 1]), (59, &[to_image, source, 0]),          // Variable
        (59, &[to_block, target, 2]), (59, &[to_pushed, constants, 9]),
        (54, &[void, main, 0, function]), (248, &[start]),            // Function, Label
        (61, &[uvec3, xyz, id]), (79, &[uvec2, at, xyz, xyz, 0, 1]),  // Load, VectorShuffle
        (65, &[to_size, size_place, constants, zero]), (61, &[uvec2, size, size_place]), // AccessChain, Load
        (176, &[bvec2, below, at, size]), (155, &[bool, is_inside, below]), // ULessThan, All
        (247, &[end, 0]), (250, &[is_inside, inside, end]), (248, &[inside]), // SelectionMerge, BranchConditional, Label
        (112, &[vec2, corner, at]), (112, &[vec2, extent, size]),     // ConvertUToF
        (129, &[vec2, centre, corner, halves]), (136, &[vec2, uv, centre, extent]), // FAdd, FDiv
        (61, &[sampled, loaded, source]), (88, &[vec4, texel, loaded, uv, 2, none]), // Load, ImageSampleExplicitLod
        (79, &[vec2, rg, texel, texel, 0, 1]), (79, &[vec2, ba, texel, texel, 2, 3]), // VectorShuffle
        (12, &[uint, low, glsl, pack, rg]), (12, &[uint, high, glsl, pack, ba]), // ExtInst
        (80, &[uvec2, packed, low, high]),                            // CompositeConstruct
        (81, &[uint, x, at, 0]), (81, &[uint, y, at, 1]), (81, &[uint, width, size, 0]), // CompositeExtract
        (132, &[uint, row, y, width]), (128, &[uint, index, row, x]), // IMul, IAdd
        (65, &[to_texel, place, target, zero, index]), (62, &[place, packed]), // AccessChain, Store
        (249, &[end]), (248, &[end]), (253, &[]), (56, &[]),          // Branch, Label, Return, FunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for (op, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | op);
        words.extend(*operands);
    }
    words
}
