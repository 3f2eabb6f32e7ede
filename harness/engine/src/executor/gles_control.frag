#version 100
// The plain control for OpenGL ES. It has the names of control.frag, whose module says what to bind.
#extension GL_OES_EGL_image_external : require
uniform highp samplerExternalOES video;
varying highp vec2 uv;

void main() {
    gl_FragColor = texture2D(video, uv);
}
