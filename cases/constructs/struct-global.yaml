name: slang
description: The image is a member of a global struct
shader:
  language: slang
  source: |
    struct Material {
        Sampler2D video;
    };
    uniform Material material;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return material.video.Sample(uv);
    }
