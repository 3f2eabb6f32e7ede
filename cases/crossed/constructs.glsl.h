// One construct, chosen by a define, in a form that every stage can have.
#ifdef RELAXED
layout(binding = 0) uniform mediump sampler2D video;
#else
layout(binding = 0) uniform sampler2D video;
#endif

#ifdef PARAMETER
vec4 fetch(sampler2D source, vec2 at) { return textureLod(source, at, 0.0); }
#endif

vec4 sampleVideo(vec2 at) {
#if defined(PARAMETER)
    return fetch(video, at);
#elif defined(GRADIENT)
    return textureGrad(video, at, vec2(0.001, 0.0), vec2(0.0, 0.001));
#elif defined(PROJECTIVE)
    float w = 2.0 + at.y;
    return textureProjLod(video, vec3(at * w, w), 0.0);
#elif defined(SIZE)
    return textureLod(video, at * 64.0 / vec2(textureSize(video, 0)), 0.0);
#elif defined(LOOP)
    int taps = 1 + int(fract(at.x * 13.0 + at.y * 7.0) * 4.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        sum += textureLod(video, at, float(i));
    }
    return sum / float(taps);
#elif defined(RELAXED)
    mediump vec4 texel = textureLod(video, at, 0.0);
    return texel;
#endif
}
