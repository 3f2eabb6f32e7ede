description: Each matrix and range against its golden
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
sampler:
  model: [bt601, bt709, bt2020]
  range: [narrow, full]
golden: "chart-{model}-{range}.png"
