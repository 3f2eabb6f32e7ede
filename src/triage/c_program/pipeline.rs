//! The C statements that build one request's pipeline and run it.

use anyhow::Result;
use ash::vk;
use itertools::Itertools;

use chromacheck_core::model::{DescriptorModel, Size, Stage};
use chromacheck_core::request::{Launch, RenderRequest, ShaderStage};

use super::script::Script;
use super::syntax::{self, constant, flags, members};
use super::template::Part;
use super::{bindings, resources};

/// The names of the C variables that a launch needs.
struct Objects {
    target: String,
    layout: String,
    pipeline: String,
    /// The render pass's variable, and its number of attachments.
    pass: Option<(String, u32)>,
}

/// Records the whole request, and gives its target's variable.
pub fn render(script: &mut Script, request: &RenderRequest) -> Result<String> {
    let target = target(script, request);
    let objects = objects(script, request, target)?;
    script.paragraph("Render.");
    record(script, request, &objects);
    Ok(objects.target)
}

/// Builds the request's pipeline and no more, and gives the expression for its handle.
pub fn build(script: &mut Script, request: &RenderRequest) -> Result<String> {
    let target = target(script, request);
    let Objects { target, pipeline, .. } = objects(script, request, target)?;
    script.statement(&format!("(void){target};"));
    Ok(if request.program.launch == Launch::TraceRays { format!("{pipeline}.handle") } else { pipeline })
}

fn objects(script: &mut Script, request: &RenderRequest, target: String) -> Result<Objects> {
    let layout = bindings::layout(script, request, &target)?;
    script.paragraph("The pipeline.");
    let attachments = match request.program.launch {
        Launch::Draw { .. } => Some(1),
        Launch::MeshTasks { .. } => Some(0),
        Launch::Dispatch { .. } | Launch::TraceRays => None,
    };
    let pass =
        attachments.map(|count| (script.share("VkRenderPass", "pass", format!("create_render_pass({count})")), count));
    let pipeline = pipeline(script, request, &layout, pass.as_ref().map(|(pass, _)| pass.as_str()));
    Ok(Objects { target, layout, pipeline, pass })
}

fn target(script: &mut Script, request: &RenderRequest) -> String {
    let usage = match request.program.launch {
        Launch::Draw { .. } => vk::ImageUsageFlags::COLOR_ATTACHMENT,
        _ => vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_DST,
    };
    let Size { width, height } = request.target;
    script.declare(
        "struct Target",
        "target",
        &format!("create_target({width}, {height}, {})", flags("IMAGE_USAGE", usage)),
    )
}

fn pipeline(script: &mut Script, request: &RenderRequest, layout: &str, pass: Option<&str>) -> String {
    let program = &request.program;
    let stages = program.stages.iter().map(|shader| stage(script, shader)).collect_vec();
    let stages = script.share("const VkPipelineShaderStageCreateInfo[]", "stages", syntax::list(stages));
    let mut recipe =
        vec![("layout", format!("{layout}.handle")), ("stage_count", format!("COUNT({stages})")), ("stages", stages)];
    let of_model = (request.descriptors == DescriptorModel::Buffer)
        .then(|| flags("PIPELINE_CREATE", vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT));
    let capture = script.uses.contains(&Part::Statistics).then(|| "capture".to_owned());
    if let Some(flags) = of_model.into_iter().chain(capture).reduce(|one, other| format!("{one} | {other}")) {
        recipe.insert(0, ("flags", flags));
    }
    recipe.extend(pass.map(|pass| ("pass", pass.to_owned())));
    if let Launch::Draw { attributes, .. } = &program.launch {
        if program.has(Stage::TessControl) {
            script.uses(Part::Tessellation);
        }
        recipe.push(("topology", constant("PRIMITIVE_TOPOLOGY", program.topology())));
        if !attributes.is_empty() {
            recipe.push(("attribute_count", attributes.len().to_string()));
            let described = attributes.iter().zip((0..).step_by(16)).map(|(attribute, offset)| {
                let (location, format) = (attribute.location, syntax::format(attribute.format.into()));
                format!("{{.location = {location}, .format = {format}, .offset = {offset}}}")
            });
            recipe.push(("attributes", format!("(VkVertexInputAttributeDescription[]){}", syntax::list(described))));
        }
    }
    let (part, kind, function) = match program.launch {
        Launch::Draw { .. } | Launch::MeshTasks { .. } => (Part::RenderPass, "VkPipeline", "create_graphics_pipeline"),
        Launch::Dispatch { .. } => (Part::Compute, "VkPipeline", "create_compute_pipeline"),
        Launch::TraceRays => (Part::Rays, "struct RayPipeline", "create_ray_pipeline"),
    };
    script.uses(part);
    script.share(kind, "pipeline", format!("{function}((struct Recipe){})", members(recipe)))
}

