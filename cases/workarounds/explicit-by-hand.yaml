# Few drivers offer explicit reconstruction, so a shader does it on plane views, and the reference must agree.
name: cosited
description: Explicit linear reconstruction of cosited chroma
shader: {file: explicit-by-hand.hlsl}
compilers: dxc
defines: BITS=8 NEAREST=0 MIDPOINT=0
ycbcr: {planes: [luma, chroma]}
frame: {size: 24x16, pattern: noise}
sampler: {explicit: true, siting: cosited}
target: [{}, {size: 54x36, uv: [-0.25, 1.25]}]
---
name: midpoint
description: Explicit linear reconstruction of midpoint chroma
shader: {file: explicit-by-hand.hlsl}
compilers: dxc
defines: BITS=8 NEAREST=0 MIDPOINT=1
ycbcr: {planes: [luma, chroma]}
frame: {size: 24x16, pattern: noise}
sampler: {explicit: true, siting: midpoint}
target: [{}, {size: 54x36, uv: [-0.25, 1.25]}]
---
name: nearest
description: Explicit nearest reconstruction under a linear filter
shader: {file: explicit-by-hand.hlsl}
compilers: dxc
defines: BITS=8 NEAREST=1 MIDPOINT=0
ycbcr: {planes: [luma, chroma]}
frame: {size: 24x16, pattern: noise}
sampler: {explicit: true, chroma_filter: nearest}
target: [{}, {size: 54x36, uv: [-0.25, 1.25]}]
