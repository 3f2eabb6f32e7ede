name: glsl
description: Neighbouring pixels sample in different arms of a branch
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { vec2 shift; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel;
        if (fract(uv.x * 13.0 + uv.y * 7.0) < 0.5) {
            texel = textureLod(video, uv, 0.0);
        } else {
            texel = textureLod(video, uv + shift, 0.0);
        }
        colour = texel;
    }
---
name: hlsl
description: Neighbouring pixels sample in different arms of a branch
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        [branch] if (frac(uv.x * 13.0 + uv.y * 7.0) < 0.5) {
            texel = video.SampleLevel(videoSampler, uv, 0.0);
        } else {
            texel = video.SampleLevel(videoSampler, uv + shift, 0.0);
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: Neighbouring pixels sample in different arms of a branch
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        [branch] if (frac(uv.x * 13.0 + uv.y * 7.0) < 0.5) {
            texel = video.SampleLevel(uv, 0.0);
        } else {
            texel = video.SampleLevel(uv + shift, 0.0);
        }
        return texel;
    }
