// What every pass of the player is given.
#pragma once

cbuffer Player : register(b0) {
    float4 tint;
    float2 texel;
    float exposure;
    float sharpness;
    float subtitleOpacity;
    uint toneMap;
};

Texture2D<float4> subtitles : register(t1), grain : register(t2);
SamplerState bilinear : register(s3);

Texture2D<float4> video : register(t0, space1); // straight from the decoder
