name: glsl
description: A sample with a minimum level of detail
shader:
  language: glsl
  source: |
    #version 450
    #extension GL_ARB_sparse_texture_clamp : require
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureClampARB(video, uv, 0.5);
    }
requires: {features: [shaderResourceMinLod]}
