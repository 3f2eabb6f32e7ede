name: glsl
description: A mesh shader samples the video
shader:
  language: glsl
  stage: mesh
  source: |
    #version 460
    #extension GL_EXT_mesh_shader : require
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 1) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;

    void main() {
        SetMeshOutputsEXT(0, 0);
        ivec2 pixel = ivec2(gl_WorkGroupID.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, textureLod(video, uv, 0.0));
    }
---
name: hlsl
description: A mesh shader samples the video
shader:
  language: hlsl
  stage: mesh
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] RWTexture2D<float4> target;
    struct Vertex { float4 position : SV_Position; };

    [outputtopology("triangle")]
    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
        SetMeshOutputCounts(0, 0);
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = video.SampleLevel(videoSampler, uv, 0.0);
    }
compilers: [dxc]
---
name: slang
description: A mesh shader samples the video
shader:
  language: slang
  stage: mesh
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] [format("rgba32f")] RWTexture2D<float4> target;
    struct Vertex { float4 position : SV_Position; };

    [outputtopology("triangle")]
    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
        SetMeshOutputCounts(0, 0);
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = video.SampleLevel(uv, 0.0);
    }
