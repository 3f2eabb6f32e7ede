#version 450
// Each define adds one thing to a shader that returns the sample.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 shade;
layout(location = 0) out vec4 colour;
layout(binding = 2) uniform Look { vec4 tint; } look;
layout(push_constant) uniform Pushed { vec2 size; float opacity; } pushed;
layout(constant_id = 0) const float gain = 0;

#if defined(OVERLAY)
layout(binding = 0) uniform sampler2D logo;
layout(binding = 1) uniform sampler2D video;
#elif defined(PLANES) && defined(ARRAY)
layout(binding = 0) uniform sampler2D planes[2];
#define luma planes[0]
#define chroma planes[1]
#elif defined(PLANES)
layout(binding = 0) uniform sampler2D luma;
layout(binding = 1) uniform sampler2D chroma;
#elif defined(ARRAY)
layout(binding = 0) uniform sampler2D videos[2];
#define video videos[1]
#elif defined(ELSEWHERE)
layout(binding = 1) uniform sampler2D video;
#else
layout(binding = 0) uniform sampler2D video;
#endif

// BT.601 in narrow range.
vec4 converted(float y, float cb, float cr) {
    y = (y * 255 - 16) / 219;
    cb = (cb * 255 - 128) / 224;
    cr = (cr * 255 - 128) / 224;
    return vec4(y + 1.402 * cr, y - 0.344136 * cb - 0.714136 * cr, y + 1.772 * cb, 1);
}

vec4 through(sampler2D parameter) { return texture(parameter, uv); }

void main() {
#if defined(PLANES) && defined(MASKS)
    colour = vec4(texture(luma, uv).rrr * texture(chroma, uv).r, 1);
#elif defined(PLANES) && defined(LUMA_ALONE)
    colour = texture(luma, uv);
#elif defined(PLANES) && defined(SWAPPED)
    colour = converted(texture(luma, uv).r, texture(chroma, uv).g, texture(chroma, uv).r);
#elif defined(PLANES)
    colour = converted(texture(luma, uv).r, texture(chroma, uv).r, texture(chroma, uv).g);
#elif defined(PARAMETER)
    colour = through(video);
#elif defined(BY_PIXEL)
    colour = texture(video, gl_FragCoord.xy / pushed.size);
#else
    colour = texture(video, uv);
#endif
#ifdef RAW
    colour = converted(colour.g, colour.b, colour.r);
#endif
#ifdef OVERLAY
    colour *= texture(logo, uv).a;
#endif
#ifdef VALUES
    colour.rgb *= look.tint.rgb * pushed.opacity * gain * 2;
#endif
#ifdef SHADED
    colour *= shade;
#endif
}
