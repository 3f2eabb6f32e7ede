name: glsl
description: The projective division written out, as HLSL has it
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float scale; float w; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec3 projected = vec3(uv * scale, w);
        colour = texture(video, projected.xy / projected.z);
    }
values: {"0:1": [4, 4]}
---
name: hlsl
description: The projective division written out, as HLSL has it
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float scale; float w; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float3 projected = float3(uv * scale, w);
        return video.Sample(videoSampler, projected.xy / projected.z);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
values: {"0:1": [4, 4]}
---
name: slang
description: The projective division written out, as HLSL has it
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float scale; float w; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float3 projected = float3(uv * scale, w);
        return video.Sample(projected.xy / projected.z);
    }
values: {"0:1": [4, 4]}
