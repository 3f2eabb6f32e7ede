name: glsl
description: Each construct in the task stage
shader:
  language: glsl
  stage: task
  source: |
    #version 460
    #extension GL_EXT_mesh_shader : require
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 1) in;

    void main() {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, sampleVideo(uv));
        EmitMeshTasksEXT(0, 0, 0);
    }
pipeline: [whole, pipeline-library, pipeline-library-optimised, pipeline-library-independent, shader-object, cached]
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
---
name: hlsl
description: Each construct in the task stage
shader:
  language: hlsl
  stage: task
  source: |
    #include "constructs.hlsl.h"
    [[vk::binding(1)]] RWTexture2D<float4> target;
    struct Payload { uint unused; };
    groupshared Payload payload;

    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = sampleVideo(uv);
        DispatchMesh(0, 0, 0, payload);
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
