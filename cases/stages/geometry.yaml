name: glsl
description: A geometry shader samples the video
shader:
  language: glsl
  stage: geometry
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec2 uv[];
    layout(location = 0) out vec4 colour;

    void main() {
        for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position;
            colour = textureLod(video, uv[i], 0.0);
            EmitVertex();
        }
    }
---
name: hlsl
description: A geometry shader samples the video
shader:
  language: hlsl
  stage: geometry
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

    [maxvertexcount(3)]
    void main(triangle Input corners[3], inout TriangleStream<Output> stream) {
        for (int i = 0; i < 3; i++) {
            Output output;
            output.position = corners[i].position;
            output.colour = video.SampleLevel(videoSampler, corners[i].uv, 0.0);
            stream.Append(output);
        }
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: A geometry shader samples the video
shader:
  language: slang
  stage: geometry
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

    [maxvertexcount(3)]
    void main(triangle Input corners[3], inout TriangleStream<Output> stream) {
        for (int i = 0; i < 3; i++) {
            Output output;
            output.position = corners[i].position;
            output.colour = video.SampleLevel(corners[i].uv, 0.0);
            stream.Append(output);
        }
    }
