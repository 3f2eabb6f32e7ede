name: glsl
description: A function that is not inlined samples the global image
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(vec2 at) {
        return texture(video, at);
    }

    void main() {
        colour = fetch(uv);
    }
---
name: hlsl
description: A function that is not inlined samples the global image
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    [noinline]
    float4 fetch(float2 at) {
        return video.Sample(videoSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(uv);
    }
compilers: [dxc]
---
name: slang
description: A function that is not inlined samples the global image
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    [noinline]
    float4 fetch(float2 at) {
        return video.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(uv);
    }
