// The founding bug: one descriptor, but two variables.
Texture2D video : register(t0);
SamplerState videoSampler : register(s0);

float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
