#version 450
#extension GL_EXT_samplerless_texture_functions : enable
// Shows its texture. Each define adds a step, and LOOK is any expression of the colour `c`.
layout(location = 0) in float light;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 colour;
#ifdef FETCHED
#define sampler2D texture2D
#define texture(plane, at) texelFetch(plane, ivec2(at * textureSize(plane, 0)), 0)
#endif
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(push_constant) uniform Pushed { vec4 weights; float opacity; } pushed;

#ifndef WEIGHTS
#define WEIGHTS pushed.weights
#endif
#ifndef PLACE
#define PLACE place
#endif

vec3 converted(vec3 codes) {
    vec3 expanded = (codes * 255 - vec3(16, 128, 128)) / vec3(219, 224, 224);
    vec4 w = WEIGHTS;
    mat3 matrix = mat3(1, 1, 1, 0, w.y, w.w, w.x, w.z, 0);
#ifdef TRANSPOSED
    matrix = transpose(matrix);
#endif
#ifdef BRIGHTNESS
    // As players fold it, with the range, into one matrix and one offset.
    mat3 folded = matrix * mat3(255.0 / 219, 0, 0, 0, 255.0 / 224, 0, 0, 0, 255.0 / 224);
    return folded * codes + (BRIGHTNESS - folded * vec3(16, 128, 128) / 255);
#endif
    return matrix * expanded;
}

void main() {
    vec3 c = texture(first, PLACE).rgb;
#ifdef PLANES
    c = vec3(c.r, texture(second, PLACE).rg);
#endif
#ifdef CONVERT
    c = converted(c);
#endif
#ifdef LOOK
    c = clamp(c, 0, 1);
    c = LOOK;
#endif
    colour = vec4(c, 1);
}
