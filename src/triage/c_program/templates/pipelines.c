/* ---- Pipelines ---- */

struct Recipe {
    VkPipelineCreateFlags flags;
    VkPipelineLayout layout;
    uint32_t stage_count;
    const VkPipelineShaderStageCreateInfo *stages;
#ifdef USES_RENDER_PASS
    VkRenderPass pass;
    VkPrimitiveTopology topology;
    uint32_t attribute_count; /* each is 16 bytes */
    const VkVertexInputAttributeDescription *attributes;
#endif
};

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage, const char *file, const char *entry,
                                                  const VkSpecializationInfo *constants)
{
    size_t size = file_size(file);
    uint32_t *code = load_file(file, size);
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    VkPipelineShaderStageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .pName = entry,
        .pSpecializationInfo = constants,
    };
    CHECK(vkCreateShaderModule(device, &module, NULL, &info.module));
    KEEP(SHADER_MODULE, info.module);
    free(code);
    return info;
}
#ifdef USES_COMPUTE

static VkPipeline create_compute_pipeline(struct Recipe recipe)
{
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = recipe.flags,
        .stage = recipe.stages[0],
        .layout = recipe.layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    KEEP(PIPELINE, pipeline);
    return pipeline;
}
#endif
#ifdef USES_RENDER_PASS

/* No culling, no depth and no blending. Vulkan ignores the state that the stages and the pass have no use for. */
static VkPipeline create_graphics_pipeline(struct Recipe recipe)
{
    require(recipe.attribute_count <= properties.limits.maxVertexInputAttributes, "room for the vertex attributes");
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .flags = recipe.flags,
        .stageCount = recipe.stage_count,
        .pStages = recipe.stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = recipe.attribute_count > 0,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * recipe.attribute_count},
            .vertexAttributeDescriptionCount = recipe.attribute_count,
            .pVertexAttributeDescriptions = recipe.attributes,
        },
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = recipe.topology,
        },
#ifdef USES_TESSELLATION
        .pTessellationState = &(VkPipelineTessellationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = 3,
        },
#endif
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1,
        },
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1.0f,
        },
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        },
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){
                .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                                  VK_COLOR_COMPONENT_A_BIT,
            },
        },
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = 2,
            .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
        },
        .layout = recipe.layout,
        .renderPass = recipe.pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    KEEP(PIPELINE, pipeline);
    return pipeline;
}
#endif
