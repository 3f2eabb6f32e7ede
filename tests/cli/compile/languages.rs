use itertools::{Itertools, iproduct};

use super::*;
use crate::support::{find, lacks};

const PRESETS: [&str; 12] = [
    "default",
    "unoptimised",
    "optimised",
    "size",
    "debug",
    "debug-nonsemantic",
    "stripped",
    "vulkan1.1",
    "vulkan1.2",
    "vulkan1.3",
    "via-glsl",
    "spirv-opt",
];

/// Each stage, its execution model in SPIR-V, what GLSL needs before `main`, and an entry point in HLSL.
#[rustfmt::skip]
const STAGES: [(&str, u32, &str, &str); 14] = [
    ("vertex", 0, "", "float4 go() : SV_Position { return 0; }"),
    ("tess-control", 1, "layout(vertices = 3) out;",
     r#"Factors factors() { return (Factors)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")] V go(InputPatch<V, 3> patch, uint i : SV_OutputControlPointID) { return patch[i]; }"#),
    ("tess-evaluation", 2, "layout(triangles) in;",
     r#"[domain("tri")] V go(Factors f, const OutputPatch<V, 3> patch) { return patch[0]; }"#),
    ("geometry", 3, "layout(points) in; layout(points, max_vertices = 1) out;",
     "[maxvertexcount(1)] void go(point V v[1], inout PointStream<V> points) { points.Append(v[0]); }"),
    ("fragment", 4, "", "float4 go() : SV_Target { return 0; }"),
    ("compute", 5, "", "[numthreads(1, 1, 1)] void go() {}"),
    ("task", 5364, "#extension GL_EXT_mesh_shader : require",
     "groupshared P payload; [numthreads(1, 1, 1)] void go() { DispatchMesh(1, 1, 1, payload); }"),
    ("mesh", 5365, "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices = 3, max_primitives = 1) out;",
     r#"[numthreads(1, 1, 1)] [outputtopology("triangle")]
        void go(out vertices V v[3], out indices uint3 t[1]) { SetMeshOutputCounts(3, 1); v[0].at = 0; t[0] = 0; }"#),
    ("ray-generation", 5313, RAYS, r#"[shader("raygeneration")] void go() {}"#),
    ("intersection", 5314, RAYS, r#"[shader("intersection")] void go() {}"#),
    ("any-hit", 5315, RAYS, r#"[shader("anyhit")] void go(inout P p, BuiltInTriangleIntersectionAttributes a) {}"#),
    ("closest-hit", 5316, RAYS, r#"[shader("closesthit")] void go(inout P p, BuiltInTriangleIntersectionAttributes a) {}"#),
    ("miss", 5317, RAYS, r#"[shader("miss")] void go(inout P p) {}"#),
    ("callable", 5318, RAYS, r#"[shader("callable")] void go(inout P p) {}"#),
];
const RAYS: &str = "#extension GL_EXT_ray_tracing : require";
const TYPES: &str = "struct V { float4 at : SV_Position; }; struct P { float4 colour; };
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };";

#[test]
fn every_stage_compiles_to_its_execution_model() {
    if lacks(&COMPILERS) {
        return;
    }
    let (mut jobs, mut models) = (Vec::new(), Vec::new());
    for (stage, model, glsl, hlsl) in STAGES {
        let (glsl, hlsl) = (format!("#version 460\n{glsl}\nvoid main() {{}}"), format!("{TYPES}\n{hlsl}"));
        for compiler in COMPILERS {
            jobs.push(match compiler {
                "glslang" | "shaderc" => Job::new(compiler, "glsl", &glsl).source("stage", stage),
                _ => Job::new(compiler, "hlsl", &hlsl).source("stage", stage).source("entry", "go"),
            });
            models.push(model);
        }
    }
    for (outcome, model) in compile(&jobs).iter().zip(models) {
        let module = rspirv::dr::load_bytes(&outcome.is("Module", "").module).unwrap();
        assert_eq!(module.entry_points[0].operands[0].unwrap_execution_model() as u32, model, "{}", outcome.text);
    }
}

#[test]
fn presets_change_the_module_and_warm_libraries_give_their_executables_bytes() {
    if lacks(&COMPILERS) {
        return;
    }
    let mut plain = COMPILERS.map(|compiler| Job::new(compiler, "hlsl", HLSL)).to_vec();
    plain.extend(["glslang", "shaderc"].map(|compiler| Job::new(compiler, "glsl", GLSL)));
    let jobs = iproduct!(&plain, PRESETS).map(|(job, preset)| job.clone().preset(preset)).collect_vec();
    let warm = compile(&jobs);
    let glslc = format!("--compiler=shaderc={}", find("spirv-val").unwrap().with_file_name("glslc").display());
    let (cold, _) = finish(command(support::folder().path(), &jobs).args(["--cold", &glslc]));
    for (warm, cold) in warm.iter().zip(&cold).filter(|(warm, _)| warm.kind != "None") {
        assert!(warm.is("Module", "") == cold, "{}\n{}", warm.text, cold.text);
        assert!(!warm.holds("chromacheck-"), "a temporary path in the module of {}", warm.text);
    }
    for family in warm.chunks(PRESETS.len()) {
        assert!(family.iter().filter(|outcome| outcome.kind == "Module").count() >= 7);
        // An optimiser may find nothing more to do in so small a shader.
        for outcome in family[1..].iter().filter(|outcome| !outcome.text.contains(" -O")) {
            assert!(outcome.module != family[0].module, "no effect: {}", outcome.text);
        }
    }
}

#[test]
fn the_users_flags_win() {
    if lacks(&COMPILERS) {
        return;
    }
    let text = "RWStructuredBuffer<float> data; [numthreads(SIZE, 1, 1)] void Scale() { data[0] = 1; }";
    let job =
        |compiler, flags: &[&str]| Job::new(compiler, "hlsl", text).build("flags", flags).build("defines", ["SIZE=2"]);
    let outcomes = compile(&[
        job("glslang", &["-S", "comp", "-e", "Scale"]),
        job("shaderc", &["-fshader-stage=compute", "-fentry-point=Scale", "-fauto-bind-uniforms"]),
        job("dxc", &["-T", "cs_6_2", "/EScale"]),
        job("slangc", &["-profile", "cs_6_0", "-entry", "Scale"]),
        job("shaderc", &["-fnonsense"]),
        job("dxc", &["-fnonsense"]),
        job("dxc", &["-O1"]).preset("unoptimised"),
        job("glslang", &["-e", "Misspelt"]),
    ]);
    outcomes[..4].iter().for_each(|outcome| _ = outcome.is("Module", "-DSIZE=2"));
    outcomes[2].is("Module", "$ dxc -spirv '-DSIZE=2' -T cs_6_2 /EScale shader.hlsl -Fo shader.hlsl.spv");
    outcomes[4].is("Error", "no equal of `-fnonsense`");
    outcomes[5].is("Rejected", "Unknown argument");
    outcomes[6].is("None", "");
    outcomes[7].is("Rejected", "Entry point not found");
}

#[test]
fn a_mistake_shows_the_command_the_log_and_the_line_and_warnings_are_kept() {
    if lacks(&COMPILERS) {
        return;
    }
    let wrong = "float4 main() : SV_Target {\n    return missing; // internal compiler error\n}\n";
    let doubtful = "[nonsense] float4 main(float4 v : A) : SV_Target { float2 two = v; return two.xyxy; }";
    let mut jobs = COMPILERS.map(|compiler| Job::new(compiler, "hlsl", wrong)).to_vec();
    jobs.push(Job::new("spirv", "spirv-asm", "OpCapability Shader\nOpmissing\n"));
    jobs.extend(["glslang", "shaderc", "dxc"].map(|compiler| Job::new(compiler, "hlsl", doubtful)));
    jobs.push(Job::new("slangc", "hlsl", &format!("#warning careful\n{HLSL}")));
    let outcomes = compile(&jobs);
    for outcome in &outcomes[..5] {
        outcome.is("Rejected", "$ ").is("Rejected", ">    2 | ").is("Rejected", "missing");
        assert!(!outcome.text.contains("chromacheck-"), "{}", outcome.text);
    }
    for outcome in &outcomes[5..] {
        assert!(outcome.is("Module", "").text.to_lowercase().contains("warning"), "{}", outcome.text);
    }
}

#[test]
fn modules_are_validated_with_the_layout_that_was_asked_for() {
    if lacks(&COMPILERS) {
        return;
    }
    let packed = "struct S { float3 a; float3 b; float c[3]; }; StructuredBuffer<S> s;
        float4 main() : SV_Target { return float4(s[1].b, s[0].c[2]); }";
    let not_inlined = "[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D t;
        [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState s;
        [noinline] float4 get(Texture2D a, SamplerState b) { return a.Sample(b, 0.5); }
        float4 main() : SV_Target { return get(t, s); }";
    let assembly = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %1 \"main\"
        OpExecutionMode %1 OriginUpperLeft\n%2 = OpTypeVoid\n%3 = OpTypeFunction %2
        %1 = OpFunction %2 None %3\n%4 = OpLabel\nOpReturn\nOpFunctionEnd";
    let outcomes = compile(&[
        Job::new("dxc", "hlsl", packed).build("flags", ["-fvk-use-dx-layout"]).preset("spirv-opt"),
        Job::new("slangc", "hlsl", packed).build("flags", ["-fvk-use-scalar-layout"]),
        Job::new("spirv", "spirv-asm", assembly),
        Job::new("spirv", "spirv-asm", &assembly.replace("UpperLeft", "LowerLeft")),
        Job::new("spirv", "spirv", "rubbish"),
        Job::new("dxc", "hlsl", not_inlined),
    ]);
    outcomes[..3].iter().for_each(|outcome| _ = outcome.is("Module", ""));
    outcomes[3].is("Invalid", "OriginLowerLeft");
    outcomes[4].is("Invalid", "");
    outcomes[5].is("Invalid", "generated SPIR-V is invalid");
    let ready = Job::new("spirv", "spirv", "").source("contents", &outcomes[2].module);
    assert_eq!(compile(&[ready])[0].module, outcomes[2].module);
}
