name: glsl
description: A frame shrunk by an uneven factor, on a high binding, and in GLSL from an array of samplers
shader: {file: video.glsl}
defines: BINDING=15 ELEMENT=1
pixels_only: true
frame: {format: all, size: 26x18, pattern: chart, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
target: {size: 15x11}
---
name: hlsl
description: A frame shrunk by an uneven factor, on a high binding, and in GLSL from an array of samplers
shader: {file: video.hlsl}
compilers: [dxc, slangc, {name: slangc, route: glsl}, {name: glslang, flags: --auto-sampled-textures, label: auto}]
defines: BINDING=15
pixels_only: true
frame: {format: all, size: 26x18, pattern: chart, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
target: {size: 15x11}
