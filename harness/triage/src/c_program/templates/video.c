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
    VkImageUsageFlags usage;
    uint32_t layers, plane_count;
    struct Plane planes[3];
};

/* One plane of one layer. After the last one, `texels` is NULL. */
struct Piece {
    uint32_t layer, index;
    VkImageSubresourceLayers subresource;
    VkExtent3D extent;
    size_t size;
    const uint8_t *texels;
};

static struct Piece piece_at(const struct Video *video, uint32_t layer, uint32_t index, const uint8_t *texels)
{
    struct Plane plane = video->planes[index];
    size_t size = (size_t)plane.row_bytes * plane.height;
    return (struct Piece){layer, index, {plane.aspect, 0, layer, 1}, {plane.width, plane.height, 1}, size, texels};
}

static struct Piece first_piece(const struct Video *video)
{
    size_t layer_bytes = 0;
    for (uint32_t i = 0; i < video->plane_count; i++)
        layer_bytes += (size_t)video->planes[i].row_bytes * video->planes[i].height;
    return piece_at(video, 0, 0, KEEP_BYTES(load_file(video->file, layer_bytes * video->layers)));
}

static struct Piece next_piece(const struct Video *video, struct Piece piece)
{
    uint32_t index = (piece.index + 1) % video->plane_count, layer = piece.layer + (index == 0);
    return piece_at(video, layer, index, layer < video->layers ? piece.texels + piece.size : NULL);
}

static VkImageCreateInfo describe_video(const struct Video *video)
{
    return (VkImageCreateInfo){
        .flags = video->flags,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = video->format,
        .extent = {video->planes[0].width, video->planes[0].height, 1},
        .arrayLayers = video->layers,
        .tiling = video->tiling,
        .usage = video->usage,
    };
}

/* Memory is bound to each plane of a disjoint image, and else to the whole. */
static uint32_t part_count(const struct Video *video)
{
    return video->flags & VK_IMAGE_CREATE_DISJOINT_BIT ? video->plane_count : 1;
}

static VkMemoryRequirements part_needs(const struct Image *image, const struct Video *video, uint32_t part)
{
    VkImagePlaneMemoryRequirementsInfo plane = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO,
        .planeAspect = video->planes[part].aspect,
    };
    VkImageMemoryRequirementsInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
        .pNext = part_count(video) > 1 ? &plane : NULL,
        .image = image->handle,
    };
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetImageMemoryRequirements2(device, &query, &needs);
    return needs.memoryRequirements;
}

static void bind_parts(const struct Image *image, const struct Video *video)
{
    VkBindImagePlaneMemoryInfo planes[3];
    VkBindImageMemoryInfo binds[3];
    for (uint32_t i = 0; i < part_count(video); i++) {
        planes[i] = (VkBindImagePlaneMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL, video->planes[i].aspect};
        binds[i] = (VkBindImageMemoryInfo){
            .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO,
            .pNext = part_count(video) > 1 ? &planes[i] : NULL,
            .image = image->handle,
            .memory = image->memory[i].handle,
            .memoryOffset = image->offsets[i],
        };
    }
    CHECK(vkBindImageMemory2(device, part_count(video), binds));
}

static struct Image create_video(const struct Video *video, VkImageCreateInfo info)
{
    struct Image image = create_unbound_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
    VkMemoryPropertyFlags place = video->tiling == VK_IMAGE_TILING_LINEAR ? ON_HOST : ON_DEVICE;
#ifdef USES_PARTS
    for (uint32_t i = 0; i < part_count(video); i++)
        image.memory[i] = allocate_memory(part_needs(&image, video, i), place);
    bind_parts(&image, video);
#else
    bind_image(&image, place);
#endif
    return image;
}

static void upload_planes(struct Image *image, const struct Video *video)
{
    transition(image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (struct Piece piece = first_piece(video); piece.texels; piece = next_piece(video, piece)) {
        struct Buffer staging = fill_buffer(piece.texels, piece.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        VkBufferImageCopy copy = {.imageSubresource = piece.subresource, .imageExtent = piece.extent};
        vkCmdCopyBufferToImage(commands, staging.handle, image->handle, image->layout, 1, &copy);
    }
}

/* Writes to a linear image's memory, at the offset and with the row pitch that the driver reports. */
static void write_planes(const struct Image *image, const struct Video *video)
{
    for (struct Piece piece = first_piece(video); piece.texels; piece = next_piece(video, piece)) {
        VkImageSubresource which = {piece.subresource.aspectMask, 0, piece.layer};
        VkSubresourceLayout placed;
        vkGetImageSubresourceLayout(device, image->handle, &which, &placed);
        uint8_t *bytes = image->memory[video->flags & VK_IMAGE_CREATE_DISJOINT_BIT ? piece.index : 0].bytes;
        size_t row_bytes = piece.size / piece.extent.height;
        for (size_t y = 0; y < piece.extent.height; y++)
            memcpy(bytes + placed.offset + y * placed.rowPitch, piece.texels + y * row_bytes, row_bytes);
    }
}

static struct Image load_video(struct Video video)
{
    struct Image image = create_video(&video, describe_video(&video));
    upload_planes(&image, &video);
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

static struct Image load_linear_video(struct Video video)
{
    VkImageCreateInfo info = describe_video(&video);
    info.initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED;
    struct Image image = create_video(&video, info);
    write_planes(&image, &video);
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

/* Along an axis that is not subsampled the location means nothing, but it must be one that the format supports. */
static VkChromaLocation any_location(VkFormat format, VkImageTiling tiling, VkChromaLocation preferred)
{
    bool cosited = format_features(format, tiling) & VK_FORMAT_FEATURE_COSITED_CHROMA_SAMPLES_BIT;
    bool midpoint = format_features(format, tiling) & VK_FORMAT_FEATURE_MIDPOINT_CHROMA_SAMPLES_BIT;
    require(cosited || midpoint, "a YCbCr conversion for this format");
    return cosited && midpoint ? preferred : cosited ? VK_CHROMA_LOCATION_COSITED_EVEN : VK_CHROMA_LOCATION_MIDPOINT;
}

static VkSamplerYcbcrConversion create_conversion(VkSamplerYcbcrConversionCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO;
    VkSamplerYcbcrConversion conversion;
    CHECK(vkCreateSamplerYcbcrConversion(device, &info, NULL, &conversion));
    KEEP(SAMPLER_YCBCR_CONVERSION, conversion);
    return conversion;
}
