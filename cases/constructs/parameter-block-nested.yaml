name: slang
description: The image is in a ParameterBlock within another, so in a set of its own
shader:
  language: slang
  source: |
    struct Screen {
        Sampler2D video;
    };
    struct Scene {
        float4 glow;
        ParameterBlock<Screen> screen;
    };
    ParameterBlock<Scene> scene;

    float4 main(float2 uv : TEXCOORD0) : SV_Target {
        return scene.screen.video.Sample(uv) + scene.glow;
    }
