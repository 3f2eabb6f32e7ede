name: glsl
description: Each construct in the closest-hit stage
shader:
  language: glsl
  stage: closest-hit
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    struct Payload {
        vec4 colour;
        vec2 uv;
    };
    layout(location = 0) rayPayloadInEXT Payload payload;

    void main() {
        payload.colour = sampleVideo(payload.uv);
    }
pipeline: [whole, cached]
compilers:
  - {name: glslang, defines: PARAMETER}
  - {name: glslang, defines: GRADIENT}
  - {name: glslang, defines: PROJECTIVE}
  - {name: glslang, defines: SIZE}
  - {name: glslang, defines: LOOP}
  - {name: glslang, defines: RELAXED}
---
name: hlsl
description: Each construct in the closest-hit stage
shader:
  language: hlsl
  stage: closest-hit
  source: |
    #include "constructs.hlsl.h"
    struct Payload {
        float4 colour;
        float2 uv;
    };

    [shader("closesthit")]
    void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
        payload.colour = sampleVideo(payload.uv);
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
