name: pair
description: WGSL has only a texture and a sampler apart, through which no YCbCr conversion works
shader:
  language: wgsl
  source: |
    @group(0) @binding(0) var video: texture_2d<f32>;
    @group(0) @binding(1) var bilinear: sampler;

    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        return textureSample(video, bilinear, uv);
    }
expect: {rule: 12204}
---
name: external
description: WebGPU's own type for video, which naga turns into planes for some of its targets
shader:
  language: wgsl
  source: |
    @group(0) @binding(0) var video: texture_external;
    @group(0) @binding(1) var bilinear: sampler;

    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        return textureSampleBaseClampToEdge(video, bilinear, uv);
    }
