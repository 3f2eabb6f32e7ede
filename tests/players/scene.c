/* scene FRAME.nv12 WIDTH HEIGHT [WORD...]: plays one frame many times with no window, and reads each picture back.
 * It draws with scene.vert.spv and scene.frag.spv from the current folder, and then with later.frag.spv if that is there.
 *
 *   planes       views of each plane, in place of a conversion     srgb-luma    the first of those is R8_SRGB
 *   bt601, raw   another model for the sampler or the matrix       srgb         the last target is _SRGB
 *   pitch        rows are padded, and the copy is not told         no-feature   samplerYcbcrConversion stays off
 *   fade         the first and the last frame have no opacity      lead-in      all but the last third is black
 *   cube         three faces of a cube, in place of a rectangle    pipelines    eight pipelines draw the same
 *   exported     other processes get the frame and the picture     sealed       that picture may not even be sampled
 *   resolved     it draws to a transient multisampled image        print        the last picture goes to standard output
 *   wait         it says so at the end, and reads a line           fetched      the planes have no sampler
 *   padded       the video's image has 16 more rows, which are not shown */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})
#define MUST(call) ((call) >= 0 ? (void)0 : (fprintf(stderr, "failed: %s\n", #call), exit(3)))
#define LAYOUT(name) VK_IMAGE_LAYOUT_##name##_OPTIMAL

enum { FRAMES = 24, PIPELINES = 8, SHARED = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT };
static const VkFormat NV12 = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;

typedef struct { float position[4], uv[2], light; } Vertex;
typedef struct { float red_of_cr, green_of_cb, green_of_cr, blue_of_cb, opacity; } Pushed;
typedef struct { VkImage image; VkImageView view; VkFormat format; } Target;
typedef struct { VkPipelineLayout layout; VkDescriptorSet set; VkPipeline pipelines[PIPELINES]; int count; Target target; } Pass;

static char **words;
static VkPhysicalDevice gpu;
static VkDevice device;
static VkCommandBuffer commands;
static uint32_t width, height;
static Target multisampled;

static int has(const char *word)
{
    char **at = words;
    while (*at && strcmp(*at, word))
        at++;
    return *at != NULL;
}

static uint32_t coded_height(void)
{
    return height + 16 * has("padded");
}

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        return NULL;
    void *bytes = malloc(*size = ftell(file));
    rewind(file);
    return fread(bytes, 1, *size, file) == *size ? bytes : NULL;
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags, const void *next)
{
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(gpu, &all);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (all.memoryTypes[type].propertyFlags & flags) != flags)
        type++;
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = next,
                                       .allocationSize = needs.size, .memoryTypeIndex = type), NULL, &memory));
    return memory;
}

static void *mapped_buffer(size_t size, VkBufferUsageFlags usage, VkBuffer *buffer)
{
    MUST(vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), NULL, buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, *buffer, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, NULL);
    void *bytes;
    MUST(vkBindBufferMemory(device, *buffer, memory, 0));
    MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    return bytes;
}

static VkImage new_image(VkFormat format, VkImageUsageFlags usage, VkImageCreateFlags flags)
{
    const void *external = INFO(VkExternalMemoryImageCreateInfo, EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = SHARED);
    const void *export = INFO(VkExportMemoryAllocateInfo, EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = SHARED);
    uint32_t rows = format == NV12 ? coded_height() : height;
    VkImage image;
    MUST(vkCreateImage(device, INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .pNext = has("exported") ? external : NULL,
                                    .flags = flags, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                                    .extent = {width, rows, 1}, .mipLevels = 1, .arrayLayers = 1, .usage = usage,
                                    .samples = usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT ? 4 : 1), NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    MUST(vkBindImageMemory(device, image, allocate(needs, 0, has("exported") ? export : NULL), 0));
    return image;
}

static VkImageView new_view(VkImage image, VkFormat format, VkImageAspectFlags aspect, const void *next)
{
    VkImageView view;
    MUST(vkCreateImageView(device, INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .pNext = next, .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                        .subresourceRange = {aspect, 0, 1, 0, 1}), NULL, &view));
    return view;
}

