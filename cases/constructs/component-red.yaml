name: glsl
description: Only red is used, which still takes more than one plane
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        float red = texture(video, uv).r;
        colour = vec4(red, red, red, 1.0);
    }
output: rrr1
---
name: hlsl
description: Only red is used, which still takes more than one plane
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(videoSampler, uv).r;
        return float4(red, red, red, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: rrr1
---
name: slang
description: Only red is used, which still takes more than one plane
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float red = video.Sample(uv).r;
        return float4(red, red, red, 1.0);
    }
output: rrr1
