description: Each siting and filter, at texel centres, magnified past the edges, and minified
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
frame:
  size: 24x16
sampler:
  siting: {x: [cosited, midpoint], y: [cosited, midpoint]}
  filter: [nearest, linear]
  chroma_filter: [nearest, linear]
  explicit: [false, true]
target:
  - {}
  - {size: 54x36, uv: [-0.25, 1.25]}
  - {size: 10x7}
