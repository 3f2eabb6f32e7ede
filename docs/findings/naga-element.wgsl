// The element is passed as a value, and the function takes a pointer.
// RUN: naga naga-element.wgsl out.spv
// RUN: spirv-val --target-env vulkan1.3 out.spv
// SHOWS: OpFunctionCall Argument
enable wgpu_binding_array;
@group(0) @binding(0) var planes: binding_array<texture_2d<f32>, 2>;
fn read(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2i(), 0); }
@fragment fn main() -> @location(0) vec4f { return read(planes[0]); }
