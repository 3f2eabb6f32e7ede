name: glsl
description: The .gbra reordering, then the user's own .bgr
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = vec4(texture(video, uv).gbra.bgr, 1.0);
    }
output: rbg1
---
name: hlsl
description: The .gbra reordering, then the user's own .bgr
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(videoSampler, uv).gbra.bgr, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: rbg1
---
name: slang
description: The .gbra reordering, then the user's own .bgr
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return float4(video.Sample(uv).gbra.bgr, 1.0);
    }
output: rbg1
