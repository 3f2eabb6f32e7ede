// A Vulkan driver that hands everything to lavapipe, with the faults that SHIM_FAULTS names.
// Most of them strike only a conversion to BT.2020, so that one test of a batch is the culprit.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUT_OF_HOST_MEMORY = -1, DEVICE_LOST = -4, DISCRETE_GPU = 2, BT601 = 3, BT2020 = 4, P010 = 1000156013 };
enum { LINEAR_CHROMA = 1 << 18, SEPARATE_FILTERS = 1 << 19 };
enum { VULKAN_1_1_FEATURES = 49, YCBCR_FEATURES = 1000156004, DESCRIPTOR_BUFFER_PROPERTIES = 1000316000 };

// As much of Vulkan's structures as is needed, so that no headers are.
struct Chained { uint32_t type; void *next; };
struct Conversion { struct Chained head; uint32_t format, model, range, swizzle[4], siting[2], chroma_filter, forced; };
struct Device {
    struct Chained head; uint32_t words[2]; void *queues; uint32_t layers; void *names; uint32_t count; char **extensions;
    void *features;
};
struct DescriptorSizes { struct Chained head; uint32_t single_array, flags[2]; uint64_t limits[9], sampler, combined, image; };
struct Extension { char name[256]; uint32_t version; };
struct Module { struct Chained head; uint32_t flags; size_t bytes; const void *code; };
struct Pipeline { struct Chained head; uint32_t flags, stages; void *state[10]; uint64_t layout, rest[4]; };
struct HostCopy { struct Chained head; uint32_t flags; uint64_t image; uint32_t layout, count; void *regions; };
struct Region { uint32_t source[4], from[3], destination[4], to[3], extent[3]; };
struct Properties { uint32_t ids[4], type; char name[256], uuid[16]; uint64_t limits[8]; uint32_t sets, samplers; };

typedef void *Lookup(void *, const char *);

static Lookup *device_lookup;
static int (*create_instance)(void *, void *, void *);
static int (*list_extensions)(void *, const char *, uint32_t *, struct Extension *);
static int (*create_device)(void *, const struct Device *, void *, void *);
static int (*create_conversion)(void *, const struct Conversion *, void *, void *);
static int (*create_module)(void *, const struct Module *, void *, void *);
static int (*create_pipelines)(void *, uint64_t, uint32_t, const struct Pipeline *, void *, void *);
static int (*copy_on_host)(void *, const struct HostCopy *);
static void (*copy_image)(void *, uint64_t, uint32_t, uint64_t, uint32_t, uint32_t, const struct Region *);
static int (*submit)(void *, uint32_t, void *, uint64_t);
static void (*get_properties)(void *, struct Properties *);
static void (*get_properties2)(void *, struct Chained *);
static void (*get_format)(void *, uint32_t, uint32_t *);
static void (*get_format2)(void *, uint32_t, struct Chained *);
static void (*get_features2)(void *, struct Chained *);

static bool is_doomed, has_converted, is_odd, is_spoilt;
static int spoilt_submissions;
static off_t resets_at_start;

static bool has(const char *fault) { return strstr(getenv("SHIM_FAULTS"), fault); }

// SHIM_TALLY is a file that all processes share, with a byte for each time that a fault struck.
static off_t tally(void) {
    struct stat file;
    return stat(getenv("SHIM_TALLY"), &file) ? 0 : file.st_size;
}

