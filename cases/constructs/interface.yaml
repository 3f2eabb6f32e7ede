name: slang
description: The image is behind a parameter of interface type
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

    float4 shade(ISource source, float2 at) {
        return source.read(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        VideoSource source = { video };
        return shade(source, uv);
    }
