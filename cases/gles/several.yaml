name: one-format
description: Two videos of one format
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
    void main() {
        vec4 one = texture(left, uv), other = texture(right, uv);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr: [left, {image: right, frame: {pattern: bars}}]
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: two-formats
description: Two videos of different formats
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
    void main() {
        vec4 one = texture(left, uv), other = texture(right, uv);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr: [{image: left, frame: {format: [nv12, yuv420p10]}}, {image: right, frame: {format: [yv12, yuyv422], pattern: bars}}]
output: rgba
---
name: two-hints
description: Two videos with different hints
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
    void main() {
        vec4 one = texture(left, uv), other = texture(right, uv);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr: [left, {image: right, sampler: {model: bt601, range: full}}]
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: beside-textures
description: A video between two ordinary textures, whose units its planes must leave alone
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp sampler2D mask;
    uniform highp samplerExternalOES video;
    uniform highp sampler2D overlay;
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(video, uv) * texture(mask, uv) + texture(overlay, uv);
    }
ycbcr: video
values: {mask: [1, 1, 1, 1], overlay: [0, 0, 0, 0]}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: after-other-hints
description: The same program has just drawn a video with other hints
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
after: {sampler: {model: bt601, range: full}}
---
name: after-another-format
description: The same program has just drawn a video of another format
shader: {file: plain.frag}
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
after: {frame: {format: [nv12, yv12]}}
