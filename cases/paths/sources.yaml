name: filled
description: Each way but decoding in which a frame gets into its image
shader: {file: video.glsl}
compilers: glslang
frame: {source: [host-copy, imported, imported-host, plane-copy, storage-write]}
---
name: host-image
description: A linear image that lies in the application's own memory
shader: {file: video.glsl}
compilers: glslang
frame: {source: imported-host, tiling: linear}
