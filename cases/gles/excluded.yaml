name: textureLod
description: The extension leaves textureLod out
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
        colour = textureLod(video, uv, 0.0);
    }
frame: {format: nv12}
expect: compile-error
---
name: textureGrad
description: The extension leaves textureGrad out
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
        colour = textureGrad(video, uv, dFdx(uv), dFdy(uv));
    }
frame: {format: nv12}
expect: compile-error
---
name: textureOffset
description: The extension leaves textureOffset out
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
        colour = textureOffset(video, uv, ivec2(0));
    }
frame: {format: nv12}
expect: compile-error
---
name: textureGather
description: The extension leaves textureGather out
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
        colour = textureGather(video, uv);
    }
frame: {format: nv12}
expect: compile-error
