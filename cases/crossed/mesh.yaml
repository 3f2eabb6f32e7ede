name: glsl
description: Each construct in the mesh stage
shader:
  language: glsl
  stage: mesh
  source: |
    #version 460
    #extension GL_EXT_mesh_shader : require
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 1) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;

    void main() {
        SetMeshOutputsEXT(0, 0);
        ivec2 pixel = ivec2(gl_WorkGroupID.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, sampleVideo(uv));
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
description: Each construct in the mesh stage
shader:
  language: hlsl
  stage: mesh
  source: |
    #include "constructs.hlsl.h"
    [[vk::binding(1)]] RWTexture2D<float4> target;
    struct Vertex { float4 position : SV_Position; };

    [outputtopology("triangle")]
    [numthreads(1, 1, 1)]
    void main(uint3 group : SV_GroupID, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
        SetMeshOutputCounts(0, 0);
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(group.xy) + 0.5) / float2(size);
        target[group.xy] = sampleVideo(uv);
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
