name: glsl
description: A vertex shader samples the video
shader:
  language: glsl
  stage: vertex
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 1) in vec4 position;
    layout(location = 0) out vec4 colour;

    void main() {
        gl_Position = position;
        colour = textureLod(video, uv, 0.0);
    }
---
name: hlsl
description: A vertex shader samples the video
shader:
  language: hlsl
  stage: vertex
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Output {
        float4 colour : COLOR0;
        float4 position : SV_Position;
    };

    Output main([[vk::location(0)]] float2 uv : TEXCOORD0, [[vk::location(1)]] float4 position : POSITION) {
        Output output;
        output.position = position;
        output.colour = video.SampleLevel(videoSampler, uv, 0.0);
        return output;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A vertex shader samples the video
shader:
  language: slang
  stage: vertex
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Output {
        float4 colour : COLOR0;
        float4 position : SV_Position;
    };

    Output main([[vk::location(0)]] float2 uv : TEXCOORD0, [[vk::location(1)]] float4 position : POSITION) {
        Output output;
        output.position = position;
        output.colour = video.SampleLevel(uv, 0.0);
        return output;
    }
