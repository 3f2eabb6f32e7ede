description: The workaround of keeping HLSL everywhere but in the stage that samples
vertex:
  language: hlsl
  source: |
    struct Output { float4 position : SV_Position; float2 uv : TEXCOORD0; };
    Output main(uint id : SV_VertexID) {
        Output output;
        output.uv = float2((id << 1) & 2, id & 2);
        output.position = float4(output.uv * 2 - 1, 0, 1);
        return output;
    }
  compiler: dxc
shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform sampler2D video;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(video, uv); }
golden: chart.png
