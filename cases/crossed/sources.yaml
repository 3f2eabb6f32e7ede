name: formats
description: Each source with every format and memory layout, at a size that is no power of two
shader: {file: ../paths/video.glsl}
compilers: glslang
frame:
  source: [host-copy, imported, imported-host, plane-copy, storage-write, region-copy, compatible-copy, plane-alias, plane-offsets]
  format: all
  size: 70x46
  tiling: [optimal, linear]
  disjoint: [false, true]
---
name: layers
description: Each source with one layer of an array
shader: {file: ../paths/video.glsl}
compilers: glslang
defines: LAYER=1
frame:
  source: [host-copy, imported, imported-host, plane-copy, storage-write, region-copy, compatible-copy, plane-alias, plane-offsets]
  format: [nv12, yuv420p, p010]
  layers: 3
  layer: 1
---
name: cropped
description: 1080 rows copied out of 1088, and planes too small to cut in four
shader: {file: ../paths/video.glsl}
compilers: glslang
frame: {source: region-copy, format: [nv12, p010], size: [1920x1080, 2x2]}
---
name: blocks
description: Copies of packed formats, whose blocks are two texels wide, under the filter that every device has for them
shader: {file: ../paths/video.glsl}
compilers: glslang
frame:
  source: [region-copy, compatible-copy]
  format: [yuyv422, uyvy422, y210, y216]
  size: 70x46
  tiling: [optimal, linear]
sampler: {filter: nearest, siting: {x: [cosited, midpoint]}}
---
name: decoded
description: Decoded frames with and without padding, in each reconstruction
shader: {file: ../paths/video.glsl}
compilers: glslang
frame:
  source: decode
  format: [nv12, p010]
  size: [192x192, 202x150]
  pattern: [chart, extremes]
sampler:
  siting: [cosited, midpoint]
  filter: [nearest, linear]
---
name: decoded-layers
description: The last layer of each decoder's array
shader: {file: ../paths/video.glsl}
compilers: glslang
defines: LAYER=3
frame: {source: decode, format: [nv12, p010], size: 202x150, layers: 4, layer: 3}
---
name: decoded-padded
description: 1080 rows inside 1088, from 10-bit H.265
shader: {file: ../paths/video.glsl}
compilers: glslang
frame: {source: decode, format: p010, size: 1920x1080}
---
name: constructs
description: Each source with the constructs that have broken drivers
shader: {file: constructs.frag}
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
frame:
  source: [decode, host-copy, imported, imported-host, plane-copy, storage-write]
