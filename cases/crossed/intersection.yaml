name: glsl
description: Each construct in the intersection stage
shader:
  language: glsl
  stage: intersection
  source: |
    #version 460
    #extension GL_EXT_ray_tracing : require
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    hitAttributeEXT vec4 colour;

    void main() {
        colour = sampleVideo(gl_WorldRayOriginEXT.xy);
        reportIntersectionEXT(1.0, 0);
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
description: Each construct in the intersection stage
shader:
  language: hlsl
  stage: intersection
  source: |
    #include "constructs.hlsl.h"
    struct Attributes { float4 colour; };

    [shader("intersection")]
    void main() {
        Attributes attributes;
        attributes.colour = sampleVideo(WorldRayOrigin().xy);
        ReportHit(1.0, 0, attributes);
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
