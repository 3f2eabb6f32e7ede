name: hlsl
description: The texture is declared with three components
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<float3> video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(videoSampler, uv), 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: rgb1
---
name: slang
description: The texture is declared with three components
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D<float3> video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(uv), 1.0);
    }
output: rgb1
