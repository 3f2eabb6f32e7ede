name: glsl
description: An ordinary texture beside the video is fetched, gathered and offset, as only it may be
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D mask;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 white = texelFetch(mask, ivec2(0), 0) * textureGather(mask, uv) * textureOffset(mask, uv, ivec2(1));
        colour = texture(video, uv) * white;
    }
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
---
name: hlsl
description: An ordinary texture beside the video is fetched, gathered and offset, as only it may be
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D mask;
    [[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState maskSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 white = mask.Load(int3(0, 0, 0)) * mask.Gather(maskSampler, uv);
        return video.Sample(videoSampler, uv) * white * mask.Sample(maskSampler, uv, int2(1, 1));
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
---
name: slang
description: An ordinary texture beside the video is fetched, gathered and offset, as only it may be
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] Sampler2D mask;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float4 white = mask.Load(int3(0)) * mask.Gather(uv) * mask.SampleLevel(uv, 0.0, int2(1));
        return video.Sample(uv) * white;
    }
ycbcr: ["0:0"]
values: {"0:1": [1, 1, 1, 1]}
