name: sample-implicit
description: A sample at the implicit level, under each flag set
shader: {file: video.wgsl, entry: sample_implicit}
ycbcr: {planes: [luma, chroma]}
options: [default, debug, vulkan1.1, vulkan1.3, spirv-opt]
---
name: sample-lod
description: A sample at the constant level 0
shader: {file: video.wgsl, entry: sample_lod}
ycbcr: {planes: [luma, chroma]}
---
name: sample-lod-uniform
description: A sample at a level from a buffer
shader: {file: video.wgsl, entry: sample_lod_uniform}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 1.5, count: 0}
---
name: sample-bias
description: A sample with a bias
shader: {file: video.wgsl, entry: sample_bias}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 1.5, count: 0}
---
name: sample-gradient
description: A sample with gradients
shader: {file: video.wgsl, entry: sample_gradient}
ycbcr: {planes: [luma, chroma]}
---
name: sample-clamped
description: A sample that naga itself keeps half a texel from the edge
shader: {file: video.wgsl, entry: sample_clamped}
ycbcr: {planes: [luma, chroma]}
---
name: sample-offset
description: A sample with a constant offset, which a view of a plane permits
shader: {file: video.wgsl, entry: sample_offset}
ycbcr: {planes: [luma, chroma]}
---
name: sample-gather
description: Luma by a gather
shader: {file: video.wgsl, entry: sample_gather}
ycbcr: {planes: [luma, chroma]}
---
name: sample-fetch
description: Luma by a fetch
shader: {file: video.wgsl, entry: sample_fetch}
ycbcr: {planes: [luma, chroma]}
---
name: sample-twice
description: Two samples, mixed
shader: {file: video.wgsl, entry: sample_twice}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 0}
---
name: sample-dependent
description: Coordinates that depend on another texture
shader: {file: video.wgsl, entry: sample_dependent}
ycbcr: {planes: [luma, chroma]}
values: {mask: [1, 1, 1, 1]}
---
name: query-size
description: Coordinates from the plane's size
shader: {file: video.wgsl, entry: query_size}
ycbcr: {planes: [luma, chroma]}
---
name: query-levels
description: A level from the plane's count of levels
shader: {file: video.wgsl, entry: query_levels}
ycbcr: {planes: [luma, chroma]}
---
name: swizzle-bgra
description: A swizzle of the result
shader: {file: video.wgsl, entry: swizzle_bgra}
ycbcr: {planes: [luma, chroma]}
output: bgra
---
name: component-dynamic
description: Components that a buffer chooses
shader: {file: video.wgsl, entry: component_dynamic}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 1}
---
name: matrix-product
description: The conversion as a matrix
shader: {file: video.wgsl, entry: matrix_product}
ycbcr: {planes: [luma, chroma]}
---
name: branch-uniform
description: A branch on a buffer
shader: {file: video.wgsl, entry: branch_uniform}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 1}
---
name: branch-divergent
description: A branch that neighbouring pixels take differently
shader: {file: video.wgsl, entry: branch_divergent}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 0}
---
name: branch-discard
description: A discard that depends on the sample
shader: {file: video.wgsl, entry: branch_discard}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0.5, count: 0}
---
name: branch-switch
description: A switch between the video and another texture
shader: {file: video.wgsl, entry: branch_switch}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 2}
---
name: branch-override
description: An override constant chooses the video
shader: {file: video.wgsl, entry: branch_override}
ycbcr: {planes: [luma, chroma]}
defines: shows_video=1
---
name: loop-uniform
description: A loop whose count is in a buffer
shader: {file: video.wgsl, entry: loop_uniform}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 4}
---
name: loop-divergent
description: A loop whose count differs between pixels
shader: {file: video.wgsl, entry: loop_divergent}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 0}
---
name: loop-local
description: A sum that is declared inside a loop
shader: {file: video.wgsl, entry: loop_local}
ycbcr: {planes: [luma, chroma]}
values: {stride: [0, 0], level: 0, count: 3}
---
name: function-parameter
description: The planes and the sampler are a function's parameters
shader: {file: video.wgsl, entry: function_parameter}
ycbcr: {planes: [luma, chroma]}
---
name: function-nested
description: They are passed on to a second function
shader: {file: video.wgsl, entry: function_nested}
ycbcr: {planes: [luma, chroma]}
---
name: function-out-parameter
description: The colour comes back through a pointer
shader: {file: video.wgsl, entry: function_out_parameter}
ycbcr: {planes: [luma, chroma]}
---
name: function-array-element
description: Elements of a binding array are a function's arguments
shader: {file: video.wgsl, entry: function_array_element}
ycbcr: {planes: [planes, planes]}
---
name: array-constant
description: The planes are in a binding array, by constants
shader: {file: video.wgsl, entry: array_constant}
ycbcr: {planes: [planes, planes]}
---
name: array-uniform-index
description: They are in a binding array, by an index from a buffer
shader: {file: video.wgsl, entry: array_uniform_index}
ycbcr: {planes: [planes, planes]}
values: {stride: [0, 0], level: 0, count: 0}
---
name: binding-other-sets
description: Each plane is in a group of its own
shader: {file: video.wgsl, entry: binding_other_sets}
ycbcr: {planes: [far_luma, far_chroma]}
---
name: push-constant
description: Immediates place the picture
shader: {file: video.wgsl, entry: push_constant}
ycbcr: {planes: [luma, chroma]}
values: {push: [1, 1, 0, 0]}
---
name: three-planes
description: Three planes
shader: {file: video.wgsl, entry: three_planes}
ycbcr: {planes: [luma, chroma, cr]}
frame: {format: yuv420p}
---
name: ten-bits
description: P010, with its depth as an override constant
shader: {file: video.wgsl, entry: sample_implicit}
ycbcr: {planes: [luma, chroma]}
defines: bits=10
frame: {format: p010}
---
name: uploaded
description: The planes in two ordinary textures, as most wgpu programs have them
shader: {file: video.wgsl, entry: sample_implicit}
ycbcr: {planes: [luma, chroma], upload: [r, rg]}
---
name: stage-compute
description: A compute shader
shader: {file: video.wgsl, entry: stage_compute, stage: compute}
ycbcr: {planes: [luma, chroma]}
---
name: stage-vertex
description: A vertex shader. wgpu turns the viewport over, and so has naga leave the position alone
shader: {file: video.wgsl, entry: stage_vertex, stage: vertex}
ycbcr: {planes: [luma, chroma]}
compilers: {name: naga, flags: [--keep-coordinate-space]}
