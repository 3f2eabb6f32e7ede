name: glsl
description: One function serves two images with different conversions
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D left;
    layout(binding = 1) uniform sampler2D right;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(sampler2D source, vec2 at) {
        return texture(source, at);
    }

    void main() {
        vec4 first = fetch(left, uv);
        vec4 second = fetch(right, uv);
        colour = uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0"
  - {image: "0:1", sampler: {model: bt601, range: full}}
output: rgba
---
name: hlsl
description: One function serves two images with different conversions
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D left;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState leftSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D right;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState rightSampler;

    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = fetch(left, leftSampler, uv);
        float4 second = fetch(right, rightSampler, uv);
        return uv.x < 0.5 ? first : second;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0"
  - {image: "0:1", sampler: {model: bt601, range: full}}
output: rgba
---
name: slang
description: One function serves two images with different conversions
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D left;
    [[vk::binding(1)]] Sampler2D right;

    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = fetch(left, uv);
        float4 second = fetch(right, uv);
        return uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0"
  - {image: "0:1", sampler: {model: bt601, range: full}}
output: rgba
