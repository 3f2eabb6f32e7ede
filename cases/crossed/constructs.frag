#version 450
#extension GL_GOOGLE_include_directive : require
#include "constructs.glsl.h"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = sampleVideo(uv); }
