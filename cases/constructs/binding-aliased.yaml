name: glsl
description: Two combined variables share the binding
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 0) uniform sampler2D alias;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = mix(texture(video, uv), texture(alias, uv), 0.5);
    }
ycbcr: ["0:0"]
---
name: slang
description: Two combined variables share the binding
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(0)]] Sampler2D alias;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return lerp(video.Sample(uv), alias.Sample(uv), 0.5);
    }
ycbcr: ["0:0"]
