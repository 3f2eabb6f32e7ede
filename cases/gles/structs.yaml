name: "100"
description: The sampler is a member of a uniform, in GLSL ES 1.00
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    struct Layer { float scale; highp samplerExternalOES video; };
    uniform Layer layer;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(layer.video, uv * layer.scale);
    }
values: {layer.scale: 1}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: "300"
description: The sampler is a member of a uniform
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    struct Layer { float scale; highp samplerExternalOES video; };
    uniform Layer layer;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(layer.video, uv * layer.scale);
    }
values: {layer.scale: 1}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: parameter
description: The whole structure is a parameter
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    struct Layer { float scale; highp samplerExternalOES video; };
    uniform Layer layer;
    in vec2 uv;
    out vec4 colour;
    vec4 read(Layer from) { return texture(from.video, uv * from.scale); }
    void main() {
        colour = read(layer);
    }
values: {layer.scale: 1}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
