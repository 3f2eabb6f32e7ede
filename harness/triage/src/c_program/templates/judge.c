#ifdef USES_PIXELS
/* ---- Expected against actual ---- */

/*
 * A file of expected values has one of these for each pixel, row by row from the top. The specification allows
 * several results for some pixels, and a pixel is right if all its channels lie within any one of them.
 */
struct Expected {
    float exact[4];
    uint32_t count; /* 0: the pixel is not judged */
    struct Interval { float low, high; } permitted[][4];
};

struct Miss {
    size_t pixel;
    float distance;
    const struct Expected *expected;
    const struct Interval *nearest;
};

/* How far the value lies outside the intervals. A channel that may hold anything is unbounded. */
static float distance_outside(const struct Interval *intervals, const float *value)
{
    float worst = 0;
    for (int c = 0; c < 4; c++) {
        float low = intervals[c].low, high = intervals[c].high;
        float apart = value[c] < low ? low - value[c] : value[c] > high ? value[c] - high : 0;
        if (isnan(value[c]) && !(isinf(low) && isinf(high)))
            apart = INFINITY;
        worst = apart > worst ? apart : worst;
    }
    return worst;
}

static struct Miss measure(size_t pixel, const struct Expected *expected, const float *value)
{
    struct Miss miss = {.pixel = pixel, .expected = expected};
    for (uint32_t i = 0; i < expected->count; i++) {
        float distance = distance_outside(expected->permitted[i], value);
        if (i == 0 || distance < miss.distance) {
            miss.distance = distance;
            miss.nearest = expected->permitted[i];
        }
    }
    return miss;
}

static void print_miss(struct Miss miss, uint32_t width, const float *value)
{
    printf("pixel (%zu, %zu)\n", miss.pixel % width, miss.pixel / width);
    if (miss.expected->count > 1)
        printf("  of the %u results that are permitted here, the nearest is shown\n", miss.expected->count);
    for (int c = 0; c < 4; c++) {
        struct Interval in = miss.nearest[c];
        printf("  %c  expected %9.5f  actual %9.5f  permitted %9.5f to %9.5f%s\n", "RGBA"[c], miss.expected->exact[c],
               value[c], in.low, in.high, value[c] >= in.low && value[c] <= in.high ? "" : "  <-- outside");
    }
}

static void write_ppm(const char *name, uint32_t width, uint32_t height, const float *values)
{
    FILE *file = fopen(name, "wb");
    if (!file)
        stop(BROKEN, "cannot write %s", name);
    fprintf(file, "P6\n%u %u\n255\n", width, height);
    for (size_t pixel = 0; pixel < (size_t)width * height; pixel++) {
        for (int c = 0; c < 3; c++) {
            float value = values[4 * pixel + c];
            fputc(value >= 1 ? 255 : value > 0 ? (int)(value * 255 + 0.5f) : 0, file);
        }
    }
    if (fclose(file) != 0)
        stop(BROKEN, "cannot write %s", name);
}

static size_t wrong_pixels;

/* Prints the worst pixels and a count, and writes the picture. True if every pixel is right. */
static bool judge(const struct Target *target, const char *expected_file, const char *picture)
{
    size_t pixels = (size_t)target->size.width * target->size.height, judged = 0, wrong = 0;
    float *values = memcpy(allocate(target->readback.size, 1), target->readback.bytes, target->readback.size);
    size_t expected_size = file_size(expected_file);
    uint8_t *contents = load_file(expected_file, expected_size);
    struct Miss worst[4] = {{0}};
    for (size_t pixel = 0, at = 0; pixel < pixels; pixel++) {
        const struct Expected *expected = (const void *)(contents + at);
        size_t left = expected_size - at;
        if (left < sizeof *expected || (left - sizeof *expected) / sizeof expected->permitted[0] < expected->count)
            stop(BROKEN, "%s is damaged", expected_file);
        at += sizeof *expected + expected->count * sizeof expected->permitted[0];

        struct Miss miss = measure(pixel, expected, &values[4 * pixel]);
        judged += expected->count > 0;
        wrong += miss.distance > 0;
        for (uint32_t i = 0; i < COUNT(worst); i++) {
            if (miss.distance > worst[i].distance) {
                struct Miss displaced = worst[i];
                worst[i] = miss;
                miss = displaced;
            }
        }
    }
    for (uint32_t i = 0; i < COUNT(worst) && worst[i].distance > 0; i++)
        print_miss(worst[i], target->size.width, &values[4 * worst[i].pixel]);
    write_ppm(picture, target->size.width, target->size.height, values);
    printf("%zu of %zu judged pixels are outside what the specification permits; the picture is %s\n", wrong, judged,
           picture);
    free(contents);
    free(values);
    wrong_pixels += wrong;
    return wrong == 0;
}

/* Pixels cannot show a broken rule on a driver that gets them right by luck, so this knows the module by its bytes. */
static bool is_replaced(const char *module, const char *invalid, const char *rules)
{
    size_t size = file_size(module);
    bool is_same = size == file_size(invalid);
    if (is_same) {
        void *one = load_file(module, size), *other = load_file(invalid, size);
        is_same = !memcmp(one, other, size);
        free(one);
        free(other);
    }
    if (is_same)
        printf("invalid: whatever the pixels are, %s breaks %s\n", module, rules);
    else
        printf("%s is a new module, and this program cannot tell whether it still breaks %s\n", module, rules);
    return !is_same;
}
#endif
