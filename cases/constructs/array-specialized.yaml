name: glsl
description: The index is a specialization constant, which the pipeline sets
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[3];
    layout(constant_id = 0) const int current = 0;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[current], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"constant:0": 1}
---
name: hlsl
description: The index is a specialization constant, which the pipeline sets
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[3];
    [[vk::binding(0)]] SamplerState videosSampler[3];
    [[vk::constant_id(0)]] const int current = 0;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[current].Sample(videosSampler[current], uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"constant:0": 1}
---
name: slang
description: The index is a specialization constant, which the pipeline sets
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[3];
    [[vk::constant_id(0)]] const int current = 0;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[current].Sample(uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
values: {"constant:0": 1}
