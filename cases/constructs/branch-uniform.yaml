name: glsl
description: An implicit sample under a uniform condition
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int playing; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = vec4(0.0);
        if (playing != 0) {
            texel = texture(video, uv);
        }
        colour = texel;
    }
values: {"0:1": 1}
---
name: hlsl
description: An implicit sample under a uniform condition
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { int playing; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = (float4)0.0;
        [branch] if (playing != 0) {
            texel = video.Sample(videoSampler, uv);
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": 1}
---
name: slang
description: An implicit sample under a uniform condition
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { int playing; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = float4(0.0);
        [branch] if (playing != 0) {
            texel = video.Sample(uv);
        }
        return texel;
    }
values: {"0:1": 1}
