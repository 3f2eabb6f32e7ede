name: glsl
description: The .gbra reordering after a projective sample, then the user's own .yxxw
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform Settings { float w; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        colour = textureProj(video, vec3(uv * w, w)).gbra.yxxw;
    }
values: {"0:1": 4}
output: bgga
---
name: slang
description: The .gbra reordering after a projective sample, then the user's own .yxxw
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    [[vk::binding(1)]] cbuffer Settings { float w; };

    // Slang's own texture types have no projective form.
    float4 sampleProjective(Sampler2D source, float3 uvw) {
        __target_switch {
        case glsl: __intrinsic_asm "textureProj($0, $1)";
        case spirv: return spirv_asm { result:$$float4 = OpImageSampleProjImplicitLod $source $uvw };
        }
    }

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return sampleProjective(video, float3(uv * w, w)).gbra.yxxw;
    }
values: {"0:1": 4}
output: bgga
