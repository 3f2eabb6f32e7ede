name: hlsl
description: DXC's own combined type
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] vk::SampledTexture2D<float4> video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv);
    }
compilers: [dxc]
requires: {compilers: {dxc: ">=1.9.2607"}}
