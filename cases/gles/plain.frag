#version 300 es
#extension GL_OES_EGL_image_external_essl3 : require
uniform highp samplerExternalOES video;
in highp vec2 uv;
out highp vec4 colour;
void main() {
    colour = texture(video, uv);
}