fn stage(script: &mut Script, shader: &ShaderStage) -> String {
    let constants =
        if shader.constants.is_empty() { "NULL".to_owned() } else { format!("&{}", constants(script, shader)) };
    let file = script.file_name(&shader.stage.to_string(), "spv", shader.spirv.to_vec());
    let stage = flags("SHADER_STAGE", vk::ShaderStageFlags::from(shader.stage));
    format!("load_stage({stage}, {file}, {}, {constants})", syntax::string(&shader.entry))
}

fn constants(script: &mut Script, shader: &ShaderStage) -> String {
    let (entries, values) = shader.specialization();
    let entry = |entry: &vk::SpecializationMapEntry| {
        format!("{{.constantID = {}, .offset = {}, .size = {}}}", entry.constant_id, entry.offset, entry.size)
    };
    let info = members([
        ("mapEntryCount", entries.len().to_string()),
        ("pMapEntries", format!("(VkSpecializationMapEntry[]){}", syntax::list(entries.iter().map(entry)))),
        ("dataSize", values.len().to_string()),
        ("pData", format!("(uint8_t[]){}", syntax::bytes(&values))),
    ]);
    script.share("const VkSpecializationInfo", "constants", info)
}

fn record(script: &mut Script, request: &RenderRequest, objects: &Objects) {
    let Objects { target, layout, pipeline, pass } = objects;
    let launch = &request.program.launch;
    let writes_image = request.target_buffer().is_none();
    if writes_image && !matches!(launch, Launch::Draw { .. }) {
        script.uses(Part::StorageTarget);
        script.statement(&format!("clear_for_storage(&{target});"));
    }
    let point = constant("PIPELINE_BIND_POINT", request.program.bind_point());
    bindings::bind(script, request, &point, layout);
    if let Some((pass, attachments)) = pass {
        script.statement(&format!("begin_render_pass({pass}, {attachments}, &{target});"));
    }
    let member = if *launch == Launch::TraceRays { ".handle" } else { "" };
    script.statement(&format!("vkCmdBindPipeline(commands, {point}, {pipeline}{member});"));
    if !request.push_constants.is_empty() {
        let bytes = script.share("const uint8_t[]", "push_constants", syntax::bytes(&request.padded_push_constants()));
        script.statement(&format!(
            "vkCmdPushConstants(commands, {layout}.handle, {layout}.stages, 0, sizeof {bytes}, {bytes});"
        ));
    }
    let command = start(script, request, pipeline);
    script.statement(&command);
    if pass.is_some() {
        script.statement("vkCmdEndRenderPass(commands);");
    }
    if writes_image {
        script.uses(Part::TargetImage);
        script.statement(&format!("read_back(&{target});"));
    }
}

/// The C command that draws, dispatches or traces rays.
fn start(script: &mut Script, request: &RenderRequest, pipeline: &str) -> String {
    match &request.program.launch {
        Launch::Draw { attributes, vertices, vertex_count } => {
            if !attributes.is_empty() {
                let buffer = resources::buffer(script, "vertices", vertices, vk::BufferUsageFlags::VERTEX_BUFFER);
                script.statement(&format!(
                    "vkCmdBindVertexBuffers(commands, 0, 1, &{buffer}.handle, &(VkDeviceSize){{0}});"
                ));
            }
            format!("vkCmdDraw(commands, {vertex_count}, 1, 0, 0);")
        }
        Launch::Dispatch { groups: [x, y, z] } => format!("vkCmdDispatch(commands, {x}, {y}, {z});"),
        Launch::MeshTasks { groups: [x, y, z] } => {
            script.uses(Part::ExtensionCommands);
            format!("PROC(vkCmdDrawMeshTasksEXT)(commands, {x}, {y}, {z});")
        }
        Launch::TraceRays => format!("trace_rays(&{pipeline}, {}, {});", request.target.width, request.target.height),
    }
}
