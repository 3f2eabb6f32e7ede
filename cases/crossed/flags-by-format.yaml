name: glsl
description: Each flag set with each format
shader: {file: ../sweep/video.glsl}
defines: BINDING=0
options: [unoptimised, optimised, size, debug, debug-nonsemantic, stripped, vulkan1.1, vulkan1.2, vulkan1.3, via-glsl, spirv-opt]
frame: {format: all, size: 16x16, pattern: siting}
---
name: hlsl
description: Each flag set with each format
shader: {file: ../sweep/video.hlsl}
compilers: [dxc, slangc]
defines: BINDING=0
options: [unoptimised, optimised, size, debug, debug-nonsemantic, stripped, vulkan1.1, vulkan1.2, vulkan1.3, via-glsl, spirv-opt]
frame: {format: all, size: 16x16, pattern: siting}
