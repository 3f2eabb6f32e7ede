name: slang
description: The image shares a ParameterBlock with plain data
shader:
  language: slang
  source: |
    struct Material {
        float4 glow;
        Sampler2D video;
    };
    ParameterBlock<Material> material;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return material.video.Sample(uv) + material.glow;
    }
