name: glsl
description: A sample whose gradients span many texels
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float span; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureGrad(video, uv, vec2(span, 0.0), vec2(0.0, span));
    }
values: {"0:1": 0.25}
---
name: hlsl
description: A sample whose gradients span many texels
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float span; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleGrad(videoSampler, uv, float2(span, 0.0), float2(0.0, span));
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": 0.25}
---
name: slang
description: A sample whose gradients span many texels
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float span; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleGrad(uv, float2(span, 0.0), float2(0.0, span));
    }
values: {"0:1": 0.25}
