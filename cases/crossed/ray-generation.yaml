name: glsl
description: Each construct in the ray-generation stage
shader:
  language: glsl
  stage: ray-generation
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(binding = 1, rgba32f) uniform writeonly image2D target;

    void main() {
        ivec2 pixel = ivec2(gl_LaunchIDEXT.xy);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(target));
        imageStore(target, pixel, sampleVideo(uv));
    }
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
---
name: hlsl
description: Each construct in the ray-generation stage
shader:
  language: hlsl
  stage: ray-generation
  source: |
    #include "constructs.hlsl.h"
    [[vk::binding(1)]] RWTexture2D<float4> target;

    [shader("raygeneration")]
    void main() {
        uint3 ray = DispatchRaysIndex();
        uint2 size;
        target.GetDimensions(size.x, size.y);
        float2 uv = (float2(ray.xy) + 0.5) / float2(size);
        target[ray.xy] = sampleVideo(uv);
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
