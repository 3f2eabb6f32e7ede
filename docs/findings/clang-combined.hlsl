// The attribute should leave one combined image sampler, and no sampler apart from it.
// RUN: clang --driver-mode=dxc -hlsl-no-stdinc -Vd -spirv -T ps_6_0 clang-combined.hlsl -Fo out.spv
// RUN: ! spirv-dis out.spv | grep OpTypeSampler
// SHOWS: OpTypeSampler
typedef vector<float, 2> float2;
typedef vector<float, 4> float4;
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<float4> video;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState state;
float4 main(float2 uv : UV) : SV_Target { return video.Sample(state, uv); }
