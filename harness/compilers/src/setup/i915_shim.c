/*
 * A kernel driver for an Intel GPU that is not there: enough of i915 for anv and hasvk to open a device and build
 * pipelines. Debian ships Mesa's drm-shim for the other vendors, but not for Intel.
 *
 * Preload it, with the GPU's PCI id in INTEL_STUB_GPU_DEVICE_ID, as Mesa's own shim takes it. The structures are the
 * kernel's and libdrm's stable ABI, declared here as far as they are used, so that no header has to be installed.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GIB (1ull << 30)

static int pci_id(void)
{
    const char *id = getenv("INTEL_STUB_GPU_DEVICE_ID");
    return id ? (int)strtol(id, NULL, 16) : 0x9a49;
}

/* Arc's A and B series. */
static int has_own_memory(void)
{
    return pci_id() >> 8 == 0x56 || pci_id() >> 8 == 0xe2;
}

/* ---- In place of libdrm's search for devices ---- */

enum { RENDER_NODE = 2 };

static struct { uint16_t domain; uint8_t bus, device, function; } address = {.device = 2};
static struct { uint16_t vendor, device, subvendor, subdevice; uint8_t revision; } identity = {.vendor = 0x8086};
/* Mapping /dev/zero gives fresh memory, which is all that a buffer has to be. */
static const char *nodes[] = {"", "", "/dev/zero"};
static struct { const char **nodes; int available, bus_type; void *address, *identity; } gpu = {
    nodes, 1 << RENDER_NODE, 0, &address, &identity,
};

int drmGetDevice2(int fd, uint32_t flags, void **device)
{
    identity.device = pci_id();
    *device = &gpu;
    return 0;
}

int drmGetDevices2(uint32_t flags, void **devices, int room)
{
    if (devices && room > 0)
        drmGetDevice2(-1, flags, devices);
    return 1;
}

void *drmGetVersion(int fd)
{
    struct Text { int length; const char *text; };
    static struct { int major, minor, patch, name_length; const char *name; struct Text date, description; } version = {
        1, 6, 0, 4, "i915", {0, ""}, {0, ""},
    };
    return &version;
}

void drmFreeDevice(void *device) {}
void drmFreeDevices(void *devices, int count) {}
void drmFreeVersion(void *version) {}

/* ---- In place of the kernel ---- */

enum Request {
    GET_CAP = 0x0c, GETPARAM = 0x46, GEM_CREATE = 0x5b, GEM_MMAP = 0x5e, GET_APERTURE = 0x63, GEM_MMAP_OFFSET = 0x64,
    CONTEXT_CREATE = 0x6d, GEM_USERPTR = 0x73, CONTEXT_GETPARAM = 0x74, QUERY = 0x79, GEM_CREATE_EXT = 0x7c,
    SYNCOBJ_CREATE = 0xbf,
};

static int parameter(int name)
{
    enum { CHIPSET_ID = 4, CMD_PARSER = 28, REVISION = 32, MMAP_GTT = 40, TIMESTAMP_HZ = 51, PERF_REVISION = 54 };
    switch (name) {
    case CHIPSET_ID: return pci_id();
    case CMD_PARSER: return 10;
    case MMAP_GTT: return 4;
    case TIMESTAMP_HZ: return 12000000;
    case REVISION:
    case PERF_REVISION: return 0;
    default: return 1; /* The rest ask whether the kernel has some feature. */
    }
}

struct Query { uint64_t name; int32_t length; uint32_t flags; void *answer; };

/* The first call asks for the length, and the second for the answer. */
static void reply(struct Query *query, const void *answer, int32_t length)
{
    if (query->length >= length)
        memcpy(query->answer, answer, length);
    query->length = length;
}

static void answer(struct Query *query)
{
    enum { TOPOLOGY = 1, ENGINES = 2, MEMORY_REGIONS = 4, GEOMETRY_SUBSLICES = 6 };
    if (query->name == TOPOLOGY || query->name == GEOMETRY_SUBSLICES) {
        struct {
            uint16_t flags, slices, subslices, units, subslice_offset, subslice_stride, unit_offset, unit_stride;
            uint8_t slice_mask, subslice_mask, unit_masks[2];
        } topology = {0, 1, 2, 8, 1, 1, 2, 1, 0x1, 0x3, {0xff, 0xff}};
        reply(query, &topology, sizeof topology);
    } else if (query->name == ENGINES) {
        /* An engine that is all zeros is the first render engine. */
        struct { uint32_t count, reserved[3]; uint8_t engine[56]; } engines = {.count = 1};
        reply(query, &engines, sizeof engines);
    } else if (query->name == MEMORY_REGIONS) {
        struct Region { uint16_t class, instance; uint32_t reserved; uint64_t size, free, more[8]; };
        struct { uint32_t count, reserved[3]; struct Region system, own; } regions = {
            .count = 1 + has_own_memory(),
            .system = {.class = 0, .size = 4 * GIB, .free = 4 * GIB},
            .own = {.class = 1, .size = 4 * GIB, .free = 4 * GIB},
        };
        reply(query, &regions, sizeof regions);
    } else {
        query->length = -EINVAL;
    }
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'd')
        return syscall(SYS_ioctl, fd, request, data);

    static _Atomic uint32_t handles;
    uint32_t *words = data;
    uint64_t *longs = data;
    switch (_IOC_NR(request)) {
    case GET_CAP: longs[1] = 1; break;
    case GETPARAM: *(int *)longs[1] = parameter(words[0]); break;
    case CONTEXT_CREATE:
    case SYNCOBJ_CREATE: words[0] = ++handles; break;
    case GEM_CREATE:
    case GEM_CREATE_EXT: words[2] = ++handles; break;
    case GEM_USERPTR: words[5] = ++handles; break;
    case GEM_MMAP: longs[3] = (uintptr_t)mmap(NULL, longs[2], PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0); break;
    case GEM_MMAP_OFFSET: longs[1] = 0; break;
    case GET_APERTURE: longs[0] = longs[1] = 4 * GIB; break;
    case CONTEXT_GETPARAM: longs[2] = longs[1] == 3 /* the size of the address space */ ? 1ull << 48 : 0; break;
    case QUERY:
        for (uint32_t i = 0; i < words[0]; i++)
            answer((struct Query *)longs[1] + i);
        break;
    }
    return 0;
}
