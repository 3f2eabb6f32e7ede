// show CHROMA_FILTER SITING: Cb at each texel centre of a frame 8 wide whose Cb samples are 0, 64, 128 and 192.
#include "shader.metal"

extern "C" int printf(const char *, ...);

const float CB[] = {0, 64, 128, 192};

// "Explicit Reconstruction" in Vulkan's specification. At a texel's centre, the sampler's own filter changes nothing.
float specified(int i, bool is_linear, bool is_midpoint) {
    float at = is_linear ? 0.5 * (i - (is_midpoint ? 0.5 : 0)) : i / 2;
    int left = floor(at);
    return mix(CB[clamp(left, 0, 3)], CB[clamp(left + 1, 0, 3)], at - left);
}

int main(int, char **arguments) {
    bool is_linear = arguments[1][0] == 'l', is_midpoint = arguments[2][0] == 'm', is_right = true;
    // Every row is alike, so one row of chroma serves both 4:2:0 and 4:2:2.
    float luma[2][8][4] = {}, chroma[4][4] = {{CB[0]}, {CB[1]}, {CB[2]}, {CB[3]}};
    texture2d<float> plane0 = {luma[0][0], 8, 2}, plane1 = {chroma[0], 4, 1};
    printf("  Vulkan     ");
    for (int i = 0; i < 8; i++) printf("%4.0f", specified(i, is_linear, is_midpoint));
    printf("\n  SPIRV-Cross");
    for (int i = 0; i < 8; i++) {
        float drawn = main0({float2((i + 0.5) / 8, 0.25)}, plane0, plane1).colour.b;
        is_right &= abs(drawn - specified(i, is_linear, is_midpoint)) < 1;
        printf("%4.0f", drawn);
    }
    printf("\n");
    return !is_right;
}
