name: glsl
description: The image passes through two functions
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

    vec4 shade(sampler2D source, vec2 at) {
        return fetch(source, at);
    }

    void main() {
        colour = shade(video, uv);
    }
---
name: hlsl
description: The image passes through two functions
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 fetch(Texture2D source, SamplerState sourceSampler, float2 at) {
        return source.Sample(sourceSampler, at);
    }

    float4 shade(Texture2D source, SamplerState sourceSampler, float2 at) {
        return fetch(source, sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return shade(video, videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The image passes through two functions
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 shade(Sampler2D source, float2 at) {
        return fetch(source, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return shade(video, uv);
    }
