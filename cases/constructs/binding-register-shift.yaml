name: hlsl
description: Shifts keep t0 and s0 together, and apart from b0
shader:
  language: hlsl
  source: |
    cbuffer Settings : register(b0) { float4 glow; };
    [[vk::combinedImageSampler]] Texture2D video : register(t0);
    [[vk::combinedImageSampler]] SamplerState videoSampler : register(s0);

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv) + glow;
    }
compilers:
  - {name: dxc, flags: [-fvk-t-shift, "8", "0", -fvk-s-shift, "8", "0"]}
  - {name: glslang, flags: [--auto-sampled-textures, --shift-combined-sampler-binding, "8"]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler, -fubo-binding-base, "8"]}