static Target new_target(VkFormat format, VkImageUsageFlags usage)
{
    VkImage image = new_image(format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | usage, 0);
    return (Target){image, new_view(image, format, VK_IMAGE_ASPECT_COLOR_BIT, NULL), format};
}

static VkSampler new_sampler(const void *next)
{
    VkSampler sampler;
    VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    MUST(vkCreateSampler(device, INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .pNext = next, .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR, .addressModeU = clamp, .addressModeV = clamp,
                                      .addressModeW = clamp), NULL, &sampler));
    return sampler;
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const char *path)
{
    size_t size = 0;
    uint32_t *code = read_file(path, &size);
    VkShaderModule module;
    MUST(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                           .pCode = code), NULL, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .module = module,
                 .pName = "main");
}

static VkPipeline new_pipeline(const Pass *pass, const char *fragment, int number)
{
    VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, "scene.vert.spv"),
                                                stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){0, 0, sizeof number}, sizeof number, &number};
    stages[1].pSpecializationInfo = &constants;
    VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, position)},
                                                      {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
                                                      {2, 0, VK_FORMAT_R32_SFLOAT, offsetof(Vertex, light)}};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &pass->target.format),
        .stageCount = 2, .pStages = stages, .layout = pass->layout,
        .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                  .vertexBindingDescriptionCount = 1,
                                  .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(Vertex)},
                                  .vertexAttributeDescriptionCount = 3, .pVertexAttributeDescriptions = attributes),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                               .pViewports = &(VkViewport){0, 0, width, height, 0, 1}, .scissorCount = 1,
                               .pScissors = &(VkRect2D){.extent = {width, height}}),
        .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                    .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                  .rasterizationSamples = multisampled.image ? 4 : 1),
        .pColorBlendState = INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                 .attachmentCount = 1,
                                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15})),
        NULL, &pipeline));
    return pipeline;
}

static Pass new_pass(const char *fragment, VkSampler sampler, const VkImageView *views, uint32_t count, Target target)
{
    Pass pass = {.count = has("pipelines") ? PIPELINES : 1, .target = target};
    VkDescriptorType kind = has("fetched") ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkDescriptorSetLayoutBinding bindings[] = {{0, kind, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler},
                                               {1, kind, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler}};
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    MUST(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = count, .pBindings = bindings), NULL, &layout));
    VkPushConstantRange pushed = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Pushed)};
    MUST(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                             .pSetLayouts = &layout, .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &pushed), NULL, &pass.layout));
    MUST(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                             .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){kind, 6}), NULL, &pool));
    MUST(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                               .descriptorSetCount = 1, .pSetLayouts = &layout), &pass.set));
    for (uint32_t at = 0; at < count; at++)
        vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = pass.set, .dstBinding = at,
                                               .descriptorCount = 1, .descriptorType = kind,
                                               .pImageInfo = &(VkDescriptorImageInfo){sampler, views[at], LAYOUT(SHADER_READ_ONLY)}),
                               0, NULL);
    for (int number = 0; number < pass.count; number++)
        pass.pipelines[number] = new_pipeline(&pass, fragment, number);
    return pass;
}

/* Family 0 is its own. */
static void barrier(VkImage image, VkImageLayout from, VkImageLayout to, uint32_t next_family)
{
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from, .newLayout = to, .dstQueueFamilyIndex = next_family, .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}));
}

