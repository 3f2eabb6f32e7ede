name: texture2D
description: The plain sample of GLSL ES 1.00
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    varying vec2 uv;
    void main() {
        gl_FragColor = texture2D(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture2DProj-vec3
description: A projective sample in GLSL ES 1.00
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    varying vec2 uv;
    void main() {
        float q = 2.0 + uv.x;
        gl_FragColor = texture2DProj(video, vec3(uv * q, q));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture2DProj-vec4
description: The same with four coordinates, of which the third is ignored
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES video;
    varying vec2 uv;
    void main() {
        float q = 2.0 + uv.x;
        gl_FragColor = texture2DProj(video, vec4(uv * q, 9.0, q));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture
description: The plain sample of GLSL ES 3.00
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
        colour = texture(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture-310
description: The same in GLSL ES 3.10
shader:
  language: glsl
  source: |
    #version 310 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture-320
description: The same in GLSL ES 3.20
shader:
  language: glsl
  source: |
    #version 320 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES video;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: texture-bias
description: A bias, which changes nothing, since there is one level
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
        colour = texture(video, uv, 1.5);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: textureProj-vec3
description: A projective sample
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
        float q = 2.0 + uv.x;
        colour = textureProj(video, vec3(uv * q, q));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: textureProj-vec3-bias
description: The same with a bias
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
        float q = 2.0 + uv.x;
        colour = textureProj(video, vec3(uv * q, q), 1.5);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: textureProj-vec4
description: A projective sample with four coordinates, of which the third is ignored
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
        float q = 2.0 + uv.x;
        colour = textureProj(video, vec4(uv * q, 9.0, q));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: textureProj-vec4-bias
description: The same with a bias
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
        float q = 2.0 + uv.x;
        colour = textureProj(video, vec4(uv * q, 9.0, q), 1.5);
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: textureSize
description: The size is that of the whole picture, and not of a plane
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
        colour = texture(video, gl_FragCoord.xy / vec2(textureSize(video, 0)));
    }
frame: {format: [nv12, yv12, yuyv422, yuv420p10], size: 64x32}
---
name: texelFetch
description: A fetch is converted as a sample is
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
        colour = texelFetch(video, ivec2(gl_FragCoord.xy), 0);
    }
frame: {format: [nv12, yv12, yuv444p, yuyv422]}
