// A texture and its sampler, as Direct3D has them. With a YCbCr conversion this is invalid, and often red.
[[vk::binding(0)]] Texture2D video;
[[vk::binding(1)]] SamplerState videoSampler;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return video.Sample(videoSampler, uv);
}
