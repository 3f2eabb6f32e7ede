name: glsl
description: The sample is narrowed to 16-bit floats
shader:
  language: glsl
  source: |
    #version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float gain; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        f16vec4 texel = f16vec4(texture(video, uv));
        colour = vec4(texel * float16_t(gain));
    }
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
requires: {features: [shaderFloat16]}
values: {"0:1": 1}
---
name: hlsl
description: The sample is narrowed to 16-bit floats
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    [[vk::binding(1)]] cbuffer Settings { float gain; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        half4 texel = half4(video.Sample(videoSampler, uv));
        return float4(texel * half(gain));
    }
compilers:
  - {name: dxc, flags: [-T, ps_6_2, -enable-16bit-types]}
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
requires: {features: [shaderFloat16]}
values: {"0:1": 1}
---
name: slang
description: The sample is narrowed to 16-bit floats
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float gain; };

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        half4 texel = half4(video.Sample(uv));
        return float4(texel * half(gain));
    }
# Half precision is within the bounds of an 8-bit format only.
options: [default, optimised]
requires: {features: [shaderFloat16]}
values: {"0:1": 1}
