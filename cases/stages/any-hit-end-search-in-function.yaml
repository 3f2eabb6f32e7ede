name: glsl
description: An any-hit shader puts the sample in its payload, and a function that it calls ends the search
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

    void finish(float green) {
        if (green > -4.0) {
            terminateRayEXT;
        }
    }

    void main() {
        payload.colour = textureLod(video, payload.uv, 0.0);
        finish(payload.colour.g);
    }
---
name: hlsl
description: An any-hit shader puts the sample in its payload, and a function that it calls ends the search
shader:
  language: hlsl
  stage: any-hit
  source: |
    #ifdef __SLANG_COMPILER__
    [[vk::binding(0)]] Sampler2D video;
    float4 sampleVideo(float2 uv) { return video.SampleLevel(uv, 0.0); }
    #else
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    float4 sampleVideo(float2 uv) { return video.SampleLevel(videoSampler, uv, 0.0); }
    #endif
    struct Payload {
        float4 colour;
        float2 uv;
    };

    void finish(float green) {
        if (green > -4.0) {
            AcceptHitAndEndSearch();
        }
    }

    [shader("anyhit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = sampleVideo(payload.uv);
        finish(payload.colour.g);
    }
# With two compilers on one source, a lost write is not laid on the source.
compilers: [dxc, slangc]
---
name: slang
description: An any-hit shader puts the sample in its payload, and a function that it calls ends the search
shader:
  language: slang
  stage: any-hit
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Payload {
        float4 colour;
        float2 uv;
    };

    void finish(float green) {
        if (green > -4.0) {
            AcceptHitAndEndSearch();
        }
    }

    [shader("anyhit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = video.SampleLevel(payload.uv, 0.0);
        finish(payload.colour.g);
    }
