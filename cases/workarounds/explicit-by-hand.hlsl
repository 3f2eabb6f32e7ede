// Explicit chroma reconstruction as the specification words it: each luma texel gets its chroma, then the filter blends.
#include "bt709.h"
[[vk::binding(0)]] Texture2D luma;
[[vk::binding(1)]] Texture2D chroma;

// Blends four whole texels around `at`, which is 0 at the centre of the first.
#define BLEND(TEXEL, at) lerp(lerp(TEXEL(floor(at)), TEXEL(floor(at) + float2(1, 0)), frac(at.x)), \
    lerp(TEXEL(floor(at) + float2(0, 1)), TEXEL(floor(at) + 1), frac(at.x)), frac(at.y))

static const float2 SIZE = float2(24, 16);
float2 stored(float2 texel) { return chroma.Load(int3(clamp(texel, 0, SIZE / 2 - 1), 0)).rg; }
float3 converted(float2 texel) {
    texel = clamp(texel, 0, SIZE - 1);
    float2 at = NEAREST ? floor(texel / 2) : texel / 2 - MIDPOINT * 0.25;
    return toRgb(luma.Load(int3(texel, 0)).r, BLEND(stored, at));
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float2 at = uv * SIZE - 0.5;
    return float4(BLEND(converted, at), 1);
}
