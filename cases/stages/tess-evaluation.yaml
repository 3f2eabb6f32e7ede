name: glsl
description: A tessellation evaluation shader samples the video
shader:
  language: glsl
  stage: tess-evaluation
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(triangles, equal_spacing, cw) in;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour;

    void main() {
        vec3 at = gl_TessCoord;
        gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position;
        colour = textureLod(video, uv[0], 0.0);
    }
---
name: hlsl
description: A tessellation evaluation shader samples the video
shader:
  language: hlsl
  stage: tess-evaluation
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

    [domain("tri")]
    Output main(Levels levels, float3 at : SV_DomainLocation, const OutputPatch<Input, 3> corners) {
        Output output;
        output.position = at.x * corners[0].position + at.y * corners[1].position + at.z * corners[2].position;
        output.colour = video.SampleLevel(videoSampler, corners[0].uv, 0.0);
        return output;
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A tessellation evaluation shader samples the video
shader:
  language: slang
  stage: tess-evaluation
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

    [domain("tri")]
    Output main(Levels levels, float3 at : SV_DomainLocation, const OutputPatch<Input, 3> corners) {
        Output output;
        output.position = at.x * corners[0].position + at.y * corners[1].position + at.z * corners[2].position;
        output.colour = video.SampleLevel(corners[0].uv, 0.0);
        return output;
    }
