#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D video;
#ifdef PLANES
// An array cannot be a replay's target.
layout(binding = 1) uniform sampler2D chroma;
layout(binding = 3, rgba8) uniform writeonly image2D targets[1];
#else
layout(binding = 3, rgba8) uniform writeonly image2D target;
#endif
layout(push_constant) uniform Pushed { vec2 size; } pushed;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 colour = textureLod(video, (pixel + 0.5) / pushed.size, 0);
#ifdef PLANES
    imageStore(targets[0], pixel, colour + textureLod(chroma, vec2(0), 0));
#else
    imageStore(target, pixel, colour);
#endif
}
