name: glsl
description: A uniform is not a constant index
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[2];
    layout(binding = 1) uniform Settings { int current; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[current], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
expect: {rule: 12205}
---
name: hlsl
description: A uniform is not a constant index
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(0)]] SamplerState videosSampler[2];
    [[vk::binding(1)]] cbuffer Settings { int current; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[current].Sample(videosSampler[current], uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
expect: {rule: 12205}
---
name: slang
description: A uniform is not a constant index
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];
    [[vk::binding(1)]] cbuffer Settings { int current; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[current].Sample(uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
expect: {rule: 12205}
