name: glsl
description: A sample with a bias, which cannot leave the only level
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float bias; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv, bias);
    }
values: {"0:1": 1.5}
---
name: hlsl
description: A sample with a bias, which cannot leave the only level
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float bias; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleBias(videoSampler, uv, bias);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": 1.5}
---
name: slang
description: A sample with a bias, which cannot leave the only level
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float bias; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleBias(uv, bias);
    }
values: {"0:1": 1.5}
