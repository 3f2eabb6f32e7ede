name: samples
description: Each kind of sample that takes a conversion
shader: {file: video.frag}
compilers:
  - {name: glslang, defines: LOD}
  - {name: glslang, defines: BIAS}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
frame: {format: [nv12, yuv420p], size: 12x8, pattern: noise}
sampler: {filter: nearest}
---
name: parameter
description: As a parameter the image becomes a class that chooses its conversion as it runs
shader: {file: video.frag}
compilers: {name: glslang, defines: PARAMETER}
frame: {format: [nv12, yuv444p16], size: 12x8, pattern: noise}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: nearest
  swap_chroma: [false, true]
---
name: array
description: One element of an array of samplers
shader: {file: video.frag}
compilers: {name: glslang, defines: ELEMENT=1}
frame: {format: [nv12, yuv420p, vyua10], size: 12x8, pattern: noise}
sampler: {filter: nearest}
