name: hlsl
description: Reflection decorations, which need the HLSL extensions on the device or else must be stripped
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv);
    }
compilers:
  - {name: dxc, flags: [-fspv-reflect]}
