// HLSL's usual texture and sampler. With SAMPLER_BINDING=0 they share one combined descriptor.
[[vk::binding(0)]] Texture2D video;
[[vk::binding(SAMPLER_BINDING)]] SamplerState videoSampler;
float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
