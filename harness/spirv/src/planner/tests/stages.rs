//! Tests of the pipeline that is built around each stage.

use chromacheck_core::request::Launch;

use super::*;
use crate::planner::check_target;

const SAMPLE: &str = "textureLod(video, vec2(0), 0)";
const RAYS: &str = "#extension GL_EXT_ray_tracing : require\n";
const MESHES: &str = "#extension GL_EXT_mesh_shader : require\n";

fn reflect(request: &RenderRequest, index: usize) -> Reflection {
    let stage = &request.program.stages[index];
    let module = Module::parse(&stage.spirv).unwrap();
    module.reflect(&module.entry_point(stage.stage, None).unwrap()).unwrap()
}

fn vertices(request: &RenderRequest) -> Vec<[f32; 4]> {
    let Launch::Draw { vertices, .. } = &request.program.launch else { panic!("{:?}", request.program.launch) };
    bytemuck::pod_collect_to_vec(vertices)
}

/// The smallest shader that meets the stage's contract.
fn least(stage: Stage) -> Option<Built> {
    let colour = "layout(location = 0) out vec4 c";
    let payload = |class| format!("struct P {{ vec4 c; vec2 uv; }}; layout(location = 0) {class} P p;");
    let image = "layout(binding = 1, rgba32f) uniform image2D image;";
    let (passing, storing) =
        (format!("gl_Position = vec4(0); c = {SAMPLE}"), format!("imageStore(image, ivec2(0), {SAMPLE})"));
    let uvs = "layout(location = 0) in vec2 uv[];";
    let (head, body) = match stage {
        Stage::Fragment => (format!("{colour};"), format!("c = {SAMPLE}")),
        Stage::Vertex => (format!("layout(location = 1) in vec4 at; {colour};"), passing),
        Stage::Geometry => {
            (format!("layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; {uvs} {colour};"), passing)
        }
        Stage::TessEvaluation => {
            (format!("layout(triangles) in; {uvs} layout(location = 1) patch in int n; {colour};"), passing)
        }
        Stage::TessControl => (
            format!("layout(vertices = 3) out; {uvs} {colour}[];"),
            format!("gl_out[gl_InvocationID].gl_Position = vec4(0); c[gl_InvocationID] = {SAMPLE}"),
        ),
        Stage::Compute => (image.to_owned(), storing),
        Stage::Task => (format!("{MESHES}{image}"), format!("{storing}; EmitMeshTasksEXT(0, 0, 0)")),
        Stage::Mesh => (format!("{MESHES}layout(points, max_vertices = 1, max_primitives = 1) out; {image}"), storing),
        Stage::RayGeneration => (format!("{RAYS}{image}"), storing),
        Stage::Intersection => (format!("{RAYS}hitAttributeEXT vec4 c;"), format!("c = {SAMPLE}")),
        Stage::Callable => (format!("{RAYS}{}", payload("callableDataInEXT")), format!("p.c = {SAMPLE}")),
        _ => (format!("{RAYS}{}", payload("rayPayloadInEXT")), format!("p.c = {SAMPLE}")),
    };
    Built::glsl(stage, &format!("{head}\n{VIDEO} void main() {{ {body}; }}"))
}

#[test]
fn every_stage_gets_a_valid_pipeline() {
    let pipelines = [
        (Stage::Fragment, "vertex fragment", 1),
        (Stage::Vertex, "vertex fragment", 1),
        (Stage::Geometry, "vertex geometry fragment", 1),
        (Stage::TessControl, "vertex tess-control tess-evaluation fragment", 1),
        (Stage::TessEvaluation, "vertex tess-control tess-evaluation fragment", 1),
        (Stage::Compute, "compute", 2),
        (Stage::Task, "task mesh", 2),
        (Stage::Mesh, "mesh", 2),
        (Stage::RayGeneration, "ray-generation", 2),
        (Stage::ClosestHit, "ray-generation closest-hit miss", 3),
        (Stage::AnyHit, "ray-generation any-hit miss", 3),
        (Stage::Miss, "ray-generation closest-hit miss", 3),
        (Stage::Intersection, "ray-generation closest-hit miss intersection", 3),
        (Stage::Callable, "ray-generation callable", 2),
    ];
    for (stage, pipeline, bindings) in pipelines {
        let Some(built) = least(stage) else { return };
        let request = built.request(&binding_spec(&[]));
        let stages: Vec<String> = request.program.stages.iter().map(|it| it.stage.to_string()).collect();
        assert_eq!(stages.join(" "), pipeline);
        let all = ["0:0 combined video0", "0:1 storage-image target", "0:2 acceleration-structure scene"];
        assert_eq!(summary(&request), all[..bindings], "{stage}");
        assert_valid(&request);
    }
}

