#version 450
// Two elements of an array, beside a buffer, and a third video in a later set with an empty one between.
layout(set = 0, binding = 0) uniform Block { float gain; };
layout(set = 0, binding = 2) uniform sampler2D cameras[2];
layout(set = 2, binding = 1) uniform sampler2D film;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    if (uv.x < 1.0 / 3.0) {
        colour = textureLod(cameras[0], uv, 0.0);
    } else if (uv.x < 2.0 / 3.0) {
        colour = textureLod(cameras[1], uv, 0.0);
    } else {
        colour = textureLod(film, uv, 0.0);
    }
    colour *= gain;
}
