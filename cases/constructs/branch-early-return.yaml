name: glsl
description: The sample follows a return that is not taken
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int blank; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 shade(vec2 at) {
        if (blank != 0) {
            return vec4(0.0);
        }
        return texture(video, at);
    }

    void main() {
        colour = shade(uv);
    }
---
name: hlsl
description: The sample follows a return that is not taken
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { int blank; };

    float4 shade(float2 at) {
        if (blank != 0) {
            return (float4)0.0;
        }
        return video.Sample(videoSampler, at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return shade(uv);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The sample follows a return that is not taken
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { int blank; };

    float4 shade(float2 at) {
        if (blank != 0) {
            return float4(0.0);
        }
        return video.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return shade(uv);
    }
