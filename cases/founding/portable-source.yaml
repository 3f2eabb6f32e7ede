description: One source that is sound under both DXC and slangc
shader:
  language: hlsl
  source: |
    #ifdef __SLANG_COMPILER__
    [[vk::binding(0)]] Sampler2D video;
    #define SAMPLE_VIDEO(uv) video.Sample(uv)
    #else
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    #define SAMPLE_VIDEO(uv) video.Sample(videoSampler, uv)
    #endif
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return SAMPLE_VIDEO(uv); }
compilers: [dxc, slangc]
golden: chart.png
