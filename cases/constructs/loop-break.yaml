name: glsl
description: The sample ends the loop that it is in
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int limit; float enough; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = vec4(0.0);
        for (int i = 0; i < limit; i++) {
            texel += textureLod(video, uv, 0.0);
            if (texel.g > enough) {
                break;
            }
        }
        colour = texel;
    }
values: {"0:1": [3, -4]}
---
name: hlsl
description: The sample ends the loop that it is in
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { int limit; float enough; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = (float4)0.0;
        [loop] for (int i = 0; i < limit; i++) {
            texel += video.SampleLevel(videoSampler, uv, 0.0);
            if (texel.g > enough) {
                break;
            }
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": [3, -4]}
---
name: slang
description: The sample ends the loop that it is in
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { int limit; float enough; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = float4(0.0);
        [loop] for (int i = 0; i < limit; i++) {
            texel += video.SampleLevel(uv, 0.0);
            if (texel.g > enough) {
                break;
            }
        }
        return texel;
    }
values: {"0:1": [3, -4]}
