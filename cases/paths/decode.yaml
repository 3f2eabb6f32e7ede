name: alone
description: The decoder's own image, from H.264 and from 10-bit H.265
shader: {file: video.glsl}
compilers: glslang
frame: {source: decode, format: [nv12, p010], size: 192x192}
---
name: layer
description: One layer of the decoder's array, between decoded layers of noise
shader: {file: video.glsl}
compilers: glslang
defines: LAYER=1
frame: {source: decode, layers: 3, layer: 1}
---
name: padded
description: 1080 rows inside the 1088 that are coded, all of them judged
shader: {file: video.glsl}
compilers: glslang
frame: {source: decode, size: 1920x1080}
