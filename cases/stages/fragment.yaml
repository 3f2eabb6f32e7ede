name: glsl
description: A fragment shader with more inputs than uv, as real ones have
shader:
  language: glsl
  stage: fragment
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec4 tint;
    layout(location = 1) flat in int layer;
    layout(location = 2) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureLod(video, uv, float(layer)) * tint;
    }
---
name: hlsl
description: A fragment shader with more inputs than uv, as real ones have
shader:
  language: hlsl
  stage: fragment
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Input {
        float4 position : SV_Position;
        float4 tint : COLOR0;
        nointerpolation int layer : LAYER;
        float2 uv : TEXCOORD0;
    };

    float4 main(Input input) : SV_Target {
        return video.SampleLevel(videoSampler, input.uv, float(input.layer)) * input.tint;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A fragment shader with more inputs than uv, as real ones have
shader:
  language: slang
  stage: fragment
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Input {
        float4 position : SV_Position;
        float4 tint : COLOR0;
        nointerpolation int layer : LAYER;
        float2 uv : TEXCOORD0;
    };

    float4 main(Input input) : SV_Target {
        return video.SampleLevel(input.uv, float(input.layer)) * input.tint;
    }
