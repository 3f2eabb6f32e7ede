name: glsl
description: A switch over constant indices, the legal way to choose at run time
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[3];
    layout(binding = 1) uniform Settings { int current; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = vec4(0.0);
        switch (current) {
        case 0: texel = textureLod(videos[0], uv, 0.0); break;
        case 1: texel = textureLod(videos[1], uv, 0.0); break;
        case 2: texel = textureLod(videos[2], uv, 0.0); break;
        }
        colour = texel;
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
---
name: hlsl
description: A switch over constant indices, the legal way to choose at run time
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[3];
    [[vk::binding(0)]] SamplerState videosSampler[3];
    [[vk::binding(1)]] cbuffer Settings { int current; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = (float4)0.0;
        switch (current) {
        case 0: texel = videos[0].SampleLevel(videosSampler[0], uv, 0.0); break;
        case 1: texel = videos[1].SampleLevel(videosSampler[1], uv, 0.0); break;
        case 2: texel = videos[2].SampleLevel(videosSampler[2], uv, 0.0); break;
        }
        return texel;
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
---
name: slang
description: A switch over constant indices, the legal way to choose at run time
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[3];
    [[vk::binding(1)]] cbuffer Settings { int current; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = float4(0.0);
        switch (current) {
        case 0: texel = videos[0].SampleLevel(uv, 0.0); break;
        case 1: texel = videos[1].SampleLevel(uv, 0.0); break;
        case 2: texel = videos[2].SampleLevel(uv, 0.0); break;
        }
        return texel;
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"0:1": 1}
