name: glsl
description: A callable shader samples the video
shader:
  language: glsl
  stage: callable
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform sampler2D video;
    struct Payload {
        vec4 colour;
        vec2 uv;
    };
    layout(location = 0) callableDataInEXT Payload payload;

    void main() {
        payload.colour = textureLod(video, payload.uv, 0.0);
    }
---
name: hlsl
description: A callable shader samples the video
shader:
  language: hlsl
  stage: callable
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("callable")]
    void main(inout Payload payload) {
        payload.colour = video.SampleLevel(videoSampler, payload.uv, 0.0);
    }
compilers: [dxc]
---
name: slang
description: A callable shader samples the video
shader:
  language: slang
  stage: callable
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("callable")]
    void main(inout Payload payload) {
        payload.colour = video.SampleLevel(payload.uv, 0.0);
    }
