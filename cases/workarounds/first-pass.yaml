description: A first pass in GLSL converts to RGBA, after which the usual pair is legal
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D video;
    [[vk::binding(1)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
ycbcr: {first_pass: true}
frame: {format: [nv12, p010]}
