description: The conversion's sampler is written into the descriptor, and not fixed in the layout
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
host: mutable-sampler
expect: {rule: "02738"}
