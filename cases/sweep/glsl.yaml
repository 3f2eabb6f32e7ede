description: Every conversion axis crossed with every other, magnified and past the edges
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
frame:
  format: [nv12, yuv420p, p010, yuv420p10, p012, yuv420p12, p016, yuv420p16,
    nv16, yuv422p, p210, yuv422p10, p212, yuv422p12, p216, yuv422p16,
    nv24, yuv444p, p410, yuv444p10, p412, yuv444p12, p416, yuv444p16,
    yuyv422, uyvy422, y210, uyvy422-10, y212, uyvy422-12, y216, uyvy422-16, vyua10, vyua12]
  size: 12x8
  pattern: noise
  tiling: [optimal, linear]
  disjoint: [false, true]
sampler:
  model: [bt601, bt709, bt2020, ycbcr-identity, rgb-identity]
  range: [narrow, full]
  siting: {x: [cosited, midpoint], y: [cosited, midpoint]}
  filter: [nearest, linear]
  chroma_filter: [nearest, linear]
  explicit: [false, true]
  swap_chroma: [false, true]
target: {size: 18x12, uv: [-0.125, 1.125]}
