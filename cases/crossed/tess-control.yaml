name: glsl
description: Each construct in the tess-control stage
shader:
  language: glsl
  stage: tess-control
  source: |
    #version 450
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(vertices = 3) out;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour[];

    void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        colour[gl_InvocationID] = sampleVideo(uv[gl_InvocationID]);
        gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
        gl_TessLevelInner = float[](1.0, 1.0);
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
description: Each construct in the tess-control stage
shader:
  language: hlsl
  stage: tess-control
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

    Levels undivided() {
        Levels levels;
        levels.edges[0] = 1.0;
        levels.edges[1] = 1.0;
        levels.edges[2] = 1.0;
        levels.inside = 1.0;
        return levels;
    }

    [domain("tri")]
    [partitioning("integer")]
    [outputtopology("triangle_cw")]
    [outputcontrolpoints(3)]
    [patchconstantfunc("undivided")]
    Output main(InputPatch<Input, 3> corners, uint i : SV_OutputControlPointID) {
        Output output;
        output.position = corners[i].position;
        output.colour = sampleVideo(corners[i].uv);
        return output;
    }
pipeline: [whole, shader-object]
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
