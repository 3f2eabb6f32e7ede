description: No profile or route of slangc joins the pair
shader:
  language: hlsl
  source: |
    Texture2D video : register(t0);
    SamplerState videoSampler : register(s0);
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers:
  - {name: slangc, flags: -profile sm_5_0}
  - {name: slangc, flags: -profile sm_6_3}
  - {name: slangc, route: glsl, flags: -profile sm_5_0}
  - {name: slangc, route: glsl, flags: -profile sm_6_3}
golden: chart.png
expect: {rule: 12204}
