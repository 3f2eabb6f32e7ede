name: hlsl
description: The texture is declared with one component, which is red and not luma
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<float> video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(videoSampler, uv);
        return float4(red, red, red, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: rrr1
---
name: slang
description: The texture is declared with one component, which is red and not luma
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D<float> video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(uv);
        return float4(red, red, red, 1.0);
    }
output: rrr1