#[test]
fn the_vertex_stage_matches_any_inputs() {
    let code = format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) in vec4 tint; layout(location = 1) in vec2 yuvScale;
        layout(location = 1, component = 2) in float fog; layout(location = 2) in vec3 texCoord;
        layout(location = 3) flat in ivec2 ids[2]; layout(location = 5) in mat3 basis;
        layout(location = 8) in f16vec2 small; layout(location = 9) flat in double large;
        layout(location = 10) in Block {{ float a; flat uint b; }} block;
        layout(location = 0) out vec3 colour; {VIDEO}
        void main() {{ colour = texture(video, texCoord.xy * yuvScale).rgb * tint.rgb; }}"
    );
    let Some(built) = Built::glsl(Stage::Fragment, &code) else { return };
    let binding_spec = binding_spec(&[("fog", &[0.25])]);
    let request = built.request(&binding_spec);
    assert_valid(&request);
    let shape = |it: &crate::Varying| (it.location, it.component, it.numeric, it.arrays.clone());
    assert!(reflect(&request, 0).outputs.iter().map(shape).eq(built.reflection.inputs.iter().map(shape)));
    let plan = built.plan(&binding_spec).unwrap();
    let given = [
        "`texCoord` at location 2: uv",
        "`tint` at location 0: [1, 1, 1, 1]",
        "location 1: [0, 0]",
        "location 1: 0.25",
    ];
    assert_has(&plan.host_setup().join("\n"), &given);
    assert_eq!(plan.channels(), 3);
}

#[test]
fn the_users_vertex_stage_gets_its_attributes_and_must_link() {
    let Some(fragment) = Built::fragment(VIDEO, "texture(video, uv)") else { return };
    let plan = |location: u32| {
        let code = format!(
            "layout(location = 0) in vec2 inUv; layout(location = 1) in vec3 inPos; layout(location = {location}) out vec2 uv;
            void main() {{ uv = inUv; gl_Position = vec4(inPos, 1); }}"
        );
        Plan::new(fragment.shader(), Some(Built::glsl(Stage::Vertex, &code).unwrap().shader()), &binding_spec(&[]))
    };
    let request = plan(0).unwrap().request(&[Feed::Video(video(0))], &Target { uv: [-0.25, 1.25], ..TARGET });
    let corners = [[-0.25, -0.25], [-1.0, -1.0], [2.75, -0.25], [3.0, -1.0], [-0.25, 2.75], [-1.0, 3.0]];
    assert_eq!(vertices(&request), corners.map(|[x, y]| [x, y, 0.0, 1.0]));
    assert_has(&format!("{:?}", plan(1).unwrap_err()), &["Misfit", "no output at location 0"]);
}

#[test]
fn each_pixel_has_a_triangle_inside_it_with_its_uv() {
    let Some(built) = least(Stage::Geometry) else { return };
    let plan = built.plan(&binding_spec(&[])).unwrap();
    for size in [Size::new(4, 2), Size::new(2, 8)] {
        let values = vertices(&plan.request(&[Feed::Video(video(0))], &Target { size, ..TARGET }));
        assert_eq!(values.len(), size.area() * 6);
        for (corner, attributes) in (0..).zip(values.chunks(2)) {
            let pixel = [corner / 3 % size.width, corner / 3 / size.width].map(|it| it as f32);
            for (axis, side) in [size.width as f32, size.height as f32].into_iter().enumerate() {
                assert_eq!(attributes[0][axis] * side, pixel[axis] + 0.5);
                assert_eq!(((attributes[1][axis] + 1.0) / 2.0 * side).floor(), pixel[axis]);
            }
        }
    }
}

