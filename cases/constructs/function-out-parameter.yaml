name: glsl
description: The sample comes back in an out parameter
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void fetch(sampler2D source, vec2 at, out vec4 texel) {
        texel = texture(source, at);
    }

    void main() {
        vec4 texel;
        fetch(video, uv, texel);
        colour = texel;
    }
---
name: hlsl
description: The sample comes back in an out parameter
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    void fetch(Texture2D source, SamplerState sourceSampler, float2 at, out float4 texel) {
        texel = source.Sample(sourceSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        fetch(video, videoSampler, uv, texel);
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The sample comes back in an out parameter
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    void fetch(Sampler2D source, float2 at, out float4 texel) {
        texel = source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        fetch(video, uv, texel);
        return texel;
    }
