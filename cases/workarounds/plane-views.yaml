name: nv12
description: A view of each plane and the conversion in the shader, where a texture and sampler pair is legal
shader:
  language: hlsl
  source: |
    #include "bt709.h"
    [[vk::binding(0)]] Texture2D luma;
    [[vk::binding(1)]] Texture2D chroma;
    [[vk::binding(3)]] SamplerState smooth;
    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float2 size;
        luma.GetDimensions(size.x, size.y);
        float2 cosited = uv + 0.5 / size;
        return float4(toRgb(luma.Sample(smooth, uv).r, chroma.Sample(smooth, cosited).rg), 1);
    }
compilers: [glslang, dxc, slangc]
defines: BITS=8
ycbcr: {planes: [luma, chroma]}
frame:
  tiling: [optimal, linear]
  disjoint: [false, true]
---
name: p010
description: The same at ten bits
shader:
  language: hlsl
  source: |
    #include "bt709.h"
    [[vk::binding(0)]] Texture2D luma;
    [[vk::binding(1)]] Texture2D chroma;
    [[vk::binding(3)]] SamplerState smooth;
    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float2 size;
        luma.GetDimensions(size.x, size.y);
        float2 cosited = uv + 0.5 / size;
        return float4(toRgb(luma.Sample(smooth, uv).r, chroma.Sample(smooth, cosited).rg), 1);
    }
compilers: [glslang, dxc, slangc]
defines: BITS=10
ycbcr: {planes: [luma, chroma]}
frame: {format: p010}
---
name: yuv420p
description: The same with three planes
shader:
  language: hlsl
  source: |
    #include "bt709.h"
    [[vk::binding(0)]] Texture2D luma;
    [[vk::binding(1)]] Texture2D cb;
    [[vk::binding(2)]] Texture2D cr;
    [[vk::binding(3)]] SamplerState smooth;
    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        float2 size;
        luma.GetDimensions(size.x, size.y);
        float2 cosited = uv + 0.5 / size;
        return float4(toRgb(luma.Sample(smooth, uv).r, float2(cb.Sample(smooth, cosited).r, cr.Sample(smooth, cosited).r)), 1);
    }
compilers: [glslang, dxc, slangc]
defines: BITS=8
ycbcr: {planes: [luma, cb, cr]}
frame: {format: yuv420p}
