// Two textures share a binding, as Vulkan permits. The pass fails, and says nothing.
// RUN: glslang -V spirv-opt-aliased.frag -o in.spv
// RUN: spirv-opt --convert-to-sampled-image=0:0 -O in.spv -o out.spv || { echo "status $?"; false; }
// SHOWS: status 1
#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform texture2D video;
layout(binding = 0) uniform texture2D alias;
layout(binding = 0) uniform sampler state;
void main() { colour = texture(sampler2D(video, state), vec2(0)) + texture(sampler2D(alias, state), vec2(0)); }
