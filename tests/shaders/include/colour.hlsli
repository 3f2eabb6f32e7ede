#pragma once

float3 toLinear(float3 colour) { return pow(max(colour, 0.0), 2.4); }
float3 toDisplay(float3 colour) { return pow(max(colour, 0.0), 1.0 / 2.2); }
float3 reinhard(float3 colour) { return colour / (1.0 + dot(colour, float3(0.2126, 0.7152, 0.0722))); }

float3 sharpened(Texture2D<float4> image, SamplerState state, float2 uv, float2 step, float amount) {
    float3 centre = image.Sample(state, uv).rgb;
    float3 around = image.Sample(state, uv + float2(step.x, 0)).rgb + image.Sample(state, uv - float2(step.x, 0)).rgb
                  + image.Sample(state, uv + float2(0, step.y)).rgb + image.Sample(state, uv - float2(0, step.y)).rgb;
    return centre + amount * (centre - 0.25 * around);
}
