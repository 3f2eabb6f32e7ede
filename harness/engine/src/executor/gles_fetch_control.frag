#version 300 es
// Shows how an OpenGL ES driver finds the chroma of a fetch. It has the names of control.frag.
#extension GL_OES_EGL_image_external_essl3 : require
uniform highp samplerExternalOES video;
in highp vec2 uv;
out highp vec4 colour;

void main() {
    colour = texelFetch(video, ivec2(gl_FragCoord.xy), 0);
}
