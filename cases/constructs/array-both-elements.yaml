name: glsl
description: Both elements of an array are shown, each with its own conversion
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[2];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 first = texture(videos[0], uv);
        vec4 second = texture(videos[1], uv);
        colour = uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
---
name: hlsl
description: Both elements of an array are shown, each with its own conversion
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(0)]] SamplerState videosSampler[2];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = videos[0].Sample(videosSampler[0], uv);
        float4 second = videos[1].Sample(videosSampler[1], uv);
        return uv.x < 0.5 ? first : second;
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
---
name: slang
description: Both elements of an array are shown, each with its own conversion
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 first = videos[0].Sample(uv);
        float4 second = videos[1].Sample(uv);
        return uv.x < 0.5 ? first : second;
    }
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
