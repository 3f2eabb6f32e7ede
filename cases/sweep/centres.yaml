name: glsl
description: The ends of the code range at texel centres, where the clamps and the ties are
shader: {file: video.glsl}
defines: BINDING=7
pixels_only: true
frame: {format: all, size: 12x12, pattern: extremes, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
---
name: hlsl
description: The ends of the code range at texel centres, where the clamps and the ties are
shader: {file: video.hlsl}
compilers: [dxc, slangc, {name: slangc, route: glsl}, {name: glslang, flags: --auto-sampled-textures, label: auto}]
defines: BINDING=7
pixels_only: true
frame: {format: all, size: 12x12, pattern: extremes, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
