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
---
name: hlsl
description: A sample with a minimum level of detail, which here comes only with an offset
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv, int2(0, 0), 0.5);
    }
compilers: [dxc]
requires: {features: [shaderResourceMinLod]}
expect: {rule: 10718}
---
name: slang
description: A sample with a minimum level of detail, which here comes only with an offset
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv, int2(0, 0), 0.5);
    }
requires: {features: [shaderResourceMinLod]}
expect: {rule: 10718}
