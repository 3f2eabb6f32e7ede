name: glsl
description: Each construct in the compute stage
shader:
  language: glsl
  stage: compute
  source: |
    #version 450
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(binding = 1, rgba32f) uniform writeonly image2D target;
    layout(local_size_x = 8, local_size_y = 8) in;

    void main() {
        ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
        ivec2 size = imageSize(target);
        if (all(lessThan(pixel, size))) {
            vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
            imageStore(target, pixel, sampleVideo(uv));
        }
    }
pipeline: [whole, shader-object, cached]
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
---
name: hlsl
description: Each construct in the compute stage
shader:
  language: hlsl
  stage: compute
  source: |
    #include "constructs.hlsl.h"
    [[vk::binding(1)]] RWTexture2D<float4> target;
    [numthreads(8, 8, 1)]
    void main(uint3 thread : SV_DispatchThreadID) {
        uint2 size;
        target.GetDimensions(size.x, size.y);
        if (all(thread.xy < size)) {
            float2 uv = (float2(thread.xy) + 0.5) / float2(size);
            target[thread.xy] = sampleVideo(uv);
        }
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
