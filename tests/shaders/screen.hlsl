// Part of a path tracer's library: a television in the scene lights the room.
struct Path { float3 radiance; uint depth; float3 throughput; };

[[vk::binding(0)]] RaytracingAccelerationStructure scene;
[[vk::binding(1)]] Texture2D screen;
[[vk::binding(2)]] SamplerState screenSampler;

[shader("miss")]
void sky(inout Path path) { path.radiance = float3(0.1, 0.1, 0.2); }

[shader("closesthit")]
void television(inout Path path, BuiltInTriangleIntersectionAttributes hit) {
    path.radiance += path.throughput * screen.SampleLevel(screenSampler, hit.barycentrics, 0).rgb;
    RayDesc ray = { WorldRayOrigin() + RayTCurrent() * WorldRayDirection(), 0.001, -WorldRayDirection(), 100.0 };
    if (++path.depth < 3)
        TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, path);
}
