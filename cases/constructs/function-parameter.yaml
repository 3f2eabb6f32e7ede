name: glsl
description: The image is a parameter of a function, and inlining is left to the compiler
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(sampler2D source, vec2 at) {
        return texture(source, at);
    }

    void main() {
        colour = fetch(video, uv);
    }
---
name: hlsl
description: The image is a parameter of a function, and inlining is left to the compiler
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The image is a parameter of a function, and inlining is left to the compiler
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, uv);
    }
