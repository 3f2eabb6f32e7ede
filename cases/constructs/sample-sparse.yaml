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
---
name: hlsl
description: A sample that also reports residency, which here comes only with an offset
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        uint status;
        float4 texel = video.Sample(videoSampler, uv, int2(0, 0), 0.0, status);
        return CheckAccessFullyMapped(status) ? texel : 0.0;
    }
compilers: [dxc]
requires: {features: [shaderResourceResidency, shaderResourceMinLod]}
expect: {rule: 10718}
---
name: slang
description: A sample that also reports residency, which here comes only with an offset
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        uint status;
        float4 texel = video.Sample(uv, int2(0, 0), 0.0, status);
        return CheckAccessFullyMapped(status) ? texel : 0.0;
    }
# Slang has no such sample on its way through GLSL.
compilers: [{name: slangc, flags: [-emit-spirv-directly]}]
requires: {features: [shaderResourceResidency, shaderResourceMinLod]}
expect: {rule: 10718}
