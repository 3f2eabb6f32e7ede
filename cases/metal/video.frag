#version 450
#ifdef ELEMENT
layout(binding = 0) uniform sampler2D videos[2];
#define video videos[ELEMENT]
#else
layout(binding = 0) uniform sampler2D video;
#endif
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

#ifdef PARAMETER
vec4 fetch(sampler2D source, vec2 at) { return texture(source, at); }
#endif

void main() {
#if defined(PARAMETER)
    colour = fetch(video, uv);
#elif defined(LOD)
    colour = textureLod(video, uv, 0.0);
#elif defined(BIAS)
    colour = texture(video, uv, 0.5);
#elif defined(GRADIENT)
    colour = textureGrad(video, uv, vec2(0.001, 0.0), vec2(0.0, 0.001));
#elif defined(PROJECTIVE)
    colour = textureProj(video, vec3(uv * 2.0, 2.0));
#elif defined(OFFSET)
    colour = textureOffset(video, uv - vec2(1, -2) / vec2(textureSize(video, 0)), ivec2(1, -2));
#else
    colour = texture(video, uv);
#endif
}
