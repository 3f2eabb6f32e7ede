description: Linear tiling with the driver's own row pitch, and disjoint planes, at sizes that are not powers of two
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
  format: [nv12, yuv420p, p010, yuyv422]
  size: [2x2, 18x10, 70x46]
  tiling: [optimal, linear]
  disjoint: [false, true]
