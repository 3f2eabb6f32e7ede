name: glsl
description: Two images on the same binding of two sets
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D left;
    layout(set = 1, binding = 0) uniform sampler2D right;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 first = texture(left, uv);
        vec4 second = texture(right, uv);
        colour = uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0"
  - {image: "1:0", sampler: {model: bt601, range: full}}
output: rgba
---
name: hlsl
description: Two images on the same binding of two sets
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D left;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState leftSampler;
    [[vk::combinedImageSampler]] [[vk::binding(0, 1)]] Texture2D right;
    [[vk::combinedImageSampler]] [[vk::binding(0, 1)]] SamplerState rightSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = left.Sample(leftSampler, uv);
        float4 second = right.Sample(rightSampler, uv);
        return uv.x < 0.5 ? first : second;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0"
  - {image: "1:0", sampler: {model: bt601, range: full}}
output: rgba
---
name: slang
description: Two images on the same binding of two sets
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D left;
    [[vk::binding(0, 1)]] Sampler2D right;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = left.Sample(uv);
        float4 second = right.Sample(uv);
        return uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0"
  - {image: "1:0", sampler: {model: bt601, range: full}}
output: rgba
