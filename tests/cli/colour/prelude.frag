#version 450
layout(binding = 0) uniform sampler2D video;
layout(binding = 1) uniform sampler2D other;
layout(binding = 2) uniform sampler2D third;
layout(binding = 3) uniform Settings { mat4 matrix; float opacity; int mode; vec4 rows[3]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 o;

#define V(at) texture(video, at)
#define S clamp(V(uv).rgb, 0.0, 1.0)
#define PLANES vec3(V(uv).r, texture(other, uv).rg)
const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);
const mat3 TO_2020 = mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.088, 0.0433, 0.0114, 0.8956);

// With the rounded constants that shaders commonly have.
vec3 narrow709(vec3 c) { return mat3(1.164, 1.164, 1.164, 0, -0.213, 2.112, 1.793, -0.533, 0) * (c - vec3(0.0625, 0.5, 0.5)); }
vec3 full601(vec3 c) { return mat3(1, 1, 1, 0, -0.344, 1.772, 1.402, -0.714, 0) * (c - vec3(0, 0.5, 0.5)); }
