name: glsl
description: The middle element of an array in a descriptor buffer
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[3];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[1], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
descriptors: buffer
---
name: hlsl
description: The middle element of an array in a descriptor buffer
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[3];
    [[vk::binding(0)]] SamplerState videosSampler[3];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[1].Sample(videosSampler[1], uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
descriptors: buffer
---
name: slang
description: The middle element of an array in a descriptor buffer
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[3];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[1].Sample(uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
  - {image: "0:0[2]", frame: {pattern: noise}, shown: false}
descriptors: buffer
