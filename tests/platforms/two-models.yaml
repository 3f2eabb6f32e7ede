description: The faults of tests/cli/shim.c strike the second test alone
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers: [dxc]
frame: {size: 16x16}
sampler: {model: [bt709, bt2020]}
