// Narrow-range BT.709 by hand, for codes of BITS bits.
#define TOP float((1 << BITS) - 1)
#define UNIT float(1 << (BITS - 8))

float3 toRgb(float y, float2 cbcr) {
    y = (y * TOP - 16 * UNIT) / (219 * UNIT);
    cbcr = (cbcr * TOP - 128 * UNIT) / (224 * UNIT);
    return float3(y + 1.5748 * cbcr.y, y - 0.18732427 * cbcr.x - 0.46812427 * cbcr.y, y + 1.8556 * cbcr.x);
}
