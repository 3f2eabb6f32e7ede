name: hlsl
description: Registers and a space give the binding and the set
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] Texture2D video : register(t3, space1);
    [[vk::combinedImageSampler]] SamplerState videoSampler : register(s3, space1);

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["1:3"]
