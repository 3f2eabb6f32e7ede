// A programme with a camera inset over it. With BY_INDEX, a uniform chooses among several cameras.
struct Layout {
    float2 insetOrigin;
    float insetScale;
    int camera;
};

[[vk::binding(0)]] ConstantBuffer<Layout> settings;
[[vk::binding(1)]] Sampler2D programme;
[[vk::binding(2)]] Sampler2D cameras[2];

[shader("vertex")]
float4 cover(uint id : SV_VertexID, out float2 uv : TEXCOORD0) : SV_Position {
    uv = float2((id << 1) & 2, id & 2);
    return float4(uv * 2.0 - 1.0, 0.0, 1.0);
}

[shader("fragment")]
float4 compose(float2 uv : TEXCOORD0) : SV_Target {
    float3 colour = programme.Sample(uv).rgb;
    float2 inset = (uv - settings.insetOrigin) * settings.insetScale;
    if (all(inset > 0.0) && all(inset < 1.0)) {
#ifdef BY_INDEX
        float3 camera = cameras[settings.camera].SampleLevel(inset, 0.0).rgb;
#else
        float3 camera = cameras[0].SampleLevel(inset, 0.0).rgb;
#endif
        colour = lerp(colour, camera, 0.9);
    }
    return float4(colour, 1.0);
}
