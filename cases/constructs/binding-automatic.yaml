name: glsl
description: The compiler chooses the binding
shader:
  language: glsl
  source: |
    #version 450
    uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = texture(video, uv);
    }
compilers:
  - {name: glslang, flags: [--auto-map-bindings]}
  - {name: shaderc, flags: [-fauto-bind-uniforms]}
---
name: slang
description: The compiler chooses the binding
shader:
  language: slang
  source: |
    Sampler2D video;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(uv);
    }
---
name: hlsl
description: The compiler chooses the binding
shader:
  language: hlsl
  source: |
    Texture2D video;
    SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return video.Sample(videoSampler, uv);
    }
compilers:
  - {name: glslang, flags: [--auto-map-bindings, --auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-bind-uniforms, -fauto-combined-image-sampler]}
