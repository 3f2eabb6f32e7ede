// Sound under DXC and slangc as it is, and under glslang with --auto-sampled-textures.
#ifdef __SLANG_COMPILER__
[[vk::binding(BINDING)]] Sampler2D video;
#define SAMPLE_VIDEO(uv) video.Sample(uv)
#else
[[vk::combinedImageSampler]] [[vk::binding(BINDING)]] Texture2D video;
[[vk::combinedImageSampler]] [[vk::binding(BINDING)]] SamplerState videoSampler;
#define SAMPLE_VIDEO(uv) video.Sample(videoSampler, uv)
#endif
float4 main(float2 uv : TEXCOORD0) : SV_Target { return SAMPLE_VIDEO(uv); }
