name: glsl
description: A layer chosen at run time, which is legal where an array of descriptors is not
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2DArray video;
    layout(binding = 1) uniform Settings { float layer; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureLod(video, vec3(uv, layer), 0.0);
    }
frame: {layers: 3, layer: 1}
values: {"0:1": 1}
---
name: hlsl
description: A layer chosen at run time, which is legal where an array of descriptors is not
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2DArray video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float layer; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleLevel(videoSampler, float3(uv, layer), 0.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
frame: {layers: 3, layer: 1}
values: {"0:1": 1}
---
name: slang
description: A layer chosen at run time, which is legal where an array of descriptors is not
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2DArray video;
    [[vk::binding(1)]] cbuffer Settings { float layer; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleLevel(float3(uv, layer), 0.0);
    }
frame: {layers: 3, layer: 1}
values: {"0:1": 1}
