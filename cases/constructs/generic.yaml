name: hlsl
description: The image goes through a function template
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    template <typename Image>
    float4 shade(Image image, SamplerState state, float2 at) {
        return image.Sample(state, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return shade(video, videoSampler, uv);
    }
compilers:
  - {name: dxc, flags: [-HV, "2021"]}
---
name: slang
description: The image goes through a generic function
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    interface ISource {
        float4 read(float2 at);
    }

    struct VideoSource : ISource {
        Sampler2D image;
        float4 read(float2 at) { return image.Sample(at); }
    }

    float4 shade<Source : ISource>(Source source, float2 at) {
        return source.read(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        VideoSource source = { video };
        return shade(source, uv);
    }
