/*
 * A stand-alone reproducer, written by chromacheck. Start reading at run(), near the end.
 *
 * Usage: repro [DEVICE]    from the folder that holds this file. DEVICE is part of a device's name.
 *
#ifdef USES_PIXELS
 * Exit status:  0  every pixel is one that the specification permits
 *               1  a pixel is not, or the driver failed a call
#else
 * It builds pipelines and submits nothing, so it runs under a drm-shim with no GPU: see under-shim.sh.
 *
 * Exit status:  0  the pipeline builds, and nothing shows that it lacks the conversion
 *               1  it lacks the conversion, or the driver failed a call
#endif
 *               2  the program could not run
 *              77  the device lacks something that this needs
 */

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <vulkan/vulkan.h>

enum { PASSED = 0, FAILED = 1, BROKEN = 2, WRONG_PIXELS = 3, INVALID_MODULE = 4, SKIPPED = 77 };
#ifdef USES_STATISTICS
enum { NOT_CONVERTED = 5 };
#endif

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define PROC(command) ((PFN_##command)vkGetDeviceProcAddr(device, #command))

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkPhysicalDeviceProperties properties;
static VkDevice device;
static VkQueue queue;
#ifdef USES_OTHER_QUEUES
static uint32_t graphics_family;
#endif
static VkCommandBuffer commands;
