// An OpIAdd comes between an OpSelectionMerge and its branch.
// RUN: clang --driver-mode=dxc -hlsl-no-stdinc -Vd -spirv -T ps_6_0 clang-loop.hlsl -Fo out.spv
// RUN: spirv-val --target-env vulkan1.3 out.spv
// SHOWS: OpSelectionMerge must immediately precede
typedef vector<float, 2> float2;
typedef vector<float, 4> float4;
Texture2D<float4> video;
SamplerState state;
cbuffer Settings { float2 stride; }
float4 main(float2 uv : UV) : SV_Target {
    float4 sum = 0;
    int taps = 1 + int(uv.x);
    [loop] for (int i = 0; i < taps; i++) sum += video.SampleLevel(state, uv + float(i) * stride, 0);
    return sum / float(taps);
}
