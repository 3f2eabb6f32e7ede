name: slang
description: An extension of the texture type samples it
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    extension Sampler2D {
        float4 read(float2 at) { return this.Sample(at); }
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.read(uv);
    }
