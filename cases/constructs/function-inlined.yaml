name: glsl
description: The image is a parameter of a function that is inlined before the driver sees it
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    vec4 fetch(sampler2D source, vec2 at) {
        return texture(source, at);
    }

    void main() {
        colour = fetch(video, uv);
    }
compilers:
  - {name: glslang, spirv_opt: [--inline-entry-points-exhaustive, --eliminate-dead-functions]}
---
name: slang
description: The image is a parameter of a function that is inlined before the driver sees it
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    [ForceInline]
    float4 fetch(Sampler2D source, float2 at) {
        return source.Sample(at);
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return fetch(video, uv);
    }
