name: glsl
description: The image is in set 2, after two empty sets
shader:
  language: glsl
  source: |
    #version 450
    layout(set = 2, binding = 1) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv);
    }
---
name: hlsl
description: The image is in set 2, after two empty sets
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(1, 2)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(1, 2)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The image is in set 2, after two empty sets
shader:
  language: slang
  source: |
    [[vk::binding(1, 2)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv);
    }
