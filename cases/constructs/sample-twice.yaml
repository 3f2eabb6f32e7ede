name: glsl
description: Two samples of one image, blended
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { vec2 shift; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = mix(texture(video, uv), texture(video, uv + shift), 0.5);
    }
---
name: hlsl
description: Two samples of one image, blended
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return lerp(video.Sample(videoSampler, uv), video.Sample(videoSampler, uv + shift), 0.5);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: Two samples of one image, blended
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return lerp(video.Sample(uv), video.Sample(uv + shift), 0.5);
    }
