name: glsl
description: Only green is used, which still takes more than one plane
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        float green = texture(video, uv).g;
        colour = vec4(green, green, green, 1.0);
    }
output: ggg1
---
name: hlsl
description: Only green is used, which still takes more than one plane
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float green = video.Sample(videoSampler, uv).g;
        return float4(green, green, green, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: ggg1
---
name: slang
description: Only green is used, which still takes more than one plane
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float green = video.Sample(uv).g;
        return float4(green, green, green, 1.0);
    }
output: ggg1
