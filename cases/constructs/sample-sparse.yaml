name: glsl
description: A sample that also reports residency, of an image that is wholly resident
shader:
  language: glsl
  source: |
    #version 450
    #extension GL_ARB_sparse_texture2 : require
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel;
        int residency = sparseTextureARB(video, uv, texel);
        colour = sparseTexelsResidentARB(residency) ? texel : vec4(0.0);
    }
requires: {features: [shaderResourceResidency]}
