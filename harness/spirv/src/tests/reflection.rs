//! Tests of reflection on compiled shaders.

use itertools::Itertools;
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op};

use chromacheck_core::model::{DescriptorKind, Language, Stage};

use super::reflect;
use crate::operands::Operands;
use crate::{Length, Module, Reflection, ScalarKind, strip_reflection};

#[test]
fn resources_constants_and_blocks() {
    let code = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 8, local_size_y_id = 3) in;
        layout(constant_id = 7) const int LAYERS = 3;
        layout(binding = 0) uniform sampler2DArray video[LAYERS * 2];
        layout(binding = 1) uniform utexture3D unused;
        layout(binding = 2, rgba16f) uniform image2D target;
        layout(binding = 3) uniform samplerBuffer table[];
        struct Light { vec3 at; float gains[2]; };
        layout(set = 1, binding = 0) uniform Scene { layout(row_major) mat2x3 turn; Light lights[2]; };
        layout(set = 1, binding = 1) buffer Counts { uint total; uvec2 each[]; } counts;
        layout(push_constant) uniform Push { layout(offset = 16) ivec2 at; } push;
        void main() { imageStore(target, push.at, textureLod(video[1], turn[0], 0) + texelFetch(table[counts.total], 0)); }";
    // glslang gives the size as a WorkgroupSize constant for the first, and as LocalSizeId for the second.
    for flags in ["--target-env vulkan1.0", "--target-env vulkan1.3"] {
        let Some((_, it)) = reflect(Language::Glsl, Stage::Compute, flags, code) else { return };
        assert_eq!(it.local_size, Some([8, 1, 1]));
        let summary = it.variables.iter().map(|it| format!("{it} {} {:?} {}", it.kind, it.count(), it.used));
        let expected = [
            "`video` (0:0) combined-image-sampler Some(6) true",
            "`unused` (0:1) sampled-image Some(1) false",
            "`target` (0:2) storage-image Some(1) true",
            "`table` (0:3) uniform-texel-buffer None true",
            "`Scene` (1:0) uniform-buffer Some(1) true",
            "`counts` (1:1) storage-buffer Some(1) true",
        ];
        assert_eq!(summary.collect_vec(), expected);
        assert_eq!(it.variables[0].arrays, [Length::Specialized { constant: None, default: 6 }]);
        let [video, unused, target] = [0, 1, 2].map(|index| it.variables[index].image.unwrap());
        assert!(video.arrayed && !unused.arrayed);
        assert_eq!((unused.dim, unused.sampled_type.kind), (Dim::Dim3D, ScalarKind::Unsigned));
        assert_eq!(target.format, ImageFormat::Rgba16f);

        let scene = it.variables[4].block.as_ref().unwrap();
        let members = scene.members.iter().map(|member| {
            let strides = member.arrays.iter().map(|array| array.stride).collect_vec();
            (&*member.name, member.offset, member.row_stride, strides)
        });
        let std140 = [("turn", 0, 16, vec![]), ("lights.at", 48, 4, vec![48]), ("lights.gains", 64, 4, vec![48, 16])];
        assert_eq!((members.collect_vec(), scene.bytes), (std140.to_vec(), 132));
        assert_eq!(it.variables[5].block.as_ref().unwrap().bytes, 16);
        assert_eq!(it.push_constants.unwrap().bytes, 24);
        let layers = it.spec_constants.iter().find(|constant| constant.is_called("LAYERS")).unwrap();
        assert_eq!((layers.id, layers.default, layers.scalar.kind), (7, 3, ScalarKind::Signed));
    }
}

#[test]
fn varyings_are_taken_apart_and_lose_the_vertex_dimension() {
    let code = "#version 450
        layout(triangles) in;
        layout(points, max_vertices = 1) out;
        layout(location = 1) in Vertex { mat3 turn; vec2 taps[2]; flat int kind; } vertex[];
        layout(location = 0, component = 2) noperspective out vec2 uv;
        void main() { uv = vertex[0].taps[1]; }";
    let Some((_, it)) = reflect(Language::Glsl, Stage::Geometry, "", code) else { return };
    let inputs = it.inputs.iter().map(|it| (&*it.name, it.location, &it.arrays[..], it.qualifiers.len())).collect_vec();
    assert_eq!(inputs, [("vertex.turn", 1, &[][..], 0), ("vertex.taps", 4, &[2], 0), ("vertex.kind", 6, &[], 1)]);
    assert_eq!((it.outputs[0].component, &it.outputs[0].qualifiers[..]), (2, &[Decoration::NoPerspective][..]));
}

#[test]
fn semantics_are_read_and_can_be_stripped() {
    let code = "float4 main(float2 uv : TexCoord3) : SV_Target { return uv.xyxy; }";
    let Some((module, it)) = reflect(Language::Hlsl, Stage::Fragment, "-fhlsl_functionality1", code) else { return };
    assert_eq!(it.inputs[0].semantic.as_deref(), Some("TEXCOORD3"));
    let extensions = module.all(Op::Extension).filter_map(|it| it.text(0)).collect_vec();
    assert_eq!(extensions, ["SPV_GOOGLE_hlsl_functionality1"]);
    let stripped = Module::parse(&strip_reflection(&module).unwrap()).unwrap();
    let (plain, _) = reflect(Language::Hlsl, Stage::Fragment, "", code).unwrap();
    assert_eq!(stripped.disassemble(), plain.disassemble());
    assert!(strip_reflection(&plain).is_none());
    let error = module.entry_point(Stage::Vertex, None).unwrap_err();
    assert_eq!(error.to_string(), "the module has no vertex entry point; it has `main` (fragment)");
}

fn resolved(reflection: &Reflection, wanted: Option<&str>) -> String {
    match reflection.resolve(wanted.map(|wanted| wanted.parse().unwrap()).as_ref()) {
        Ok(video) => [&video.image].into_iter().chain(&video.samplers).map(|it| it.label()).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn textures_find_their_samplers_and_samplers_their_textures() {
    let code = "#version 450
        layout(binding = 0) uniform texture2D video;
        layout(binding = 1) uniform texture2D logo;
        layout(binding = 2) uniform sampler first;
        layout(binding = 3) uniform sampler second;
        layout(binding = 4) uniform texture2D spare;
        layout(binding = 5) uniform sampler spare_sampler;
        layout(binding = 6) uniform Settings { vec2 uv; };
        layout(location = 0) out vec4 colour;
        vec4 tap(texture2D image, sampler state) { return texture(sampler2D(image, state), uv); }
        void main() { colour = tap(video, first) + tap(logo, second); }";
    let Some((_, it)) = reflect(Language::Glsl, Stage::Fragment, "", code) else { return };
    assert_eq!(it.variables[0].kind, DescriptorKind::SampledImage);
    assert_eq!(resolved(&it, Some("video")), "video first");
    assert_eq!(resolved(&it, Some("second")), "logo second");
    assert_eq!(resolved(&it, Some("0:2")), "video first");
    assert_eq!(resolved(&it, Some("spare")), "spare spare_sampler");
    assert!(resolved(&it, None).contains("name the YCbCr one: `video` (0:0), `logo` (0:1); if they are the planes"));
    assert!(resolved(&it, Some("vidoe")).contains("did you mean `video`?"));
    assert!(resolved(&it, Some("0:6")).contains("uniform-buffer, not a texture"));
    assert!(resolved(&it, Some("1:0")).contains("no texture at 1:0. Its textures: `video` (0:0)"));
}
