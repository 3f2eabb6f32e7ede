name: glsl
description: Each construct in the geometry stage
shader:
  language: glsl
  stage: geometry
  source: |
    #version 450
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour;

    void main() {
        for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position;
            colour = sampleVideo(uv[i]);
            EmitVertex();
        }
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
description: Each construct in the geometry stage
shader:
  language: hlsl
  stage: geometry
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

    [maxvertexcount(3)]
    void main(triangle Input corners[3], inout TriangleStream<Output> stream) {
        for (int i = 0; i < 3; i++) {
            Output output;
            output.position = corners[i].position;
            output.colour = sampleVideo(corners[i].uv);
            stream.Append(output);
        }
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
