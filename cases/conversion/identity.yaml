description: The two models without a matrix, whose results a PNG cannot hold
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
  format: [nv12, p010]
sampler:
  model: [ycbcr-identity, rgb-identity]
  range: [narrow, full]
