name: "100"
description: The sampler is a parameter, in GLSL ES 1.00
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    varying vec2 uv;
    vec4 read(highp samplerExternalOES from, vec2 at) { return texture2D(from, at); }
    void main() {
        gl_FragColor = read(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: "300"
description: The sampler is a parameter
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    vec4 read(highp samplerExternalOES from, vec2 at) { return texture(from, at); }
    void main() {
        colour = read(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: nested
description: It is passed on to a second function
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    vec4 inner(highp samplerExternalOES from, vec2 at) { return texture(from, at); }
    vec4 outer(highp samplerExternalOES from) { return inner(from, uv); }
    void main() {
        colour = outer(video);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: global
description: A function samples the uniform itself
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    vec4 read(vec2 at) { return texture(video, at); }
    void main() {
        colour = read(uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: two-videos
description: One function is given two videos
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES left;
    uniform highp samplerExternalOES right;
    in vec2 uv;
    out vec4 colour;
    vec4 read(highp samplerExternalOES from) { return texture(from, uv); }
    void main() {
        vec4 one = read(left), other = read(right);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr: [left, {image: right, frame: {pattern: bars}}]
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
