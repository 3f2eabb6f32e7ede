name: hlsl
description: A function returns the image
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    Texture2D current() {
        return video;
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return current().Sample(videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A function returns the image
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    Sampler2D current() {
        return video;
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return current().Sample(uv);
    }
