// One construct, chosen by a define, in a form that every stage can have.
#ifdef __SLANG_COMPILER__
[[vk::binding(0)]] Sampler2D video;
#define SAMPLER
#else
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
#define SAMPLER videoSampler,
#endif

float4 sampleVideo(float2 at) {
#if defined(GRADIENT)
    return video.SampleGrad(SAMPLER at, float2(0.001, 0.0), float2(0.0, 0.001));
#elif defined(SIZE)
    float2 size;
    video.GetDimensions(size.x, size.y);
    return video.SampleLevel(SAMPLER at * 64.0 / size, 0.0);
#endif
}
