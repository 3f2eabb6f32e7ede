// The pass succeeds, and leaves the arrays apart.
// RUN: glslang -V spirv-opt-array.frag -o in.spv
// RUN: spirv-opt --convert-to-sampled-image=0:0 -O in.spv -o out.spv
// RUN: ! spirv-dis out.spv | grep OpTypeSampler
// SHOWS: OpTypeSampler
#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform texture2D videos[2];
layout(binding = 0) uniform sampler states[2];
void main() { colour = texture(sampler2D(videos[1], states[1]), vec2(0)); }