#[test]
fn the_target_is_the_image_that_is_written_and_is_made_float() {
    let code = format!(
        "{VIDEO} layout(binding = 1, r32f) uniform image2D weights; layout(binding = 2, rgba8) uniform image2D result;
        void main() {{ imageStore(result, ivec2(0), {SAMPLE} * imageLoad(weights, ivec2(0))); }}"
    );
    let Some(built) = Built::glsl(Stage::Compute, &code) else { return };
    let request = built.request(&binding_spec(&[]));
    assert_eq!(summary(&request)[1..], ["0:1 storage-image Flat-nearest", "0:2 storage-image target"]);
    assert_eq!(reflect(&request, 0).variables[2].image.unwrap().format, rspirv::spirv::ImageFormat::Rgba32f);
    assert_valid(&request);
}

#[test]
fn a_shader_outside_its_contract_is_not_run() {
    let outside = [
        (
            Stage::Miss,
            format!("{RAYS}layout(location = 0) rayPayloadInEXT vec3 p;"),
            format!("p = {SAMPLE}.rgb"),
            "payload",
        ),
        (
            Stage::Callable,
            format!("{RAYS}layout(location = 0) callableDataEXT vec4 p;"),
            format!("p = {SAMPLE}; executeCallableEXT(3, 0)"),
            "rest of its pipeline",
        ),
        (
            Stage::Compute,
            "layout(binding = 1) buffer B { uint c[]; };".to_owned(),
            format!("c[0] = packUnorm4x8({SAMPLE})"),
            "storage image",
        ),
        (Stage::Vertex, String::new(), format!("gl_Position = {SAMPLE}"), "location 0"),
        (Stage::Fragment, String::new(), format!("gl_FragDepth = {SAMPLE}.r"), "location 0"),
        (
            Stage::TessEvaluation,
            "layout(quads) in; layout(location = 0) out vec4 c;".to_owned(),
            format!("c = gl_Position = {SAMPLE}"),
            "Quads",
        ),
    ];
    for (stage, head, body, reason) in outside {
        let Some(built) = Built::glsl(stage, &format!("{head}\n{VIDEO} void main() {{ {body}; }}")) else { return };
        assert_has(&built.refusal(&binding_spec(&[])), &["NotRunnable", reason]);
    }
}

#[test]
fn the_written_array_is_the_target_and_the_members_before_it_take_values() {
    let code = format!(
        "layout(local_size_x = 16) in; {VIDEO} layout(binding = 1) buffer A {{ vec4 read[]; }};
        layout(binding = 2) buffer B {{ float gain; vec3 written[]; }};
        void main() {{ written[gl_GlobalInvocationID.x] = gain * ({SAMPLE} + read[0]).rgb; }}"
    );
    let Some(built) = Built::glsl(Stage::Compute, &code) else { return };
    let request = built.request(&binding_spec(&[("gain", &[2.0])]));
    assert_eq!(request.program.launch, Launch::Dispatch { groups: [13, 1, 1] });
    let Resource::TargetBuffer(buffer) = &request.bindings[2].elements[0] else { panic!() };
    let floats = buffer.cleared(TARGET.size);
    assert_eq!((floats.len(), &floats[..8]), (4 + 4 * 200, &[2.0, 0.0, 0.0, 0.0, -8.0, 8.0, -8.0, 0.0][..]));
}

#[test]
fn a_target_that_a_stage_cannot_fill_is_refused() {
    let (large, wide) = (Target { size: Size::new(1920, 1080), ..TARGET }, Target { uv: [0.0, 65.0], ..TARGET });
    assert_eq!([large, wide].map(|target| check_target(Stage::Fragment, &target)), [Ok(()), Ok(())]);
    assert_has(&check_target(Stage::Vertex, &large).unwrap_err(), &["1048576 pixels"]);
    assert_has(&check_target(Stage::Compute, &wide).unwrap_err(), &["its own uv"]);
    assert_has(&check_target(Stage::Miss, &wide).unwrap_err(), &["-64 and 64"]);
}
