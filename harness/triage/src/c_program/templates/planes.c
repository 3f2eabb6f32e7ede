/* Crops the frame from a larger image of whole macroblocks, where it begins at (6, 2), a quarter of each plane at a time. */
static struct Image crop_video_from_image(struct Video video)
{
    VkImageCreateInfo larger_info = describe_video(&video);
    VkExtent3D own = larger_info.extent, all = {(own.width + 6 + 15) / 16 * 16, (own.height + 2 + 15) / 16 * 16, 1};
    larger_info.extent = all;
    larger_info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    struct Image larger = create_video(&video, larger_info), image = create_video(&video, describe_video(&video));
    VkImageCopy *regions = KEEP_BYTES(allocate(4 * video.layers * video.plane_count, sizeof *regions));
    uint32_t count = 0;
    transition(&larger, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (struct Piece piece = first_piece(&video); piece.texels; piece = next_piece(&video, piece)) {
        uint32_t width = piece.extent.width, height = piece.extent.height, across = own.width / width, down = own.height / height;
        uint32_t left = 6 / across, top = 2 / down;
        VkBufferImageCopy upload = {.imageSubresource = piece.subresource, .imageExtent = {all.width / across, all.height / down, 1}};
        size_t row_bytes = piece.size / height, texel_bytes = row_bytes / width, pitch = upload.imageExtent.width * texel_bytes;
        struct Buffer staging = create_buffer(pitch * upload.imageExtent.height, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, ON_HOST);
        memset(staging.bytes, 0xc0, staging.size);
        for (size_t y = 0; y < height; y++)
            memcpy(staging.bytes + (top + y) * pitch + left * texel_bytes, piece.texels + y * row_bytes, row_bytes);
        vkCmdCopyBufferToImage(commands, staging.handle, larger.handle, larger.layout, 1, &upload);

        uint32_t xs[] = {0, width / 4 * 2, width}, ys[] = {0, height / 4 * 2, height};
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            uint32_t x = xs[quarter % 2], y = ys[quarter / 2];
            VkExtent3D extent = {xs[quarter % 2 + 1] - x, ys[quarter / 2 + 1] - y, 1};
            VkOffset3D from = {(int32_t)(left + x), (int32_t)(top + y), 0}, to = {(int32_t)x, (int32_t)y, 0};
            if (extent.width && extent.height)
                regions[count++] = (VkImageCopy){piece.subresource, from, piece.subresource, to, extent};
        }
    }
    transition(&larger, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    transition(&image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyImage(commands, larger.handle, larger.layout, image.handle, image.layout, count, regions);
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

/* Copies each plane from an ordinary image of integers, whose texels are as large as the plane's blocks. */
static struct Image copy_video_from_integers(struct Video video, uint32_t block_width)
{
    struct Image image = create_video(&video, describe_video(&video));
    transition(&image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (struct Piece piece = first_piece(&video); piece.texels; piece = next_piece(&video, piece)) {
        VkExtent3D blocks = {piece.extent.width / block_width, piece.extent.height, 1};
        size_t bytes = piece.size / blocks.width / blocks.height;
        VkImageCreateInfo info = {
            .imageType = VK_IMAGE_TYPE_2D,
            .format = bytes == 1   ? VK_FORMAT_R8_UINT
                      : bytes == 2 ? VK_FORMAT_R16_UINT
                      : bytes == 4 ? VK_FORMAT_R32_UINT
                                   : VK_FORMAT_R32G32_UINT,
            .extent = blocks,
            .arrayLayers = 1,
            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        };
        struct Image source = create_unbound_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
        bind_image(&source, ON_DEVICE);
        struct Buffer staging = fill_buffer(piece.texels, piece.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        VkBufferImageCopy upload = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = blocks};
        transition(&source, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdCopyBufferToImage(commands, staging.handle, source.handle, source.layout, 1, &upload);
        transition(&source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        VkImageCopy copy = {.srcSubresource = upload.imageSubresource, .dstSubresource = piece.subresource, .extent = blocks};
        vkCmdCopyImage(commands, source.handle, source.layout, image.handle, image.layout, 1, &copy);
    }
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

/* An image's own barrier does not cover what is written through another. */
static void finish_transfers(void)
{
    VkAccessFlags both = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, both};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &all, 0, NULL, 0, NULL);
}

/* Writes each plane through a single-plane image that is bound to the same memory. All else about the two is the same. */
static struct Image write_video_through_aliases(struct Video video, const VkFormat *formats)
{
    struct Image image = create_unbound_image(describe_video(&video), VK_IMAGE_ASPECT_COLOR_BIT), aliases[3];
    for (uint32_t i = 0; i < video.plane_count; i++) {
        VkImageCreateInfo info = describe_video(&video);
        info.format = formats[i];
        info.extent = (VkExtent3D){video.planes[i].width, video.planes[i].height, 1};
        aliases[i] = create_unbound_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
        struct Video single = {.plane_count = 1};
        VkMemoryRequirements needs = part_needs(&image, &video, i), own = part_needs(&aliases[i], &single, 0);
        needs.size = needs.size > own.size ? needs.size : own.size;
        needs.memoryTypeBits &= own.memoryTypeBits;
        image.memory[i] = allocate_memory(needs, video.tiling == VK_IMAGE_TILING_LINEAR ? ON_HOST : ON_DEVICE);
        VkBindImagePlaneMemoryInfo plane = {VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL, VK_IMAGE_ASPECT_PLANE_0_BIT};
        VkBindImageMemoryInfo bind = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &plane, aliases[i].handle, image.memory[i].handle, 0};
        CHECK(vkBindImageMemory2(device, 1, &bind));
        /* Leaving the first layout may discard what memory holds, so every image does that before any is written. */
        transition(&aliases[i], VK_IMAGE_LAYOUT_GENERAL);
    }
    bind_parts(&image, &video);
    finish_transfers();
    transition(&image, VK_IMAGE_LAYOUT_GENERAL);
    finish_transfers();
    for (struct Piece piece = first_piece(&video); piece.texels; piece = next_piece(&video, piece)) {
        struct Buffer staging = fill_buffer(piece.texels, piece.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, piece.layer, 1}, .imageExtent = piece.extent};
        vkCmdCopyBufferToImage(commands, staging.handle, aliases[piece.index].handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
    finish_transfers();
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}

/* Binds the planes in one allocation, the last one first and each after a gap, and then uploads the frame. */
static struct Image load_video_at_offsets(struct Video video)
{
    bool linear = video.tiling == VK_IMAGE_TILING_LINEAR;
    VkImageCreateInfo info = describe_video(&video);
    info.initialLayout = linear ? VK_IMAGE_LAYOUT_PREINITIALIZED : VK_IMAGE_LAYOUT_UNDEFINED;
    struct Image image = create_unbound_image(info, VK_IMAGE_ASPECT_COLOR_BIT);
    VkMemoryRequirements all = {.memoryTypeBits = ~0u};
    for (uint32_t i = video.plane_count; i-- > 0;) {
        VkMemoryRequirements needs = part_needs(&image, &video, i);
        image.offsets[i] = (all.size / needs.alignment + 1) * needs.alignment;
        all.size = image.offsets[i] + needs.size;
        all.memoryTypeBits &= needs.memoryTypeBits;
    }
    struct Memory memory = allocate_memory(all, linear ? ON_HOST : ON_DEVICE);
    for (uint32_t i = 0; i < video.plane_count; i++)
        image.memory[i] = (struct Memory){memory.handle, linear ? memory.bytes + image.offsets[i] : NULL};
    bind_parts(&image, &video);
    if (linear)
        write_planes(&image, &video);
    else
        upload_planes(&image, &video);
    transition(&image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return image;
}
