name: glsl
description: One function serves the video and an ordinary texture
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D mask;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(sampler2D source, vec2 at) {
        return texture(source, at);
    }

    void main() {
        colour = fetch(video, uv) * fetch(mask, uv);
    }
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
---
name: hlsl
description: One function serves the video and an ordinary texture
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D mask;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState maskSampler;

    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, videoSampler, uv) * fetch(mask, maskSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
---
name: slang
description: One function serves the video and an ordinary texture
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] Sampler2D mask;

    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, uv) * fetch(mask, uv);
    }
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
