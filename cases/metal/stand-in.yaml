description: An ordinary RGBA texture, sampled in each way that the emitted conversion samples a plane
shader: {file: video.frag}
compilers:
  - glslang
  - {name: glslang, defines: LOD}
  - {name: glslang, defines: OFFSET}
ycbcr: {planes: [video], upload: rgba}
frame: {format: [vyua8, vyua16], size: 12x8, pattern: noise}
sampler: {model: rgb-identity, filter: [nearest, linear]}
target: {size: 27x19, uv: [-0.125, 1.125]}
