#ifdef USES_VIDEO
/* ---- The YCbCr image ---- */

struct Plane {
    VkImageAspectFlagBits aspect;
    uint32_t width, height, row_bytes;
};

struct Video {
    const char *file; /* for each layer, its planes one after another, tightly packed */
    VkFormat format;
    VkImageTiling tiling;
    VkImageCreateFlags flags;
    uint32_t layers, plane_count;
    struct Plane planes[3];
};
#ifdef USES_DISJOINT

static void bind_planes(struct Image *image, const struct Video *video, VkMemoryPropertyFlags place)
{
    VkBindImagePlaneMemoryInfo planes[3];
    VkBindImageMemoryInfo binds[3];
    for (uint32_t i = 0; i < video->plane_count; i++) {
        VkImageAspectFlagBits aspect = video->planes[i].aspect;
        VkImagePlaneMemoryRequirementsInfo plane = {VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL, aspect};
        VkImageMemoryRequirementsInfo2 query = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, &plane, image->handle};
        VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
        vkGetImageMemoryRequirements2(device, &query, &needs);
        image->memory[i] = allocate_memory(needs.memoryRequirements, place);
        planes[i] = (VkBindImagePlaneMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL, aspect};
        binds[i] = (VkBindImageMemoryInfo){
            .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO,
            .pNext = &planes[i],
            .image = image->handle,
            .memory = image->memory[i].handle,
        };
    }
    CHECK(vkBindImageMemory2(device, video->plane_count, binds));
}
#endif
#ifdef USES_OPTIMAL_VIDEO

static void copy_plane(struct Image *image, struct Plane plane, uint32_t layer, const uint8_t *texels)
{
    size_t size = (size_t)plane.row_bytes * plane.height;
    struct Buffer staging = fill_buffer(texels, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    VkBufferImageCopy copy = {
        .imageSubresource = {plane.aspect, 0, layer, 1},
        .imageExtent = {plane.width, plane.height, 1},
    };
    if (image->layout != VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)
        transition(image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle, image->handle, image->layout, 1, &copy);
}
#endif
#ifdef USES_LINEAR_VIDEO

/* Writes through mapped memory, at the offset and with the row pitch that the driver reports. */
static void write_plane(VkImage image, struct Memory memory, struct Plane plane, uint32_t layer, const uint8_t *texels)
{
    VkSubresourceLayout placed;
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){plane.aspect, 0, layer}, &placed);
    for (size_t y = 0; y < plane.height; y++)
        memcpy(memory.bytes + placed.offset + y * placed.rowPitch, texels + y * plane.row_bytes, plane.row_bytes);
}
#endif

static struct Image load_video(struct Video video)
{
    bool linear = video.tiling == VK_IMAGE_TILING_LINEAR;
    VkImageCreateInfo info = {
        .flags = video.flags,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = video.format,
        .extent = {video.planes[0].width, video.planes[0].height, 1},
        .arrayLayers = video.layers,
        .tiling = video.tiling,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | (linear ? 0 : VK_IMAGE_USAGE_TRANSFER_DST_BIT),
        .initialLayout = linear ? VK_IMAGE_LAYOUT_PREINITIALIZED : VK_IMAGE_LAYOUT_UNDEFINED,
    };
    struct Image image = create_unbound_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
#ifdef USES_DISJOINT
    if (video.flags & VK_IMAGE_CREATE_DISJOINT_BIT)
        bind_planes(&image, &video, linear ? ON_HOST : ON_DEVICE);
    else
        bind_image(&image, linear ? ON_HOST : ON_DEVICE);
#else
    bind_image(&image, linear ? ON_HOST : ON_DEVICE);
#endif

    size_t layer_bytes = 0;
    for (uint32_t i = 0; i < video.plane_count; i++)
        layer_bytes += (size_t)video.planes[i].row_bytes * video.planes[i].height;
    uint8_t *contents = load_file(video.file, layer_bytes * video.layers), *texels = contents;
    for (uint32_t layer = 0; layer < video.layers; layer++) {
        for (uint32_t i = 0; i < video.plane_count; i++) {
#ifdef USES_OPTIMAL_VIDEO
            if (!linear)
                copy_plane(&image, video.planes[i], layer, texels);
#endif
#ifdef USES_LINEAR_VIDEO
            struct Memory memory = image.memory[video.flags & VK_IMAGE_CREATE_DISJOINT_BIT ? i : 0];
            if (linear)
                write_plane(image.handle, memory, video.planes[i], layer, texels);
#endif
            texels += (size_t)video.planes[i].row_bytes * video.planes[i].height;
        }
    }
    free(contents);
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}
#endif
#ifdef USES_FREE_SITING

/* Along an axis that is not subsampled the location means nothing, but it must be one that the format supports. */
static VkChromaLocation any_location(VkFormat format, VkImageTiling tiling, VkChromaLocation preferred)
{
    bool cosited = format_features(format, tiling) & VK_FORMAT_FEATURE_COSITED_CHROMA_SAMPLES_BIT;
    bool midpoint = format_features(format, tiling) & VK_FORMAT_FEATURE_MIDPOINT_CHROMA_SAMPLES_BIT;
    require(cosited || midpoint, "a YCbCr conversion for this format");
    return cosited && midpoint ? preferred : cosited ? VK_CHROMA_LOCATION_COSITED_EVEN : VK_CHROMA_LOCATION_MIDPOINT;
}
#endif
#ifdef USES_CONVERSIONS

static VkSamplerYcbcrConversion create_conversion(VkSamplerYcbcrConversionCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO;
    VkSamplerYcbcrConversion conversion;
    CHECK(vkCreateSamplerYcbcrConversion(device, &info, NULL, &conversion));
    KEEP(SAMPLER_YCBCR_CONVERSION, conversion);
    return conversion;
}
#endif
