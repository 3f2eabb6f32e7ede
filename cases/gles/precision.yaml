name: default-100
description: A sampler with no qualifier, which is lowp
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform samplerExternalOES video;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: mediump-100
description: A sampler with the precision mediump
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform mediump samplerExternalOES video;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: default-300
description: A sampler with no qualifier, which is lowp
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: mediump-300
description: A sampler with the precision mediump
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform mediump samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: statement
description: A precision statement in place of a qualifier
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    precision highp samplerExternalOES;
    uniform samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: mediump-floats
description: A highp sampler among mediump floats
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision mediump float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, p010]}
---
name: android
description: The shader of most Android players, with mediump floats and a sampler with no qualifier
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision mediump float;
    uniform samplerExternalOES video;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(video, uv);
    }
frame: {format: [nv12, p010]}
