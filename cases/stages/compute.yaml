name: glsl
description: A compute shader samples the video
shader:
  language: glsl
  stage: compute
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 8, local_size_y = 8) in;

    void main() {
        ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
        ivec2 size = imageSize(target);
        if (all(lessThan(pixel, size))) {
            vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
            imageStore(target, pixel, textureLod(video, uv, 0.0));
        }
    }
---
name: hlsl
description: A compute shader samples the video
shader:
  language: hlsl
  stage: compute
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] RWTexture2D<float4> target;
    [numthreads(8, 8, 1)]
    void main(uint3 thread : SV_DispatchThreadID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        if (all(thread.xy < size)) {
            float2 uv = (float2(thread.xy) + 0.5) / float2(size);
            target[thread.xy] = video.SampleLevel(videoSampler, uv, 0.0);
        }
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A compute shader samples the video
shader:
  language: slang
  stage: compute
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] [format("rgba32f")] RWTexture2D<float4> target;
    [numthreads(8, 8, 1)]
    void main(uint3 thread : SV_DispatchThreadID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        if (all(thread.xy < size)) {
            float2 uv = (float2(thread.xy) + 0.5) / float2(size);
            target[thread.xy] = video.SampleLevel(uv, 0.0);
        }
    }
