name: colour
description: One shader with two conversions in turn, since stale sampler state is a common fault
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
sampler:
  model: [bt601, bt709]
  range: [narrow, full]
after:
  sampler:
    model: [bt601, bt709, bt2020, rgb-identity]
    range: narrow
---
name: layout
description: One shader with two formats or filters in turn
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
after:
  frame: {format: [nv12, nv21, yuv420p, p010]}
  sampler: {filter: [nearest, linear]}
---
name: pushed
description: A pushed descriptor where a bound set with another conversion has just been
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
compilers: glslang
descriptors: push
after:
  descriptors: sets
  sampler: {model: bt601}
  frame: {pattern: noise}
