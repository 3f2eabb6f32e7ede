// A sample always has four components in SPIR-V, whatever the texel is in HLSL.
// RUN: clang --driver-mode=dxc -hlsl-no-stdinc -Vd -spirv -T ps_6_0 clang-scalar.hlsl -Fo out.spv
// RUN: spirv-val --target-env vulkan1.3 out.spv
// SHOWS: Expected Result Type to be int or float vector type
typedef vector<float, 2> float2;
typedef vector<float, 4> float4;
Texture2D<float> luma;
SamplerState state;
float4 main(float2 uv : UV) : SV_Target { return luma.Sample(state, uv); }
