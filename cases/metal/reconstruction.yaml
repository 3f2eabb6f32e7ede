name: "420"
description: Each siting and pair of filters, at texel centres and between them
shader: {file: video.frag}
compilers: glslang
frame: {format: [nv12, yuv420p, p010], size: 12x8, pattern: noise}
sampler:
  siting: {x: [cosited, midpoint], y: [cosited, midpoint]}
  filter: [nearest, linear]
  chroma_filter: [nearest, linear]
target: [{size: 12x8}, {size: 27x19, uv: [-0.125, 1.125]}]
---
name: "422"
description: The same with chroma halved along x alone
shader: {file: video.frag}
compilers: glslang
frame: {format: [nv16, yuv422p], size: 12x8, pattern: noise}
sampler:
  siting: {x: [cosited, midpoint]}
  filter: [nearest, linear]
  chroma_filter: [nearest, linear]
target: [{size: 12x8}, {size: 27x19, uv: [-0.125, 1.125]}]
---
name: "444"
description: The same with nothing to reconstruct
shader: {file: video.frag}
compilers: glslang
frame: {format: [nv24, yuv444p], size: 12x8, pattern: noise}
sampler:
  filter: [nearest, linear]
  chroma_filter: [nearest, linear]
target: [{size: 12x8}, {size: 27x19, uv: [-0.125, 1.125]}]
