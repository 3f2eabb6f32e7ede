name: glsl
description: Two images with different conversions, and an RGB texture between them
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D left;
    layout(binding = 1) uniform sampler2D mask;
    layout(binding = 2) uniform sampler2D right;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 first = texture(left, uv);
        vec4 second = texture(right, uv);
        colour = (uv.x < 0.5 ? first : second) * texture(mask, uv);
    }
ycbcr:
  - "0:0"
  - {image: "0:2", sampler: {model: bt601, range: full}}
output: rgba
values: {"0:1": [1, 1, 1, 1]}
---
name: hlsl
description: Two images with different conversions, and an RGB texture between them
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D left;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState leftSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D mask;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState maskSampler;
    [[vk::combinedImageSampler]] [[vk::binding(2)]] Texture2D right;
    [[vk::combinedImageSampler]] [[vk::binding(2)]] SamplerState rightSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = left.Sample(leftSampler, uv);
        float4 second = right.Sample(rightSampler, uv);
        return (uv.x < 0.5 ? first : second) * mask.Sample(maskSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0"
  - {image: "0:2", sampler: {model: bt601, range: full}}
output: rgba
values: {"0:1": [1, 1, 1, 1]}
---
name: slang
description: Two images with different conversions, and an RGB texture between them
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D left;
    [[vk::binding(1)]] Sampler2D mask;
    [[vk::binding(2)]] Sampler2D right;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = left.Sample(uv);
        float4 second = right.Sample(uv);
        return (uv.x < 0.5 ? first : second) * mask.Sample(uv);
    }
ycbcr:
  - "0:0"
  - {image: "0:2", sampler: {model: bt601, range: full}}
output: rgba
values: {"0:1": [1, 1, 1, 1]}
