name: colour
description: Every model and range at each depth, at the ends of the code range, with no filter in the way
shader: {file: video.frag}
compilers: glslang
frame: {format: [nv12, yuv444p, p010, yuv422p10, p012, p016, vyua10], size: 12x12, pattern: extremes}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: nearest
---
name: formats
description: Every format of several planes that MoltenVK has, and its swizzle for Cr first
shader: {file: video.frag}
compilers: glslang
frame:
  format: [nv12, nv16, nv24, yuv420p, yuv422p, yuv444p, p010, p210, p410, yuv420p10, yuv422p10, yuv444p10,
           p012, p212, p412, yuv420p12, yuv422p12, yuv444p12, p016, p216, p416, yuv420p16, yuv422p16, yuv444p16]
  size: 12x8
  pattern: noise
sampler: {filter: nearest, swap_chroma: [false, true]}
---
name: packed
description: Every format of one plane that MoltenVK has
shader: {file: video.frag}
compilers: glslang
frame: {format: [yuyv422, uyvy422], size: 12x8, pattern: noise}
sampler: {filter: nearest, siting: {x: midpoint}, swap_chroma: [false, true]}
---
name: packed-444
description: The formats that are one RGBA texture to Metal
shader: {file: video.frag}
compilers: glslang
frame: {format: [vyua10, vyua12], size: 12x8, pattern: noise}
sampler: {filter: [nearest, linear], swap_chroma: [false, true]}
