name: formats
description: Each ordinary format with each conversion
shader: {file: ../paths/video.glsl}
compilers: glslang
frame: {format: [vyua8, uyva, vyua16]}
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  filter: [nearest, linear]
---
name: constructs
description: An ordinary format with the constructs that have broken drivers
shader: {file: constructs.frag}
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
frame: {format: vyua8}
