description: One layer of a YCbCr image array, between layers of noise
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2DArray video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, vec3(uv, 1)); }
compilers: glslang
frame:
  format: [nv12, yuv420p, p010]
  layers: 3
  layer: 1
