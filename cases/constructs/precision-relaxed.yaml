name: glsl
description: The image and the sample have relaxed precision
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform mediump sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        mediump vec4 texel = texture(video, uv);
        colour = texel;
    }
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
---
name: hlsl
description: The image and the sample have relaxed precision
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<min16float4> video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        min16float4 texel = video.Sample(videoSampler, uv);
        return texel;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
