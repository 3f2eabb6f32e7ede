name: glsl
description: A function asks its parameter for its size, to find the nearest texel centre
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 snapped(sampler2D source, vec2 at) {
        vec2 size = vec2(textureSize(source, 0));
        return texture(source, (floor(at * size) + 0.5) / size);
    }

    void main() {
        colour = snapped(video, uv);
    }
---
name: hlsl
description: A function asks its parameter for its size, to find the nearest texel centre
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 snapped(Texture2D source, SamplerState sourceSampler, float2 at) {
        float2 size;
        source.GetDimensions(size.x, size.y);
        return source.Sample(sourceSampler, (floor(at * size) + 0.5) / size);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return snapped(video, videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A function asks its parameter for its size, to find the nearest texel centre
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 snapped(Sampler2D source, float2 at) {
        float2 size;
        source.GetDimensions(size.x, size.y);
        return source.Sample((floor(at * size) + 0.5) / size);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return snapped(video, uv);
    }
