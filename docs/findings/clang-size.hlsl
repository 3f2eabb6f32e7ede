// The size of a sampled image takes OpImageQuerySizeLod.
// RUN: clang --driver-mode=dxc -hlsl-no-stdinc -Vd -spirv -T ps_6_0 clang-size.hlsl -Fo out.spv
// RUN: spirv-val --target-env vulkan1.3 out.spv
// SHOWS: Image must have either 'MS'=1
typedef vector<float, 4> float4;
Texture2D<float4> video;
float4 main() : SV_Target { float width, height; video.GetDimensions(width, height); return width; }
