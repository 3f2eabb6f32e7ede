name: vertex-100
description: A vertex shader in GLSL ES 1.00
shader:
  language: glsl
  stage: vertex
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    attribute vec2 uv;
    attribute vec4 position;
    varying vec4 shade;
    void main() {
        shade = texture2D(video, uv);
        gl_Position = position;
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: vertex-300
description: A vertex shader
shader:
  language: glsl
  stage: vertex
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    layout(location = 0) in vec2 uv;
    layout(location = 1) in vec4 position;
    flat out vec4 shade;
    void main() {
        shade = texture(video, uv);
        gl_Position = position;
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: compute
description: A compute shader
shader:
  language: glsl
  stage: compute
  source: |
    #version 310 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    layout(rgba32f, binding = 0) uniform writeonly highp image2D target;
    layout(local_size_x = 8, local_size_y = 8) in;
    void main() {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        imageStore(target, at, texture(video, (vec2(at) + 0.5) / vec2(imageSize(target))));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
