/* ---- Images, views and samplers ---- */

struct Image {
    VkImage handle;
    VkImageAspectFlags aspect;
    VkImageLayout layout;
    uint32_t descriptor_count; /* combinedImageSamplerDescriptorCount */
    struct Memory memory[3];   /* one for each plane if it is disjoint */
#ifdef USES_PARTS
    VkDeviceSize offsets[3];
#endif
};

/* An image of one level and one sample, with no memory yet. */
static struct Image create_unbound_image(VkImageCreateInfo info, VkImageAspectFlags aspect)
{
    VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .format = info.format,
        .type = info.imageType,
        .tiling = info.tiling,
        .usage = info.usage,
        .flags = info.flags,
    };
    VkSamplerYcbcrConversionImageFormatProperties ycbcr = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES,
    };
    VkImageFormatProperties2 offered = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, .pNext = &ycbcr};
#ifdef USES_DECODE
    const VkVideoProfileListInfoKHR *profiles = info.pNext;
    if (profiles && profiles->sType == VK_STRUCTURE_TYPE_VIDEO_PROFILE_LIST_INFO_KHR)
        query.pNext = profiles;
#endif
#ifdef USES_EXTERNAL_IMAGES
    const VkExternalMemoryImageCreateInfo *external = info.pNext;
    VkPhysicalDeviceExternalImageFormatInfo handle = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO};
    if (external && external->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) {
        handle.handleType = external->handleTypes;
        query.pNext = &handle;
    }
#endif
    VkResult supported = vkGetPhysicalDeviceImageFormatProperties2(physical_device, &query, &offered);
    require(supported == VK_SUCCESS, "images of this format, tiling, usage and flags");
    VkExtent3D most = offered.imageFormatProperties.maxExtent;
    require(info.extent.width <= most.width && info.extent.height <= most.height, "images of this size");
    require(info.arrayLayers <= offered.imageFormatProperties.maxArrayLayers, "image arrays of this format");

    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.mipLevels = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    struct Image image = {.aspect = aspect, .layout = info.initialLayout};
    image.descriptor_count = ycbcr.combinedImageSamplerDescriptorCount;
    CHECK(vkCreateImage(device, &info, NULL, &image.handle));
    KEEP(IMAGE, image.handle);
    return image;
}

static void bind_image(struct Image *image, VkMemoryPropertyFlags place)
{
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image->handle, &needs);
    image->memory[0] = allocate_memory(needs, place);
    CHECK(vkBindImageMemory(device, image->handle, image->memory[0].handle, 0));
}

static void transition(struct Image *image, VkImageLayout layout)
{
    VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = image->layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = {image->aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, stages, stages, 0, 0, NULL, 0, NULL, 1, &change);
    image->layout = layout;
}

static VkImageView create_view(VkImage image, VkImageViewType type, VkFormat format, VkImageAspectFlags aspect,
                               VkSamplerYcbcrConversion conversion)
{
    bool one_layer = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_2D;
    VkSamplerYcbcrConversionInfo converting = {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, NULL, conversion};
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = conversion ? &converting : NULL,
        .image = image,
        .viewType = type,
        .format = format,
        .subresourceRange = {aspect, 0, 1, 0, one_layer ? 1 : VK_REMAINING_ARRAY_LAYERS},
    };
    VkImageView view;
    CHECK(vkCreateImageView(device, &info, NULL, &view));
    KEEP(IMAGE_VIEW, view);
    return view;
}

/* With VK_COMPARE_OP_NEVER the sampler does not compare. */
static VkSampler create_sampler(VkFilter filter, VkSamplerAddressMode address_mode, float anisotropy,
                                VkCompareOp compare, VkSamplerYcbcrConversion conversion)
{
    VkSamplerYcbcrConversionInfo converting = {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, NULL, conversion};
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .pNext = conversion ? &converting : NULL,
        .magFilter = filter,
        .minFilter = filter,
        .addressModeU = address_mode,
        .addressModeV = address_mode,
        .addressModeW = address_mode,
        .anisotropyEnable = anisotropy > 0,
        .maxAnisotropy = anisotropy,
        .compareEnable = compare != VK_COMPARE_OP_NEVER,
        .compareOp = compare,
    };
    VkSampler sampler;
    CHECK(vkCreateSampler(device, &info, NULL, &sampler));
    KEEP(SAMPLER, sampler);
    return sampler;
}

/* An ordinary image. The file holds its layers one after another, tightly packed. */
static struct Image load_texture(const char *file, size_t size, VkImageAspectFlags aspect, VkImageLayout layout,
                                 VkImageCreateInfo info)
{
    struct Image image = create_unbound_image(info, aspect);
    bind_image(&image, ON_DEVICE);
    struct Buffer staging = load_buffer(file, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    VkBufferImageCopy copy = {.imageSubresource = {aspect, 0, 0, info.arrayLayers}, .imageExtent = info.extent};
    transition(&image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle, image.handle, image.layout, 1, &copy);
    transition(&image, layout);
    return image;
}
