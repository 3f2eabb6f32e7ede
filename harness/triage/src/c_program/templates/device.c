static void check(VkResult result, const char *call)
{
    bool no_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (result < 0)
        stop(device && !no_memory ? FAILED : BROKEN, "%s returned VkResult %d", call, (int)result);
}

#define CHECK(call) check((call), #call)

/* ---- The device ---- */

static const char *extensions[64];
static uint32_t extension_count;
static VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};

static bool contains(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t same = 0;
        while (part[same] && tolower((unsigned char)text[same]) == tolower((unsigned char)part[same]))
            same++;
        if (!part[same])
            return true;
    }
    return false;
}

/* The first device that has `name` in its name. With an empty name: the first GPU, or else the first device. */
static void choose_device(const char *name)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    /* The loader hides a driver such as MoltenVK unless it is asked in this way, which an old loader does not know. */
    VkInstanceCreateInfo portable = info;
    portable.flags = 1; /* VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR */
    portable.enabledExtensionCount = 1;
    portable.ppEnabledExtensionNames = (const char *[]){"VK_KHR_portability_enumeration"};
    VkResult created = vkCreateInstance(&portable, NULL, &instance);
    if (created == VK_ERROR_EXTENSION_NOT_PRESENT)
        created = vkCreateInstance(&info, NULL, &instance);
    if (created != VK_SUCCESS)
        stop(BROKEN, "vkCreateInstance returned VkResult %d; is a Vulkan driver installed?", (int)created);

    VkPhysicalDevice all[64];
    uint32_t count = COUNT(all);
    CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t i = 0; i < count && !physical_device; i++) {
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (*name ? contains(properties.deviceName, name) : properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            physical_device = all[i];
    }
    if (!physical_device && !*name && count > 0)
        physical_device = all[0];
    if (!physical_device) {
        for (uint32_t i = 0; i < count; i++) {
            vkGetPhysicalDeviceProperties(all[i], &properties);
            printf("found: %s\n", properties.deviceName);
        }
        stop(BROKEN, "no Vulkan device has \"%s\" in its name", name);
    }
    vkGetPhysicalDeviceProperties(physical_device, &properties);
    printf("device: %s\n", properties.deviceName);
}

static bool has_version(uint32_t version)
{
    return properties.apiVersion >= version;
}

/* Enables the extension, if the device has it. */
static bool enable_extension(const char *name)
{
    for (uint32_t i = 0; i < extension_count; i++)
        if (strcmp(extensions[i], name) == 0)
            return true;
    uint32_t count = 0;
    CHECK(vkEnumerateDeviceExtensionProperties(physical_device, NULL, &count, NULL));
    VkExtensionProperties *offered = allocate(count, sizeof *offered);
    CHECK(vkEnumerateDeviceExtensionProperties(physical_device, NULL, &count, offered));
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= strcmp(offered[i].extensionName, name) == 0;
    free(offered);
    if (found)
        extensions[extension_count++] = name;
    return found;
}

static bool enable_feature(void *structure, size_t size, VkBool32 *member)
{
    VkBaseOutStructure *wanted = structure, *offered = allocate(1, size);
    offered->sType = wanted->sType;
    VkPhysicalDeviceFeatures2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = offered};
    vkGetPhysicalDeviceFeatures2(physical_device, structure == &features ? (void *)offered : &query);
    memcpy(member, (char *)offered + ((char *)member - (char *)structure), sizeof *member);
    free(offered);

    VkBaseOutStructure *link = (void *)&features;
    while (link && link != wanted)
        link = link->pNext;
    if (!link) {
        wanted->pNext = features.pNext;
        features.pNext = wanted;
    }
    return *member;
}

/* Enables one member of a feature structure, if the device has it. */
#define ENABLE_FEATURE(structure, member) enable_feature(&(structure), sizeof(structure), &(structure).member)

static void *query_properties(void *structure)
{
    VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = structure};
    vkGetPhysicalDeviceProperties2(physical_device, &query);
    return structure;
}

/* One of the device's property structures, filled in. */
#define PROPERTIES(type, structure_type) (*(type *)query_properties(&(type){.sType = structure_type}))

static VkFormatFeatureFlags format_features(VkFormat format, VkImageTiling tiling)
{
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(physical_device, format, &offered);
    return tiling == VK_IMAGE_TILING_LINEAR ? offered.linearTilingFeatures : offered.optimalTilingFeatures;
}

#define REQUIRE_FORMAT(format, tiling, feature) \
    require(format_features(format, tiling) & (feature), #feature " for " #format " with " #tiling)

/* Gives the family of the queue that it draws with. */
static uint32_t create_device(void)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT(families), family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    while (family < count && (families[family].queueFlags & wanted) != wanted)
        family++;
    require(family < count, "a queue for graphics and compute");
    enable_extension("VK_KHR_portability_subset"); /* a device that has it demands it */

    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1.0f},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
#ifdef USES_DECODE
    VkDeviceQueueCreateInfo queues[COUNT(families)] = {queue_info};
    info.pQueueCreateInfos = queues;
    for (uint32_t i = 0; i < count; i++) {
        queue_info.queueFamilyIndex = i;
        if (i != family && families[i].queueFlags & VK_QUEUE_VIDEO_DECODE_BIT_KHR)
            queues[info.queueCreateInfoCount++] = queue_info;
    }
#endif
#ifdef USES_OTHER_QUEUES
    graphics_family = family;
#endif
    CHECK(vkCreateDevice(physical_device, &info, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
    return family;
}
