name: glsl
description: A closest-hit shader samples the video, as a path tracer does for a screen in its scene
shader:
  language: glsl
  stage: closest-hit
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform sampler2D video;
    struct Payload {
        vec4 colour;
        vec2 uv;
    };
    layout(location = 0) rayPayloadInEXT Payload payload;

    void main() {
        payload.colour = textureLod(video, payload.uv, 0.0);
    }
---
name: hlsl
description: A closest-hit shader samples the video, as a path tracer does for a screen in its scene
shader:
  language: hlsl
  stage: closest-hit
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("closesthit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = video.SampleLevel(videoSampler, payload.uv, 0.0);
    }
compilers: [dxc]
---
name: slang
description: A closest-hit shader samples the video, as a path tracer does for a screen in its scene
shader:
  language: slang
  stage: closest-hit
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("closesthit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = video.SampleLevel(payload.uv, 0.0);
    }
