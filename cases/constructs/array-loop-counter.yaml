name: glsl
description: A loop counter is not a constant index
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[2];
    layout(binding = 1) uniform Settings { vec2 weights; int count; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < count; i++) {
            sum += weights[i] * textureLod(videos[i], uv, 0.0);
        }
        colour = sum;
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": [0, 1, 2]}
expect: {rule: 12205}
---
name: hlsl
description: A loop counter is not a constant index
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(0)]] SamplerState videosSampler[2];
    [[vk::binding(1)]] cbuffer Settings { float2 weights; int count; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 sum = (float4)0.0;
        for (int i = 0; i < count; i++) {
            sum += weights[i] * videos[i].SampleLevel(videosSampler[i], uv, 0.0);
        }
        return sum;
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": [0, 1, 2]}
expect: {rule: 12205}
---
name: slang
description: A loop counter is not a constant index
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];
    [[vk::binding(1)]] cbuffer Settings { float2 weights; int count; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 sum = float4(0.0);
        for (int i = 0; i < count; i++) {
            sum += weights[i] * videos[i].SampleLevel(uv, 0.0);
        }
        return sum;
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": [0, 1, 2]}
expect: {rule: 12205}
