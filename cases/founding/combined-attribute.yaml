description: The cure under DXC. The other compilers warn about the attribute and leave the pair split
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers:
  - dxc
  - {name: glslang, expect: {rule: 12204}}
  - {name: shaderc, expect: {rule: 12204}}
  - {name: slangc, expect: {rule: 12204}}
golden: chart.png
