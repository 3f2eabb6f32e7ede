name: glsl
description: Push constants place the picture
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(push_constant) uniform View { vec2 scale; vec2 offset; } view;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv * view.scale + view.offset);
    }
values: {"push": [1, 1, 0, 0]}
---
name: hlsl
description: Push constants place the picture
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct View { float2 scale; float2 offset; };
    [[vk::push_constant]] ConstantBuffer<View> view;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv * view.scale + view.offset);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"push": [1, 1, 0, 0]}
---
name: slang
description: Push constants place the picture
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct View { float2 scale; float2 offset; };
    [[vk::push_constant]] ConstantBuffer<View> view;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv * view.scale + view.offset);
    }
values: {"push": [1, 1, 0, 0]}
