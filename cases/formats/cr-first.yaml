description: Formats with Cr before Cb, which are read through the conversion's swizzle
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
  format: [nv21, nv61, nv42, yv12, yv16, yv24, yvyu422, vyuy422]
