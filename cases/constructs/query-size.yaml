name: glsl
description: The size of the image turns the pixel position into coordinates
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;

    void main() {
        vec2 size = vec2(textureSize(video, 0));
        colour = texture(video, gl_FragCoord.xy / size);
    }
---
name: hlsl
description: The size of the image turns the pixel position into coordinates
shader:
  language: hlsl
  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;

    float4 main(float2 uv : TEXCOORD0, float4 position : SV_Position) : SV_Target {
        float2 size;
        video.GetDimensions(size.x, size.y);
        return video.Sample(videoSampler, position.xy / size);
    }
compilers:
  - dxc
  - {name: glslang, flags: [--auto-sampled-textures]}
  - {name: shaderc, flags: [-fauto-combined-image-sampler]}
---
name: slang
description: The size of the image turns the pixel position into coordinates
shader:
  language: slang
  source: |
    [[vk::binding(0)]] Sampler2D video;

    float4 main(float2 uv : TEXCOORD0, float4 position : SV_Position) : SV_Target {
        float2 size;
        video.GetDimensions(size.x, size.y);
        return video.Sample(position.xy / size);
    }
