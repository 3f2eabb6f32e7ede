name: colour
description: Each matrix and range
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
sampler: {model: [bt601, bt709, bt2020], range: [narrow, full]}
---
name: siting
description: Each siting
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10], pattern: siting}
sampler: {siting: {x: [cosited, midpoint], y: [cosited, midpoint]}}
