description: The cure under glslang and shaderc, which is a flag and leaves the source alone
shader:
  language: hlsl
  source: |
    Texture2D video : register(t0);
    SamplerState videoSampler : register(s0);
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers:
  - {name: glslang, flags: --auto-sampled-textures}
  - {name: shaderc, flags: -fauto-combined-image-sampler}
golden: chart.png