static void draw(const Pass *pass, Pushed pushed, uint32_t first_vertex, uint32_t vertices)
{
    VkRenderingAttachmentInfo attachment = *INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
        .imageView = pass->target.view, .imageLayout = LAYOUT(COLOR_ATTACHMENT), .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .resolveImageLayout = LAYOUT(COLOR_ATTACHMENT), .clearValue.color.float32 = {0.1, 0.2, 0.3, 1});
    barrier(pass->target.image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT(COLOR_ATTACHMENT), 0);
    if (multisampled.image) {
        barrier(multisampled.image, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT(COLOR_ATTACHMENT), 0);
        attachment.imageView = multisampled.view;
        attachment.storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
        attachment.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        attachment.resolveImageView = pass->target.view;
    }
    vkCmdBeginRendering(commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea.extent = {width, height}, .layerCount = 1,
                                       .colorAttachmentCount = 1, .pColorAttachments = &attachment));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->layout, 0, 1, &pass->set, 0, NULL);
    vkCmdPushConstants(commands, pass->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof pushed, &pushed);
    for (int number = 0; number < pass->count; number++) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipelines[number]);
        vkCmdDraw(commands, vertices, 1, first_vertex, 0);
    }
    vkCmdEndRendering(commands);
}

/* Six vertices for the whole target, and then eighteen for the cube. A corner is x, y and w. */
static void fill_vertices(Vertex *vertices)
{
    static const float faces[4][4][3] = {
        {{-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}},
        {{-0.7, -0.5, 1.4}, {0.1, -0.2, 1}, {-0.7, 0.5, 1.4}, {0.1, 0.9, 1}},
        {{0.1, -0.2, 1}, {0.6, -0.55, 1.5}, {0.1, 0.9, 1}, {0.6, 0.4, 1.5}},
        {{-0.1, -0.8, 1.9}, {0.6, -0.55, 1.5}, {-0.7, -0.5, 1.4}, {0.1, -0.2, 1}},
    };
    for (int at = 0; at < 24; at++) {
        int face = at / 6, corner = "012213"[at % 6] - '0';
        const float *place = faces[face][corner], w = place[2];
        float v = corner / 2 * (float)height / coded_height();
        vertices[at] = (Vertex){{place[0] * w, place[1] * w, 0, w}, {corner % 2, v}, face ? 1.3 - w * 0.5 : 1};
    }
}

static VkQueue open_device(void)
{
    VkInstance instance;
    MUST(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
        .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3)), NULL, &instance));
    MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));
    MUST(vkCreateDevice(gpu, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
        .pNext = INFO(VkPhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                      .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = 1),
                      .samplerYcbcrConversion = !has("no-feature")),
        .enabledExtensionCount = has("exported"), .ppEnabledExtensionNames = (const char *[]){"VK_KHR_external_memory_fd"},
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                  .pQueuePriorities = &(float){1})), NULL, &device));
    VkCommandPool pool;
    MUST(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT), NULL, &pool));
    MUST(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                               .commandBufferCount = 1), &commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    return queue;
}

static Pass converting_pass(VkImage video, Target target)
{
    if (has("planes")) {
        VkFormat luma = has("srgb-luma") ? VK_FORMAT_R8_SRGB : VK_FORMAT_R8_UNORM;
        VkImageView views[] = {new_view(video, luma, VK_IMAGE_ASPECT_PLANE_0_BIT, NULL),
                               new_view(video, VK_FORMAT_R8G8_UNORM, VK_IMAGE_ASPECT_PLANE_1_BIT, NULL)};
        return new_pass("scene.frag.spv", new_sampler(NULL), views, 2, target);
    }
    VkSamplerYcbcrConversionInfo chained = {.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO};
    MUST(vkCreateSamplerYcbcrConversion(device, INFO(VkSamplerYcbcrConversionCreateInfo, SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
        .format = NV12, .ycbcrRange = VK_SAMPLER_YCBCR_RANGE_ITU_NARROW, .chromaFilter = VK_FILTER_LINEAR,
        .ycbcrModel = has("raw")     ? VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY
                      : has("bt601") ? VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601
                                     : VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709), NULL, &chained.conversion));
    VkImageView view = new_view(video, NV12, VK_IMAGE_ASPECT_COLOR_BIT, &chained);
    return new_pass("scene.frag.spv", new_sampler(&chained), &view, 1, target);
}

