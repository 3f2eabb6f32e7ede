name: glsl
description: One layer of an arrayed image
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2DArray video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, vec3(uv, 1.0));
    }
frame: {layers: 3, layer: 1}
---
name: hlsl
description: One layer of an arrayed image
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2DArray video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, float3(uv, 1.0));
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
frame: {layers: 3, layer: 1}
---
name: slang
description: One layer of an arrayed image
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2DArray video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(float3(uv, 1.0));
    }
frame: {layers: 3, layer: 1}
