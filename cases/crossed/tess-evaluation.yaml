name: glsl
description: Each construct in the tess-evaluation stage
shader:
  language: glsl
  stage: tess-evaluation
  source: |
    #version 450
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(triangles, equal_spacing, cw) in;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour;

    void main() {
        vec3 at = gl_TessCoord;
        gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position;
        colour = sampleVideo(uv[0]);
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
description: Each construct in the tess-evaluation stage
shader:
  language: hlsl
  stage: tess-evaluation
  source: |
    #include "constructs.hlsl.h"
    struct Input {
        float2 uv : TEXCOORD0;
        float4 position : SV_Position;
    };
    struct Output {
        float4 colour : COLOR0;
        float4 position : SV_Position;
    };
    struct Levels {
        float edges[3] : SV_TessFactor;
        float inside : SV_InsideTessFactor;
    };

    [domain("tri")]
    Output main(Levels levels, float3 at : SV_DomainLocation, const OutputPatch<Input, 3> corners) {
        Output output;
        output.position = at.x * corners[0].position + at.y * corners[1].position + at.z * corners[2].position;
        output.colour = sampleVideo(corners[0].uv);
        return output;
    }
pipeline: [whole, shader-object]
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
