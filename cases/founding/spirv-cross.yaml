description: HLSL as SPIRV-Cross generates it from the GLSL, in which the one sampler2D has become a pair
shader:
  language: hlsl
  source: |
    Texture2D<float4> video : register(t0, space0);
    SamplerState _video_sampler : register(s0, space0);

    static float4 colour;
    static float2 uv;

    struct SPIRV_Cross_Input
    {
        float2 uv : TEXCOORD0;
    };

    struct SPIRV_Cross_Output
    {
        float4 colour : SV_Target0;
    };

    void frag_main()
    {
        colour = video.Sample(_video_sampler, uv);
    }

    SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
    {
        uv = stage_input.uv;
        frag_main();
        SPIRV_Cross_Output stage_output;
        stage_output.colour = colour;
        return stage_output;
    }
golden: chart.png
expect: {rule: 12204}
