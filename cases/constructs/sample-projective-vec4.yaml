name: glsl
description: A projective sample whose divisor is the fourth component
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float w; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureProj(video, vec4(uv * w, 7.0, w));
    }
values: {"0:1": 4}
