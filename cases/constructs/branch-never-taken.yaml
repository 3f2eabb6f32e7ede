name: glsl
description: A second image is sampled only in a branch that is never taken
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D preview;
    layout(binding = 2) uniform Settings { int previewing; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = texture(video, uv);
        if (previewing != 0) {
            texel = texture(preview, uv);
        }
        colour = texel;
    }
ycbcr:
  - "0:0"
  - {image: "0:1", frame: {pattern: noise}, shown: false}
---
name: hlsl
description: A second image is sampled only in a branch that is never taken
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D preview;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState previewSampler;
    [[vk::binding(2)]] cbuffer Settings { int previewing; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(videoSampler, uv);
        [branch] if (previewing != 0) {
            texel = preview.Sample(previewSampler, uv);
        }
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr:
  - "0:0"
  - {image: "0:1", frame: {pattern: noise}, shown: false}
---
name: slang
description: A second image is sampled only in a branch that is never taken
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] Sampler2D preview;
    [[vk::binding(2)]] cbuffer Settings { int previewing; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(uv);
        [branch] if (previewing != 0) {
            texel = preview.Sample(uv);
        }
        return texel;
    }
ycbcr:
  - "0:0"
  - {image: "0:1", frame: {pattern: noise}, shown: false}
