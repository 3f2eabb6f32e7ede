name: hlsl
description: The image is a parameter of a function that must not be inlined
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    [noinline]
    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, videoSampler, uv);
    }
compilers: [dxc]
---
name: slang
description: The image is a parameter of a function that must not be inlined
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    [noinline]
    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, uv);
    }
