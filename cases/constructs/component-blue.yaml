name: glsl
description: Only blue is used, which still takes more than one plane
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        float blue = texture(video, uv).b;
        colour = vec4(blue, blue, blue, 1.0);
    }
output: bbb1
---
name: hlsl
description: Only blue is used, which still takes more than one plane
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float blue = video.Sample(videoSampler, uv).b;
        return float4(blue, blue, blue, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: bbb1
---
name: slang
description: Only blue is used, which still takes more than one plane
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float blue = video.Sample(uv).b;
        return float4(blue, blue, blue, 1.0);
    }
output: bbb1
