name: glsl
description: The number of levels, which is 1, scales the sample
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv) * float(textureQueryLevels(video));
    }
---
name: hlsl
description: The number of levels, which is 1, scales the sample
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        uint width, height, levels;
        video.GetDimensions(0, width, height, levels);
        return video.Sample(videoSampler, uv) * float(levels);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The number of levels, which is 1, scales the sample
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        uint width, height, levels;
        video.GetDimensions(0, width, height, levels);
        return video.Sample(uv) * float(levels);
    }
