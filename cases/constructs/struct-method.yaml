name: hlsl
description: A method samples a member of its struct
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    struct Layer {
        Texture2D image;
        SamplerState state;
        float4 shade(float2 at) { return image.Sample(state, at); }
    };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        Layer layer;
        layer.image = video;
        layer.state = videoSampler;
        return layer.shade(uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A method samples a member of its struct
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    struct Layer {
        Sampler2D image;
        float4 shade(float2 at) { return image.Sample(at); }
    };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        Layer layer = { video };
        return layer.shade(uv);
    }
