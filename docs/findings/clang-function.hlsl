// A function that is not static reads a texture.
// RUN: clang --driver-mode=dxc -hlsl-no-stdinc -Vd -spirv -T ps_6_0 clang-function.hlsl -Fo out.spv
// RUN: spirv-val --target-env vulkan1.3 out.spv
// SHOWS: loadHandleBeforePosition
typedef vector<float, 2> float2;
typedef vector<float, 4> float4;
Texture2D<float4> video;
SamplerState state;
float4 read(float2 uv) { return video.Sample(state, uv); }
float4 main(float2 uv : UV) : SV_Target { return read(uv); }
