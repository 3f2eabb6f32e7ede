name: hlsl
description: The texture is declared with 16-bit texels
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<half4> video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(videoSampler, uv));
    }
compilers:
  - {name: dxc, flags: [-T, ps_6_2, -enable-16bit-types]}
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
# Later versions rightly reject it, since Vulkan has no such texture.
requires: {features: [shaderFloat16], compilers: {dxc: "<1.9"}}
---
name: slang
description: The texture is declared with 16-bit texels
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D<half4> video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(uv));
    }
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
requires: {features: [shaderFloat16]}
