#version 450
#ifdef ELEMENT
layout(binding = BINDING) uniform sampler2D video[2];
#define VIDEO video[ELEMENT]
#else
layout(binding = BINDING) uniform sampler2D video;
#define VIDEO video
#endif
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(VIDEO, uv); }
