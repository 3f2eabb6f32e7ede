name: glsl
description: A uniform picks the component
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int channel; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        float picked = texture(video, uv)[channel];
        colour = vec4(picked, picked, picked, 1.0);
    }
values: {"0:1": 2}
output: bbb1
---
name: hlsl
description: A uniform picks the component
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { int channel; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float picked = video.Sample(videoSampler, uv)[channel];
        return float4(picked, picked, picked, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": 2}
output: bbb1
---
name: slang
description: A uniform picks the component
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { int channel; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float picked = video.Sample(uv)[channel];
        return float4(picked, picked, picked, 1.0);
    }
values: {"0:1": 2}
output: bbb1