int main(int count, char **all)
{
    size_t size;
    unsigned char *frame = count > 3 ? read_file(all[1], &size) : NULL;
    if (!frame || size != (width = atoi(all[2])) * (height = atoi(all[3])) * 3 / 2)
        return 2;
    words = all + 4;
    VkQueue queue = open_device();
    uint32_t pitch = has("pitch") ? (width + 64) / 64 * 64 : width;
    VkBuffer upload, readback, vertices;
    unsigned char *rows = mapped_buffer(pitch * height * 3 / 2, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &upload);
    void *picture = mapped_buffer(width * height * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &readback);
    fill_vertices(mapped_buffer(24 * sizeof(Vertex), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &vertices));

    VkImage video = new_image(NV12, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                              has("planes") ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0);
    int has_later = read_file("later.frag.spv", &size) != NULL;
    Target last = new_target(has("srgb") ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                             has("sealed") ? 0 : has("exported") ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    if (has("resolved"))
        multisampled = new_target(last.format, VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
    Target first = has_later ? new_target(VK_FORMAT_R16G16B16A16_SFLOAT, VK_IMAGE_USAGE_SAMPLED_BIT) : last;
    Pass converting = converting_pass(video, first);
    Pass later = has_later ? new_pass("later.frag.spv", new_sampler(NULL), &first.view, 1, last) : converting;
    Pushed pushed = has("bt601") ? (Pushed){1.402, -0.344136, -0.714136, 1.772} : (Pushed){1.5748, -0.187324, -0.468124, 1.8556};

    for (int number = 0; number < FRAMES; number++) {
        for (uint32_t row = 0; row < height * 3 / 2; row++) {
            memcpy(rows + row * pitch, frame + row * width, width);
            if (has("lead-in") && 3 * number < 2 * FRAMES)
                memset(rows + row * pitch, row < height ? 16 : 128, width);
        }
        MUST(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
        barrier(video, VK_IMAGE_LAYOUT_UNDEFINED, LAYOUT(TRANSFER_DST), 0);
        VkBufferImageCopy planes[] = {
            {0, 0, 0, {VK_IMAGE_ASPECT_PLANE_0_BIT, 0, 0, 1}, {0}, {width, height, 1}},
            {pitch * height, 0, 0, {VK_IMAGE_ASPECT_PLANE_1_BIT, 0, 0, 1}, {0}, {width / 2, height / 2, 1}}};
        vkCmdCopyBufferToImage(commands, upload, video, LAYOUT(TRANSFER_DST), 2, planes);
        barrier(video, LAYOUT(TRANSFER_DST), LAYOUT(SHADER_READ_ONLY), 0);
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
        pushed.opacity = !has("fade") || (number > 0 && number < FRAMES - 1);
        if (has_later) {
            draw(&converting, pushed, 0, 6);
            barrier(first.image, LAYOUT(COLOR_ATTACHMENT), LAYOUT(SHADER_READ_ONLY), 0);
        }
        draw(&later, pushed, has("cube") ? 6 : 0, has("cube") ? 18 : 6);
        if (has("exported")) {
            barrier(video, LAYOUT(SHADER_READ_ONLY), VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_EXTERNAL);
            barrier(last.image, LAYOUT(COLOR_ATTACHMENT), VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_EXTERNAL);
        } else {
            barrier(last.image, LAYOUT(COLOR_ATTACHMENT), LAYOUT(TRANSFER_SRC), 0);
            VkBufferImageCopy whole = {0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0}, {width, height, 1}};
            vkCmdCopyImageToBuffer(commands, last.image, LAYOUT(TRANSFER_SRC), readback, 1, &whole);
        }
        MUST(vkEndCommandBuffer(commands));
        MUST(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), NULL));
        MUST(vkQueueWaitIdle(queue));
    }
    if (has("print"))
        fwrite(picture, 4, width * height, stdout);
    if (has("wait") && puts("waiting") && !fflush(stdout))
        getchar();
    return 0;
}
