name: glsl
description: Descriptor indexing does not lift the need for a constant index
shader:
  language: glsl
  source: |
    #version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D videos[2];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        int side = int(uv.x >= 0.5);
        colour = textureLod(videos[nonuniformEXT(side)], uv, 0.0);
    }
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
requires: {features: [shaderSampledImageArrayNonUniformIndexing]}
expect: {rule: 12205}
---
name: slang
description: Descriptor indexing does not lift the need for a constant index
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D videos[2];

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        int side = int(uv.x >= 0.5);
        return videos[NonUniformResourceIndex(side)].SampleLevel(uv, 0.0);
    }
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
requires: {features: [shaderSampledImageArrayNonUniformIndexing]}
expect: {rule: 12205}
---
name: hlsl
description: Descriptor indexing does not lift the need for a constant index, and DXC cannot combine an array
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D videos[2];
    [[vk::binding(1)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        int side = int(uv.x >= 0.5);
        return videos[NonUniformResourceIndex(side)].SampleLevel(videoSampler, uv, 0.0);
    }
compilers: [dxc]
ycbcr:
  - "0:0[0]"
  - {image: "0:0[1]", sampler: {model: bt601, range: full}}
output: rgba
requires: {features: [shaderSampledImageArrayNonUniformIndexing]}
expect: {rule: [12204, 12205]}
