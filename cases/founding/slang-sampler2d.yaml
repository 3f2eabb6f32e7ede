description: The cure under slangc, by both of its routes, and at the profiles that give SPIR-V 1.0 and 1.4
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(uv); }
compilers:
  - slangc
  - {name: slangc, route: glsl}
  - {name: slangc, flags: -profile sm_5_0}
  - {name: slangc, flags: -profile sm_6_3}
  - {name: slangc, route: glsl, flags: -profile sm_5_0}
  - {name: slangc, route: glsl, flags: -profile sm_6_3}
golden: chart.png
