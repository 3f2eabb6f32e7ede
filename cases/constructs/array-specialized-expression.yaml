name: glsl
description: The index is an expression of a specialization constant
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[3];
    layout(constant_id = 0) const int count = 3;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[count - 2], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
