name: glsl
description: Alpha, which a format without it gives as 1, is used beside green
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = texture(video, uv);
        colour = vec4(texel.a, texel.g, 0.0, 1.0);
    }
output: ag01
---
name: hlsl
description: Alpha, which a format without it gives as 1, is used beside green
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(videoSampler, uv);
        return float4(texel.a, texel.g, 0.0, 1.0);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
output: ag01
---
name: slang
description: Alpha, which a format without it gives as 1, is used beside green
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 texel = video.Sample(uv);
        return float4(texel.a, texel.g, 0.0, 1.0);
    }
output: ag01
