name: glsl
description: A sample with the gradients that an implicit one would use
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureGrad(video, uv, dFdx(uv), dFdy(uv));
    }
---
name: hlsl
description: A sample with the gradients that an implicit one would use
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleGrad(videoSampler, uv, ddx(uv), ddy(uv));
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A sample with the gradients that an implicit one would use
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.SampleGrad(uv, ddx(uv), ddy(uv));
    }
