name: glsl
description: A projective sample with a bias
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float w; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureProj(video, vec3(uv * w, w), 1.5);
    }
values: {"0:1": 4}
