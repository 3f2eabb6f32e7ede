name: glsl
description: A loop that neighbouring pixels leave at different times
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { vec2 stride; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        int taps = 1 + int(fract(uv.x * 13.0 + uv.y * 7.0) * 4.0);
        vec4 sum = vec4(0.0);
        for (int i = 0; i < taps; i++) {
            sum += textureLod(video, uv + float(i) * stride, 0.0);
        }
        colour = sum / float(taps);
    }
---
name: hlsl
description: A loop that neighbouring pixels leave at different times
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float2 stride; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        int taps = 1 + int(frac(uv.x * 13.0 + uv.y * 7.0) * 4.0);
        float4 sum = (float4)0.0;
        [loop] for (int i = 0; i < taps; i++) {
            sum += video.SampleLevel(videoSampler, uv + float(i) * stride, 0.0);
        }
        return sum / float(taps);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A loop that neighbouring pixels leave at different times
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float2 stride; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        int taps = 1 + int(frac(uv.x * 13.0 + uv.y * 7.0) * 4.0);
        float4 sum = float4(0.0);
        [loop] for (int i = 0; i < taps; i++) {
            sum += video.SampleLevel(uv + float(i) * stride, 0.0);
        }
        return sum / float(taps);
    }
