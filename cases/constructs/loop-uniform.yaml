name: glsl
description: The mean of a run-time number of taps
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { vec2 stride; int taps; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 sum = vec4(0.0);
        for (int i = 0; i < taps; i++) {
            sum += texture(video, uv + float(i) * stride);
        }
        colour = sum / float(taps);
    }
values: {"0:1": [0, 0, 4]}
---
name: hlsl
description: The mean of a run-time number of taps
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float2 stride; int taps; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 sum = (float4)0.0;
        [loop] for (int i = 0; i < taps; i++) {
            sum += video.Sample(videoSampler, uv + float(i) * stride);
        }
        return sum / float(taps);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": [0, 0, 4]}
---
name: slang
description: The mean of a run-time number of taps
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float2 stride; int taps; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 sum = float4(0.0);
        [loop] for (int i = 0; i < taps; i++) {
            sum += video.Sample(uv + float(i) * stride);
        }
        return sum / float(taps);
    }
values: {"0:1": [0, 0, 4]}
