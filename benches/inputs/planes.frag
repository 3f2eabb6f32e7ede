#version 450
// BT.601 in narrow range, from three planes.
layout(binding = 0) uniform sampler2D y;
layout(binding = 1) uniform sampler2D cb;
layout(binding = 2) uniform sampler2D cr;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec3 codes = vec3(texture(y, uv).r, texture(cb, uv).r, texture(cr, uv).r) - vec3(16.0, 128.0, 128.0) / 255.0;
    colour = vec4(clamp(mat3(vec3(1.1644), 0.0, -0.3918, 2.0172, 1.5960, -0.8130, 0.0) * codes, 0.0, 1.0), 1.0);
}
