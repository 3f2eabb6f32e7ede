// A video player's uber-shader, as it came from Direct3D: one sampler serves every texture, the video included.
#include "bindings.hlsli"
#include "colour.hlsli"

struct Varyings {
    float4 position : SV_Position;
    float4 fade : COLOR0;
    float2 uv : TEXCOORD0;
};

Varyings VSMain(uint id : SV_VertexID) {
    Varyings result;
    result.uv = float2((id << 1) & 2, id & 2);
    result.position = float4(result.uv * 2.0 - 1.0, 0.0, 1.0);
    result.fade = float4(1, 1, 1, 1);
    return result;
}

float4 PSMain(Varyings input) : SV_Target {
#if VIDEO
    float3 colour = sharpness > 0.0 ? sharpened(video, bilinear, input.uv, texel, sharpness)
                                    : video.Sample(bilinear, input.uv).rgb;
#else
    float3 colour = float3(0.1, 0.1, 0.1);
#endif
    colour = toLinear(colour) * exp2(exposure) * tint.rgb;
    if (toneMap != 0)
        colour = reinhard(colour);
    colour = toDisplay(colour) + 0.02 * (grain.Sample(bilinear, input.uv * 8.0).r - 0.5);
    float4 text = subtitles.Sample(bilinear, input.uv);
    return float4(lerp(colour, text.rgb, text.a * subtitleOpacity), 1.0) * input.fade;
}
