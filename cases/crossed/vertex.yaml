name: glsl
description: Each construct in the vertex stage
shader:
  language: glsl
  stage: vertex
  source: |
    #version 450
    #extension GL_GOOGLE_include_directive : require
    #include "constructs.glsl.h"
    layout(location = 0) in vec2 uv;
    layout(location = 1) in vec4 position;
    layout(location = 0) out vec4 colour;

    void main() {
        gl_Position = position;
        colour = sampleVideo(uv);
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
description: Each construct in the vertex stage
shader:
  language: hlsl
  stage: vertex
  source: |
    #include "constructs.hlsl.h"
    struct Output {
        float4 colour : COLOR0;
        float4 position : SV_Position;
    };

    Output main([[vk::location(0)]] float2 uv : TEXCOORD0, [[vk::location(1)]] float4 position : POSITION) {
        Output output;
        output.position = position;
        output.colour = sampleVideo(uv);
        return output;
    }
compilers:
  - {name: dxc, defines: GRADIENT}
  - {name: dxc, defines: SIZE}
  - {name: slangc, defines: GRADIENT}
  - {name: slangc, defines: SIZE}
