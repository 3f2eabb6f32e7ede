// The HLSL has no [[vk::combinedImageSampler]], so it cannot come back as one variable.
// RUN: glslang -V spirv-cross-hlsl.frag -o in.spv
// RUN: spirv-cross in.spv --hlsl --shader-model 60 --output out.hlsl
// RUN: cat out.hlsl && grep -q combinedImageSampler out.hlsl
// SHOWS: SamplerState _video_sampler
#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D video;
void main() { colour = texture(video, vec2(0)); }
