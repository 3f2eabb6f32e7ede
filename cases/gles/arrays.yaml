name: first
description: The first element of an array
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES videos[2];
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(videos[0], uv);
    }
ycbcr:
  - {image: "videos[0]"}
  - {image: "videos[1]", frame: {pattern: bars}, shown: false}
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: second
description: The second element
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES videos[2];
    in vec2 uv;
    out vec4 colour;
    void main() {
        colour = texture(videos[1], uv);
    }
ycbcr:
  - {image: "videos[0]", shown: false}
  - {image: "videos[1]", frame: {pattern: bars}}
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: both
description: Both elements
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES videos[2];
    in vec2 uv;
    out vec4 colour;
    void main() {
        vec4 one = texture(videos[0], uv), other = texture(videos[1], uv);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr:
  - {image: "videos[0]"}
  - {image: "videos[1]", frame: {pattern: bars}}
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
---
name: two-formats
description: The two elements differ in format
shader:
  language: glsl
  source: |
    #version 300 es
    #extension GL_OES_EGL_image_external_essl3 : require
    precision highp float;
    uniform highp samplerExternalOES videos[2];
    in vec2 uv;
    out vec4 colour;
    void main() {
        vec4 one = texture(videos[0], uv), other = texture(videos[1], uv);
        colour = uv.x < 0.5 ? one : other;
    }
ycbcr:
  - {image: "videos[0]"}
  - {image: "videos[1]", frame: {format: yv12, pattern: bars}}
output: rgba
frame: {format: [nv12, yuyv422, yuv420p10]}
---
name: loop
description: GLSL ES 1.00 lets the counter of a loop be the index
shader:
  language: glsl
  source: |
    #version 100
    #extension GL_OES_EGL_image_external : require
    precision highp float;
    uniform highp samplerExternalOES videos[2];
    varying vec2 uv;
    void main() {
        vec4 shown = vec4(0.0);
        for (int i = 0; i < 2; i++) {
            vec4 own = texture2D(videos[i], uv);
            if ((uv.x < 0.5) == (i == 0)) shown = own;
        }
        gl_FragColor = shown;
    }
ycbcr:
  - {image: "videos[0]"}
  - {image: "videos[1]", frame: {pattern: bars}}
output: rgba
frame: {format: [nv12, yv12, yuyv422, yuv420p10]}
