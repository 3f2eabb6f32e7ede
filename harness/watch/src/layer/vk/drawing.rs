//! The structures of render passes, viewports and vertices.

use super::*;

structures! {
    Rect2D { offset: [i32; 2], extent: [u32; 2], };
    Viewport { x: f32, y: f32, width: f32, height: f32, min_depth: f32, max_depth: f32, };
    ClearRect { rect: Rect2D, base_array_layer: u32, layer_count: u32, };
    ClearAttachment { aspect_mask: u32, color_attachment: u32, clear_value: [u32; 4], };
    PipelineViewportStateCreateInfo = 22 {
        flags: u32, viewport_count: u32, p_viewports: Ptr<Viewport>, scissor_count: u32, p_scissors: Ptr<Rect2D>,
    };
    PipelineRasterizationStateCreateInfo = 23 { flags: u32, depth_clamp_enable: u32, rasterizer_discard_enable: u32, } "..";
    PipelineDynamicStateCreateInfo = 27 { flags: u32, dynamic_state_count: u32, p_dynamic_states: Ptr<i32>, };

    VertexInputBindingDescription { binding: u32, stride: u32, input_rate: i32, };
    VertexInputAttributeDescription { location: u32, binding: u32, format: i32, offset: u32, };
    PipelineVertexInputStateCreateInfo = 19 {
        flags: u32, vertex_binding_description_count: u32,
        p_vertex_binding_descriptions: Ptr<VertexInputBindingDescription>, vertex_attribute_description_count: u32,
        p_vertex_attribute_descriptions: Ptr<VertexInputAttributeDescription>,
    };
    VertexInputBindingDescription2EXT = 1_000_352_001 { binding: u32, stride: u32, input_rate: i32, divisor: u32, };
    VertexInputAttributeDescription2EXT = 1_000_352_002 { location: u32, binding: u32, format: i32, offset: u32, };

    AttachmentDescription {
        flags: u32, format: i32, samples: u32, load_op: i32, store_op: i32, stencil_load_op: i32, stencil_store_op: i32,
        initial_layout: i32, final_layout: i32,
    };
    AttachmentDescription2 = 1_000_109_000 {
        flags: u32, format: i32, samples: u32, load_op: i32, store_op: i32, stencil_load_op: i32, stencil_store_op: i32,
        initial_layout: i32, final_layout: i32,
    };
    AttachmentReference { attachment: u32, layout: i32, };
    AttachmentReference2 = 1_000_109_001 { attachment: u32, layout: i32, aspect_mask: u32, };
    SubpassDescription {
        flags: u32, pipeline_bind_point: i32, input_attachment_count: u32, p_input_attachments: Opaque,
        color_attachment_count: u32, p_color_attachments: Ptr<AttachmentReference>,
        p_resolve_attachments: Ptr<AttachmentReference>, p_depth_stencil_attachment: Opaque,
        preserve_attachment_count: u32, p_preserve_attachments: Opaque,
    };
    SubpassDescription2 = 1_000_109_002 {
        flags: u32, pipeline_bind_point: i32, view_mask: u32, input_attachment_count: u32, p_input_attachments: Opaque,
        color_attachment_count: u32, p_color_attachments: Ptr<AttachmentReference2>,
        p_resolve_attachments: Ptr<AttachmentReference2>, p_depth_stencil_attachment: Opaque,
        preserve_attachment_count: u32, p_preserve_attachments: Opaque,
    };
    RenderPassCreateInfo = 38 {
        flags: u32, attachment_count: u32, p_attachments: Ptr<AttachmentDescription>, subpass_count: u32,
        p_subpasses: Ptr<SubpassDescription>,
    } "..";
    RenderPassCreateInfo2 = 1_000_109_004 {
        flags: u32, attachment_count: u32, p_attachments: Ptr<AttachmentDescription2>, subpass_count: u32,
        p_subpasses: Ptr<SubpassDescription2>,
    } "..";
    FramebufferCreateInfo = 37 { flags: u32, render_pass: Handle, attachment_count: u32, p_attachments: Ptr<Handle>, } "..";
    RenderPassBeginInfo = 43 { render_pass: Handle, framebuffer: Handle, render_area: Rect2D, } "..";
    RenderPassAttachmentBeginInfo = 1_000_108_003 { attachment_count: u32, p_attachments: Ptr<Handle>, };
    RenderingAttachmentInfo = 1_000_044_001 {
        image_view: Handle, image_layout: i32, resolve_mode: u32, resolve_image_view: Handle, resolve_image_layout: i32,
        load_op: i32, store_op: i32, clear_value: [u32; 4],
    };
    RenderingInfo = 1_000_044_000 {
        flags: u32, render_area: Rect2D, layer_count: u32, view_mask: u32, color_attachment_count: u32,
        p_color_attachments: Ptr<RenderingAttachmentInfo>,
    } "..";
}

arrays! {
    PipelineDynamicStateCreateInfo.states = p_dynamic_states[dynamic_state_count]: i32;
    PipelineVertexInputStateCreateInfo.bindings =
        p_vertex_binding_descriptions[vertex_binding_description_count]: VertexInputBindingDescription;
    PipelineVertexInputStateCreateInfo.attributes =
        p_vertex_attribute_descriptions[vertex_attribute_description_count]: VertexInputAttributeDescription;
    SubpassDescription.colours = p_color_attachments[color_attachment_count]: AttachmentReference;
    SubpassDescription.resolves = p_resolve_attachments[color_attachment_count]: AttachmentReference;
    SubpassDescription2.colours = p_color_attachments[color_attachment_count]: AttachmentReference2;
    SubpassDescription2.resolves = p_resolve_attachments[color_attachment_count]: AttachmentReference2;
    RenderPassCreateInfo.attachments = p_attachments[attachment_count]: AttachmentDescription;
    RenderPassCreateInfo.subpasses = p_subpasses[subpass_count]: SubpassDescription;
    RenderPassCreateInfo2.attachments = p_attachments[attachment_count]: AttachmentDescription2;
    RenderPassCreateInfo2.subpasses = p_subpasses[subpass_count]: SubpassDescription2;
    RenderPassAttachmentBeginInfo.views = p_attachments[attachment_count]: Handle;
    RenderingInfo.colours = p_color_attachments[color_attachment_count]: RenderingAttachmentInfo;
}
