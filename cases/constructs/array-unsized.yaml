name: slang
description: A constant index into an array whose length only the layout gives
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return videos[1].Sample(uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
requires: {features: [runtimeDescriptorArray]}
---
name: glsl
description: A constant index into an array whose length the compiler infers
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D videos[];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(videos[1], uv);
    }
ycbcr:
  - "0:0[1]"
  - {image: "0:0[0]", frame: {pattern: noise}, shown: false}
