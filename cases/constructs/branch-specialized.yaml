name: glsl
description: A specialization constant chooses between the video and an ordinary texture
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D poster;
    layout(constant_id = 0) const int useVideo = 0;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel;
        if (useVideo != 0) {
            texel = texture(video, uv);
        } else {
            texel = texture(poster, uv);
        }
        colour = texel;
    }
ycbcr: ["0:0"]
values: {"constant:0": 1}
---
name: hlsl
description: A specialization constant chooses between the video and an ordinary texture
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D poster;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState posterSampler;
    [[vk::constant_id(0)]] const int useVideo = 0;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        if (useVideo != 0) {
            texel = video.Sample(videoSampler, uv);
        } else {
            texel = poster.Sample(posterSampler, uv);
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["0:0"]
values: {"constant:0": 1}
---
name: slang
description: A specialization constant chooses between the video and an ordinary texture
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] Sampler2D poster;
    [[vk::constant_id(0)]] const int useVideo = 0;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel;
        if (useVideo != 0) {
            texel = video.Sample(uv);
        } else {
            texel = poster.Sample(uv);
        }
        return texel;
    }
ycbcr: ["0:0"]
values: {"constant:0": 1}
