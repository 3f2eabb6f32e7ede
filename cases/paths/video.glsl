#version 450
#ifdef LAYER
layout(binding = 0) uniform sampler2DArray video;
#define AT vec3(uv, LAYER)
#else
layout(binding = 0) uniform sampler2D video;
#define AT uv
#endif
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(video, AT); }
