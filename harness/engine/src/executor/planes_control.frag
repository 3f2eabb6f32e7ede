// The control for plane views. planes_control.spv is `glslang -V planes_control.frag`.
// It converts nothing, and so gives what a sampler with the RGB identity model does.
#version 450
layout(binding = 0) uniform sampler2D luma;
layout(binding = 1) uniform sampler2D second;
layout(binding = 2) uniform sampler2D third;
layout(push_constant) uniform Frame { int planes; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec2 chroma = texture(second, uv).rg;
    colour = vec4(planes == 2 ? chroma.g : texture(third, uv).r, texture(luma, uv).r, chroma.r, 1.0);
}
