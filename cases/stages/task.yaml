name: glsl
description: A task shader samples the video
shader:
  language: glsl
  stage: task
  source: |
    #version 460
    #extension GL_EXT_mesh_shader : require
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 1) in;

    void main() {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, textureLod(video, uv, 0.0));
        EmitMeshTasksEXT(0, 0, 0);
    }
---
name: hlsl
description: A task shader samples the video
shader:
  language: hlsl
  stage: task
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] RWTexture2D<float4> target;
    struct Payload { uint unused; };
    groupshared Payload payload;

    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = video.SampleLevel(videoSampler, uv, 0.0);
        DispatchMesh(0, 0, 0, payload);
    }
compilers: [dxc]
---
name: slang
description: A task shader samples the video
shader:
  language: slang
  stage: task
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] [format("rgba32f")] RWTexture2D<float4> target;
    struct Payload { uint unused; };
    groupshared Payload payload;

    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = video.SampleLevel(uv, 0.0);
        DispatchMesh(0, 0, 0, payload);
    }
