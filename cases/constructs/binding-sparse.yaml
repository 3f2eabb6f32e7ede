name: glsl
description: The image is alone on a high binding
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 11) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv);
    }
---
name: hlsl
description: The image is alone on a high binding
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(11)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(11)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The image is alone on a high binding
shader:
  language: slang
  source: |
    [[vk::binding(11)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv);
    }