static off_t count(void) {
    int file = open(getenv("SHIM_TALLY"), O_WRONLY | O_APPEND | O_CREAT, 0644);
    off_t size = write(file, ".", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0;
    close(file);
    return size;
}

static void crash(void) { *(volatile char *)NULL = 0; }

static void chatter(void) {
    for (int line = 0; has("chatter") && line < 5000; line++) printf("Test case 'noise'..\n  Fail (\xff %d)\n", line);
    fflush(stdout);
}

static int on_vkCreateInstance(void *info, void *allocator, void *instance) {
    if (has("dies-at-start") && count()) crash();
    if (has("hangs-at-start")) for (;;) pause();
    if (has("never-again") && tally()) raise(SIGABRT);
    if (has("counts-starts")) count();
    chatter();
    resets_at_start = tally();
    return create_instance(info, allocator, instance);
}

#define SUBSET "VK_KHR_portability_subset"

static int on_vkEnumerateDeviceExtensionProperties(void *device, const char *layer, uint32_t *count, struct Extension *all) {
    int result = list_extensions(device, layer, count, all);
    // It takes the place of one that nothing here uses.
    for (uint32_t i = 0; all && has("portability") && i < *count; i++)
        if (!strcmp(all[i].name, "VK_EXT_memory_budget")) strcpy(all[i].name, SUBSET);
    return result;
}

static int on_vkCreateDevice(void *physical, const struct Device *info, void *allocator, void *made) {
    struct Device changed = *info;
    is_spoilt = false;
    spoilt_submissions = 0;
    char *others[512];
    changed.count = 0;
    changed.extensions = others;
    for (uint32_t i = 0; i < info->count; i++)
        if (strcmp(info->extensions[i], SUBSET)) others[changed.count++] = info->extensions[i];
    if (has("portability") && changed.count == info->count) crash();
    return create_device(physical, &changed, allocator, made);
}

static int on_vkCreateSamplerYcbcrConversion(void *device, const struct Conversion *info, void *allocator, void *made) {
    struct Conversion changed = *info;
    has_converted = true;
    is_odd = info->model == BT2020;
    is_spoilt |= is_odd;
    if (has("no-linear-chroma") && info->chroma_filter) crash();
    if (info->model == BT2020 && !(has("once") && count() > 1)) {
        if (has("never-again") && count()) crash();
        if (has("tallied")) count();
        if (has("stale-errno")) errno = ENOMEM;
        if (has("crash")) crash();
        if (has("null-block") && !setrlimit(RLIMIT_AS, &(struct rlimit){0, 0})) *(volatile char *)malloc(1 << 28) = 0;
        if (has("forks") && system(getenv("SHIM_SCRIPT"))) crash();
        if (has("killed")) raise(SIGKILL);
        if (has("stopped")) raise(SIGSTOP);
        if (has("waits") && count()) for (;;) pause();
        if (has("no-memory")) return OUT_OF_HOST_MEMORY;
        if (has("wrong-matrix")) changed.model = BT601;
        is_doomed = has("lost") || has("reset");
    }
    return create_conversion(device, &changed, allocator, made);
}

static int on_vkCreateShaderModule(void *device, const struct Module *info, void *allocator, void *made) {
    if (has("debug-info") && memmem(info->code, info->bytes, "NonSemantic", strlen("NonSemantic"))) crash();
    return create_module(device, info, allocator, made);
}

static int on_vkQueueSubmit(void *queue, uint32_t submits, void *infos, uint64_t fence) {
    chatter();
    if (has("spoils") && is_spoilt && spoilt_submissions++) return submit(queue, 0, NULL, fence);
    if (has("idle")) return submit(queue, 0, NULL, fence);
    if (has("reset") && has_converted) {
        // The first reset waits until an innocent worker has work on the device, and takes that too.
        char busy[4096];
        snprintf(busy, sizeof busy, "%s.busy", getenv("SHIM_TALLY"));
        if (!is_doomed) close(open(busy, O_WRONLY | O_CREAT, 0644));
        while (is_doomed ? access(busy, F_OK) : !tally()) usleep(1000);
        if (is_doomed) count();
        if (tally() > resets_at_start) return DEVICE_LOST;
    }
    return is_doomed ? DEVICE_LOST : submit(queue, submits, infos, fence);
}

// As if a cache's key left the conversion out: every pipeline that is built with a cache gets the first one's.
static int on_vkCreateGraphicsPipelines(void *device, uint64_t cache, uint32_t length, const struct Pipeline *infos, void *allocator, void *made) {
    static uint64_t first_layout;
    // A new worker that builds a pipeline before any conversion is drawing a probe.
    if (has("probes") && !has_converted && !(has("once") && count() > 1)) crash();
    // The latest conversion stands for the pipeline's own. Under "holds-a-lock", no build ends after such a crash.
    static bool is_locked;
    if (is_locked) for (;;) pause();
    if (has("bad-compiler") && is_odd) is_locked = has("holds-a-lock"), is_odd = false, crash();
    if (!cache || !has("stale-cache")) return create_pipelines(device, cache, length, infos, allocator, made);
    struct Pipeline stale = *infos;
    stale.layout = first_layout = first_layout ? first_layout : stale.layout;
    return create_pipelines(device, cache, 1, &stale, allocator, made);
}

static int on_vkCopyMemoryToImageEXT(void *device, const struct HostCopy *info) {
    struct HostCopy copy = *info;
    if (has("copies-luma-only")) copy.count = 1;
    return copy_on_host(device, &copy);
}

static void on_vkCmdCopyImage(
    void *commands, uint64_t source, uint32_t reading, uint64_t image, uint32_t writing, uint32_t length,
    const struct Region *regions
) {
    for (uint32_t index = 0; index < length; index++) {
        struct Region region = regions[index];
        if (has("ignores-crop")) memcpy(region.from, region.to, sizeof region.from);
        copy_image(commands, source, reading, image, writing, 1, &region);
    }
}

static void disguise(struct Properties *properties) {
    if (has("gpu")) properties->type = DISCRETE_GPU;
    if (has("no-samplers")) properties->samplers = 0;
}

static void on_vkGetPhysicalDeviceProperties(void *device, struct Properties *properties) {
    get_properties(device, properties);
    disguise(properties);
}

static void on_vkGetPhysicalDeviceProperties2(void *device, struct Chained *properties) {
    get_properties2(device, properties);
    disguise((struct Properties *)(properties + 1));
    // lavapipe cannot read such arrays, so this goes with "idle".
    for (; properties && has("split-arrays"); properties = properties->next) {
        struct DescriptorSizes *sizes = (struct DescriptorSizes *)properties;
        if (properties->type != DESCRIPTOR_BUFFER_PROPERTIES) continue;
        sizes->single_array = false;
        sizes->sampler = sizes->combined - (sizes->image = sizes->combined / 4);
    }
}

// There is a word of features for each tiling, and one for buffers.
static void withhold(uint32_t format, uint32_t *features) {
    for (int i = 0; i < 3; i++) {
        if (format == P010 && has("no-p010")) features[i] = 0;
        if (format == P010 && has("nearest-p010")) features[i] &= ~LINEAR_CHROMA;
        if (has("no-linear-chroma")) features[i] &= ~(LINEAR_CHROMA | SEPARATE_FILTERS);
    }
}

static void on_vkGetPhysicalDeviceFormatProperties(void *device, uint32_t format, uint32_t *features) {
    get_format(device, format, features);
    withhold(format, features);
}

static void on_vkGetPhysicalDeviceFormatProperties2(void *device, uint32_t format, struct Chained *features) {
    get_format2(device, format, features);
    withhold(format, (uint32_t *)(features + 1));
}

static void on_vkGetPhysicalDeviceFeatures2(void *device, struct Chained *features) {
    get_features2(device, features);
    for (; features && has("no-ycbcr"); features = features->next) {
        if (features->type == YCBCR_FEATURES) ((uint32_t *)(features + 1))[0] = 0;
        if (features->type == VULKAN_1_1_FEATURES) ((uint32_t *)(features + 1))[10] = 0;
    }
}

static void *on_vkGetDeviceProcAddr(void *device, const char *name);

static void *intercept(const char *name, void *real) {
#define INTERCEPT(command, slot) if (real && !strcmp(name, #command)) return slot = real, on_##command
    INTERCEPT(vkCreateInstance, create_instance);
    INTERCEPT(vkGetDeviceProcAddr, device_lookup);
    INTERCEPT(vkEnumerateDeviceExtensionProperties, list_extensions);
    INTERCEPT(vkCreateDevice, create_device);
    INTERCEPT(vkCreateSamplerYcbcrConversion, create_conversion);
    INTERCEPT(vkCreateShaderModule, create_module);
    INTERCEPT(vkCreateGraphicsPipelines, create_pipelines);
    INTERCEPT(vkCopyMemoryToImageEXT, copy_on_host);
    INTERCEPT(vkCmdCopyImage, copy_image);
    INTERCEPT(vkQueueSubmit, submit);
    INTERCEPT(vkGetPhysicalDeviceFeatures2, get_features2);
    INTERCEPT(vkGetPhysicalDeviceProperties, get_properties);
    INTERCEPT(vkGetPhysicalDeviceProperties2, get_properties2);
    INTERCEPT(vkGetPhysicalDeviceFormatProperties, get_format);
    INTERCEPT(vkGetPhysicalDeviceFormatProperties2, get_format2);
    return real;
}

static void *on_vkGetDeviceProcAddr(void *device, const char *name) {
    return intercept(name, device_lookup(device, name));
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    Lookup *lookup = dlsym(dlopen(getenv("SHIM_DRIVER"), RTLD_NOW), "vk_icdGetInstanceProcAddr");
    return intercept(name, lookup(instance, name));
}
