name: glsl
description: A tessellation control shader samples the video
shader:
  language: glsl
  stage: tess-control
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(vertices = 3) out;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour[];

    void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        colour[gl_InvocationID] = textureLod(video, uv[gl_InvocationID], 0.0);
        gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
        gl_TessLevelInner = float[](1.0, 1.0);
    }
---
name: hlsl
description: A tessellation control shader samples the video
shader:
  language: hlsl
  stage: tess-control
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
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
        output.colour = video.SampleLevel(videoSampler, corners[i].uv, 0.0);
        return output;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A tessellation control shader samples the video
shader:
  language: slang
  stage: tess-control
  source: |
    [[vk::binding(0)]] Sampler2D video;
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
        output.colour = video.SampleLevel(corners[i].uv, 0.0);
        return output;
    }
