name: loop
description: A sample in a loop whose count is a uniform
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    uniform int taps;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = vec4(0.0);
        for (int i = 0; i < taps; i++) colour += texture(video, uv) / float(taps);
    }
values: {taps: 4}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: branch
description: A sample under a uniform condition
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    uniform bool is_shown;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = is_shown ? texture(video, uv) : vec4(0.5);
    }
values: {is_shown: true}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: matrix
description: The coordinates come through a matrix, as from a SurfaceTexture
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    uniform mat4 transform;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(video, (transform * vec4(uv.yx, 0.0, 1.0)).xy);
    }
values: {transform: [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: swizzle
description: The channels are reordered
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv).bgra;
    }
output: bgra
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: one-channel
description: Only green is used
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = vec4(texture(video, uv).ggg, 1.0);
    }
output: ggg1
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
