name: glsl
description: An intersection shader samples the video
shader:
  language: glsl
  stage: intersection
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform sampler2D video;
    hitAttributeEXT vec4 colour;

    void main() {
        colour = textureLod(video, gl_WorldRayOriginEXT.xy, 0.0);
        reportIntersectionEXT(1.0, 0);
    }
---
name: hlsl
description: An intersection shader samples the video
shader:
  language: hlsl
  stage: intersection
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    struct Attributes { float4 colour; };

    [shader("intersection")]
    void main() {
        Attributes attributes;
        attributes.colour = video.SampleLevel(videoSampler, WorldRayOrigin().xy, 0.0);
        ReportHit(1.0, 0, attributes);
    }
compilers: [dxc]
---
name: slang
description: An intersection shader samples the video
shader:
  language: slang
  stage: intersection
  source: |
    [[vk::binding(0)]] Sampler2D video;
    struct Attributes { float4 colour; };

    [shader("intersection")]
    void main() {
        Attributes attributes;
        attributes.colour = video.SampleLevel(WorldRayOrigin().xy, 0.0);
        ReportHit(1.0, 0, attributes);
    }
