name: glsl
description: A ray generation shader samples the video
shader:
  language: glsl
  stage: ray-generation
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1, rgba32f) uniform writeonly image2D target;

    void main() {
        ivec2 pixel = ivec2(gl_LaunchIDEXT.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, textureLod(video, uv, 0.0));
    }
---
name: hlsl
description: A ray generation shader samples the video
shader:
  language: hlsl
  stage: ray-generation
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] RWTexture2D<float4> target;

    [shader("raygeneration")]
    void main() {
        uint3 ray = DispatchRaysIndex();
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(ray.xy) + 0.5) / float2(size);
        target[ray.xy] = video.SampleLevel(videoSampler, uv, 0.0);
    }
compilers: [dxc]
---
name: slang
description: A ray generation shader samples the video
shader:
  language: slang
  stage: ray-generation
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] [format("rgba32f")] RWTexture2D<float4> target;

    [shader("raygeneration")]
    void main() {
        uint3 ray = DispatchRaysIndex();
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(ray.xy) + 0.5) / float2(size);
        target[ray.xy] = video.SampleLevel(uv, 0.0);
    }
