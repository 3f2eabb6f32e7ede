name: glsl
description: Each component comes from a sample of its own
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { vec2 shift; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        float red = texture(video, uv - shift).r;
        float green = texture(video, uv).g;
        float blue = texture(video, uv + shift).b;
        colour = vec4(red, green, blue, 1.0);
    }
output: rgb1
---
name: hlsl
description: Each component comes from a sample of its own
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(videoSampler, uv - shift).r;
        float green = video.Sample(videoSampler, uv).g;
        float blue = video.Sample(videoSampler, uv + shift).b;
        return float4(red, green, blue, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: rgb1
---
name: slang
description: Each component comes from a sample of its own
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float2 shift; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(uv - shift).r;
        float green = video.Sample(uv).g;
        float blue = video.Sample(uv + shift).b;
        return float4(red, green, blue, 1.0);
    }
output: rgb1
