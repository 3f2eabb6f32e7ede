name: hlsl
description: HLSL's usual texture and sampler at t0 and s0, which are two variables on one combined descriptor
shader:
  language: hlsl
  source: |
    Texture2D video : register(t0);
    SamplerState videoSampler : register(s0);
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
golden: chart.png
expect: {rule: 12204}
---
name: glsl
description: The same pair in GLSL, which shows that the language is not the cause
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform texture2D video;
    layout(binding = 0) uniform sampler videoSampler;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(sampler2D(video, videoSampler), uv); }
golden: chart.png
expect: {rule: 12204}
