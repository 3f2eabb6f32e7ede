name: required
description: The sample is under a branch with GL_EXT_expect_assume hints
shader:
  language: glsl
  source: |
    #version 450
    #extension GL_EXT_expect_assume : require
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int playing; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = vec4(0.0);
        assumeEXT(playing >= 0);
        if (expectEXT(playing != 0, true)) {
            texel = texture(video, uv);
        }
        colour = texel;
    }
values: {"0:1": 1}
requires: {extensions: [VK_KHR_shader_expect_assume], features: [shaderExpectAssume]}
---
name: optional
description: The hints are used where the device has them, and defined away where it has not
shader:
  language: glsl
  source: |
    #version 450
    #ifdef HAVE_EXPECT_ASSUME
    #extension GL_EXT_expect_assume : require
    #else
    #define assumeEXT(condition)
    #define expectEXT(value, expected) (value)
    #endif
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { int playing; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec4 texel = vec4(0.0);
        assumeEXT(playing >= 0);
        if (expectEXT(playing != 0, true)) {
            texel = texture(video, uv);
        }
        colour = texel;
    }
values: {"0:1": 1}
optional:
  - {extensions: [VK_KHR_shader_expect_assume], features: [shaderExpectAssume], define: HAVE_EXPECT_ASSUME}
