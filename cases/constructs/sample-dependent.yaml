name: glsl
description: Coordinates that depend on a sample of an ordinary texture
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D warp;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec2 shift = texture(warp, uv).xy;
        colour = texture(video, uv + shift);
    }
ycbcr: ["0:0"]
values: {"0:1": [0, 0, 0, 1]}
---
name: hlsl
description: Coordinates that depend on a sample of an ordinary texture
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D warp;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState warpSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float2 shift = warp.Sample(warpSampler, uv).xy;
        return video.Sample(videoSampler, uv + shift);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["0:0"]
values: {"0:1": [0, 0, 0, 1]}
---
name: slang
description: Coordinates that depend on a sample of an ordinary texture
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] Sampler2D warp;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float2 shift = warp.Sample(uv).xy;
        return video.Sample(uv + shift);
    }
ycbcr: ["0:0"]
values: {"0:1": [0, 0, 0, 1]}
