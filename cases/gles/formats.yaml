name: every
description: Every format that has a DRM FourCC
shader: {file: plain.frag}
frame:
  format: [nv12, nv21, nv16, nv61, nv24, nv42, yuv420p, yv12, yuv422p, yv16, yuv444p, yv24, yuyv422, yvyu422, uyvy422, vyuy422,
    p010, p012, p016, p210, y210, y212, y216, yuv420p10, yuv422p10, yuv444p10, yuv420p12, yuv422p12, yuv444p12,
    yuv420p16, yuv422p16, yuv444p16]
sampler: {filter: [linear, nearest]}
---
name: padded
description: Planes with offsets and padded rows, in one buffer and in one each
shader: {file: plain.frag}
frame:
  format: [nv12, nv21, yuv420p, yv12, yuv444p, yuyv422, uyvy422, yuv420p10]
  source: padded-dma-buf
  disjoint: [false, true]
---
name: sizes
description: Sizes that are no multiple of 4, and the least
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10], size: [70x38, 2x2], pattern: noise}
---
name: scaled
description: Magnified, minified and beyond the edge
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
target: [{size: 88x88}, {size: 40x40}, {size: 64x64, uv: [-0.25, 1.25]}]
---
name: extremes
description: Codes outside the nominal range
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10], pattern: extremes}
