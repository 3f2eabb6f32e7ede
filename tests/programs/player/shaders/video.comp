#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D video;
layout(binding = 3, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Pushed { vec2 size; } pushed;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, pixel, textureLod(video, (pixel + 0.5) / pushed.size, 0));
}
