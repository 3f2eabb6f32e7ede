name: glsl
description: Every conversion axis crossed with every other, magnified and past the edges
shader: {file: video.glsl}
defines: BINDING=0
pixels_only: true
frame: {format: all, size: 12x8, pattern: noise, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
  siting: {x: [cosited, midpoint], y: [cosited, midpoint]}
  chroma_filter: [nearest, linear]
  explicit: [false, true]
target: {size: 18x12, uv: [-0.125, 1.125]}
---
name: hlsl
description: Every conversion axis crossed with every other, magnified and past the edges
shader: {file: video.hlsl}
compilers: [dxc, slangc, {name: slangc, route: glsl}, {name: glslang, flags: --auto-sampled-textures, label: auto}]
defines: BINDING=0
pixels_only: true
frame: {format: all, size: 12x8, pattern: noise, tiling: [optimal, linear], disjoint: [false, true]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
  swap_chroma: [false, true]
  siting: {x: [cosited, midpoint], y: [cosited, midpoint]}
  chroma_filter: [nearest, linear]
  explicit: [false, true]
target: {size: 18x12, uv: [-0.125, 1.125]}
