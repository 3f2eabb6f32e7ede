name: glsl
description: A texel fetch, which takes the image without its sampler
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texelFetch(video, ivec2(uv * 64.0), 0);
    }
expect: {rule: 12207}
---
name: hlsl
description: A texel fetch, which takes the image without its sampler
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Load(int3(uv * 64.0, 0));
    }
compilers:
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
expect: {rule: 12207}
---
name: slang
description: A texel fetch, which takes the image without its sampler
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Load(int3(uv * 64.0, 0));
    }
expect: {rule: 12207}
