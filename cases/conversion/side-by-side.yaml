description: Two different conversions in one shader, each filling half of the picture
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D left;
    layout(binding = 1) uniform sampler2D right;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
        vec4 first = texture(left, uv), second = texture(right, uv);
        colour = uv.x < 0.5 ? first : second;
    }
compilers: glslang
ycbcr:
  - "0:0"
  - image: "0:1"
    frame: {format: [nv12, yuv420p, p010], pattern: noise}
    sampler: {model: [bt601, bt709, bt2020], range: [narrow, full]}
output: rgba
