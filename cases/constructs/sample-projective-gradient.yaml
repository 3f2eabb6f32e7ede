name: glsl
description: A projective sample with gradients
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float w; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureProjGrad(video, vec3(uv * w, w), dFdx(uv), dFdy(uv));
    }
values: {"0:1": 4}
