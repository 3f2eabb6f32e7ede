name: glsl
description: A whole array is passed to a function, which indexes it by a constant
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[2];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 second(sampler2D sources[2], vec2 at) {
        return texture(sources[1], at);
    }

    void main() {
        colour = second(videos, uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
---
name: hlsl
description: A whole array is passed to a function, which indexes it by a constant
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(0)]] SamplerState videosSampler[2];

    float4 second(Texture2D sources[2], SamplerState sourcesSampler[2], float2 at) {
        return sources[1].Sample(sourcesSampler[1], at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return second(videos, videosSampler, uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
---
name: slang
description: A whole array is passed to a function, which indexes it by a constant
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];

    float4 second(Sampler2D sources[2], float2 at) {
        return sources[1].Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return second(videos, uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
