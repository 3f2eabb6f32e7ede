#version 450
// One invocation for each texel of a plane. Integers reach the image unchanged, while floats may round either way.
layout(binding = 0) uniform writeonly uimage2D plane;
layout(binding = 1) readonly buffer Texels { uint texels[]; };

void main() {
    uint texel = texels[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x];
    imageStore(plane, ivec2(gl_WorkGroupID.xy), uvec4(texel & 0xffffu, texel >> 16, 0, 0));
}
