description: A projective sample, with a divisor that is not 1
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = textureProj(video, vec3(4.0 * uv, 4.0)); }
compilers: glslang
sampler:
  model: [bt601, bt709]
