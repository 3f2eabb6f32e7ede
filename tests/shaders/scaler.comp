#version 450
// Scales a video with four taps and dithers it. With SPLIT, the image and its sampler are declared apart.
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const bool DITHER = true;

layout(binding = 0, rgba8) uniform writeonly image2D scaled;
#ifdef SPLIT
layout(binding = 1) uniform texture2D frame;
layout(binding = 2) uniform sampler frame_sampler;
#define FRAME sampler2D(frame, frame_sampler)
#else
layout(binding = 1) uniform sampler2D frame;
#define FRAME frame
#endif
layout(push_constant) uniform Crop { vec2 origin; vec2 margin; } crop;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(scaled);
    if (any(greaterThanEqual(pixel, size)))
        return;
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 uv = (vec2(pixel) + 0.25 + 0.5 * vec2(tap & 1, tap >> 1)) / vec2(size);
        sum += textureLod(FRAME, crop.origin + uv * (1.0 - crop.margin), 0.0).rgb;
    }
    float dither = DITHER ? (float((pixel.x ^ pixel.y) & 3) - 1.5) / 1020.0 : 0.0;
    imageStore(scaled, pixel, vec4(0.25 * sum + dither, 1.0));
}
