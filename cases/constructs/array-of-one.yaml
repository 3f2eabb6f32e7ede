name: glsl
description: An array of one image
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[1];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[0], uv);
    }
---
name: hlsl
description: An array of one image
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[1];
    [[vk::binding(0)]] SamplerState videosSampler[1];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[0].Sample(videosSampler[0], uv);
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: An array of one image
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[1];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[0].Sample(uv);
    }
