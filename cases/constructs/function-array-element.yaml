name: glsl
description: An element of an array is passed to a function
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[2];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(sampler2D source, vec2 at) {
        return texture(source, at);
    }

    void main() {
        colour = fetch(videos[1], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
---
name: hlsl
description: An element of an array is passed to a function
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(0)]] SamplerState videosSampler[2];

    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(videos[1], videosSampler[1], uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
---
name: slang
description: An element of an array is passed to a function
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];

    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(videos[1], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
