name: glsl
description: An any-hit shader puts the sample in its payload and then ends the search
shader:
  language: glsl
  stage: any-hit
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
        terminateRayEXT;
    }
---
name: hlsl
description: An any-hit shader puts the sample in its payload and then ends the search
shader:
  language: hlsl
  stage: any-hit
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("anyhit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = video.SampleLevel(videoSampler, payload.uv, 0.0);
        AcceptHitAndEndSearch();
    }
compilers: [dxc]
---
name: slang
description: An any-hit shader puts the sample in its payload and then ends the search
shader:
  language: slang
  stage: any-hit
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("anyhit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = video.SampleLevel(payload.uv, 0.0);
        AcceptHitAndEndSearch();
    }
