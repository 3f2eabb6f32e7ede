name: glsl
description: The image, which may take a descriptor for each plane, lies between other resources
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D mask;
    layout(binding = 1) uniform sampler2D video;
    layout(binding = 2) uniform Settings { vec4 tint; };
    layout(binding = 3) uniform sampler2D overlay;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv) * texture(mask, uv) * tint + texture(overlay, uv);
    }
ycbcr: ["0:1"]
values: {"0:0": [1, 1, 1, 1], "0:2": [1, 1, 1, 1], "0:3": [0, 0, 0, 0]}
---
name: hlsl
description: The image, which may take a descriptor for each plane, lies between other resources
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D mask;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState maskSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState videoSampler;
    [[vk::binding(2)]] cbuffer Settings { float4 tint; };
    [[vk::combinedImageSampler]] [[vk::binding(3)]] Texture2D overlay;
    [[vk::combinedImageSampler]] [[vk::binding(3)]] SamplerState overlaySampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv) * mask.Sample(maskSampler, uv) * tint + overlay.Sample(overlaySampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["0:1"]
values: {"0:0": [1, 1, 1, 1], "0:2": [1, 1, 1, 1], "0:3": [0, 0, 0, 0]}
---
name: slang
description: The image, which may take a descriptor for each plane, lies between other resources
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D mask;
    [[vk::binding(1)]] Sampler2D video;
    [[vk::binding(2)]] cbuffer Settings { float4 tint; };
    [[vk::binding(3)]] Sampler2D overlay;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv) * mask.Sample(uv) * tint + overlay.Sample(uv);
    }
ycbcr: ["0:1"]
values: {"0:0": [1, 1, 1, 1], "0:2": [1, 1, 1, 1], "0:3": [0, 0, 0, 0]}
