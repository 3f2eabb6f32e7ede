name: glsl
description: The sample decides a discard that does not happen
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float threshold; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = texture(video, uv);
        if (texel.g < threshold) {
            discard;
        }
        colour = texel;
    }
values: {"0:1": -4}
---
name: hlsl
description: The sample decides a discard that does not happen
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float threshold; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(videoSampler, uv);
        if (texel.g < threshold) {
            discard;
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": -4}
---
name: slang
description: The sample decides a discard that does not happen
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float threshold; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(uv);
        if (texel.g < threshold) {
            discard;
        }
        return texel;
    }
values: {"0:1": -4}
