#version 450
// A filmic curve, more saturation, a vignette and a dither.
layout(binding = 0) uniform sampler2D video;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec3 light = pow(max(texture(video, uv).rgb, 0.0), vec3(2.2)) * 1.4;
    light = max(mix(vec3(dot(light, vec3(0.2126, 0.7152, 0.0722))), light, 1.1), 0.0);
    light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    light *= 1.0 - 0.5 * dot(uv - 0.5, uv - 0.5);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    colour = vec4(pow(light, vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
}
