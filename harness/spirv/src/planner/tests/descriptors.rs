//! Tests of descriptor layouts and the resources bound to them.

use chromacheck_core::model::Filter;
use chromacheck_core::request::{TexelFormat, Texture, TextureShape};

use super::*;
use crate::planner::{Images, LayoutEntry};

fn hlsl(declarations: &str, colour: &str) -> Option<Built> {
    let code = format!("{declarations} float4 main(float2 uv : TEXCOORD0) : SV_Target {{ return {colour}; }}");
    Built::new(Language::Hlsl, Stage::Fragment, &code)
}

fn layout(entries: &[(&str, DescriptorKind, u32)]) -> BindingSpec {
    let entries = entries.iter().map(|&(slot, kind, count)| LayoutEntry {
        slot: slot.parse().unwrap(),
        kind,
        count,
        immutable: None,
    });
    BindingSpec { layout: Some(entries.collect()), ..binding_spec(&[]) }
}

#[test]
fn a_pair_shares_a_descriptor_only_on_one_binding() {
    let pair = |register| format!("Texture2D video : register(t0); SamplerState state : register({register});");
    let Some(together) = hlsl(&pair("s0"), "video.Sample(state, uv)") else { return };
    assert_eq!(summary(&together.request(&binding_spec(&[]))), ["0:0 combined video0"]);
    let apart = hlsl(&pair("s1"), "video.Sample(state, uv)").unwrap();
    assert_eq!(summary(&apart.request(&binding_spec(&[]))), ["0:0 sampled-image video0", "0:1 sampler video0"]);
}

#[test]
fn the_twin_differs_in_its_image_alone() {
    let Some(built) = Built::fragment(VIDEO, "texture(video, uv)") else { return };
    let plan = built.plan(&binding_spec(&[])).unwrap();
    let texture = Texture {
        format: TexelFormat::Rgba8Unorm,
        shape: TextureShape::Flat,
        size: Size::new(1, 1),
        layers: vec![Blob::new([0; 4])],
        rows: Vec::new(),
        filter: Filter::Linear,
    };
    let mut twin = plan.request(&[Feed::Texture(texture.clone())], &TARGET);
    assert_eq!(twin.bindings[0].elements, [Resource::Texture(texture)]);
    twin.bindings[0].elements = vec![Resource::Video(video(0))];
    assert_eq!(twin, plan.request(&[Feed::Video(video(0))], &TARGET));
}

#[test]
fn a_shared_sampler_converts_unless_it_is_bound_with_the_other_texture() {
    let shared = |register| {
        let textures = "Texture2D video : register(t0); Texture2D logo : register(t1);";
        hlsl(&format!("{textures} SamplerState s : register({register});"), "video.Sample(s, uv) * logo.Sample(s, uv)")
    };
    let Some(alone) = shared("s2") else { return };
    assert_eq!(
        summary(&alone.request(&binding_spec(&[])))[1..],
        ["0:1 sampled-image Flat-linear", "0:2 sampler video0"]
    );
    assert_has(&alone.plan(&binding_spec(&[])).unwrap().host_setup()[2], &["also uses that sampler on `logo`"]);
    let with_logo = shared("s1").unwrap().request(&binding_spec(&[]));
    assert_eq!(summary(&with_logo), ["0:0 sampled-image video0", "0:1 combined Flat-linear"]);
}

#[test]
fn colliding_registers_are_a_finding_and_the_rules_still_get_their_variables() {
    let declarations =
        "cbuffer C : register(b0) { float4 tint; }; Texture2D video : register(t0); SamplerState s : register(s0);";
    let Some(built) = hlsl(declarations, "video.Sample(s, uv) * tint") else { return };
    assert_has(
        &built.refusal(&binding_spec(&[])),
        &["Misfit", "`C` (uniform-buffer)", "`video`", "collide on the binding 0:0"],
    );
    let found = Images::resolve(&built.reflection, &[ImageRef::Only]).unwrap().ycbcr();
    assert_eq!((found[0].image.label(), found[0].samplers[0].label()), ("video".to_owned(), "s".to_owned()));
}

#[test]
fn the_applications_layout_is_used_or_the_misfit_named() {
    use DescriptorKind::{CombinedImageSampler as Combined, UniformBuffer};
    let declaration = "layout(set = 1, binding = 0) uniform sampler2D video[2];";
    let Some(built) = Built::fragment(declaration, "texture(video[1], uv)") else { return };
    let fitting = built.request(&layout(&[("1:0", Combined, 3), ("0:4", UniformBuffer, 1)]));
    assert_eq!(summary(&fitting), ["0:4 uniform-buffer buffer", "1:0 combined video0 video0 video0"]);
    assert_has(&built.refusal(&layout(&[("0:1", Combined, 2)])), &["Misfit", "swapped", "vk::binding(1, 0)"]);
    assert_has(&built.refusal(&layout(&[("1:0", Combined, 1)])), &["Misfit", "needs 2 descriptors"]);
    assert_has(&built.refusal(&layout(&[("1:0", UniformBuffer, 2)])), &["Misfit", "has a uniform-buffer"]);
    assert_has(&built.refusal(&layout(&[("1:0", Combined, 2), ("1:0", Combined, 2)])), &["Mistake", "twice"]);
}

#[test]
fn unnamed_elements_take_the_first_image() {
    let Some(built) = Built::fragment("layout(binding = 0) uniform sampler2D v[3];", "texture(v[1], uv)") else {
        return;
    };
    let naming = |elements: &[u32]| BindingSpec {
        images: elements.iter().map(|it| image("v", Some(*it))).collect(),
        ..BindingSpec::default()
    };
    assert_eq!(summary(&built.request(&naming(&[1, 2]))), ["0:0 combined video0 video0 video1"]);
    assert_has(&built.refusal(&naming(&[3])), &["Mistake", "no element 3"]);
    assert_has(&built.refusal(&naming(&[1, 1])), &["Mistake", "twice"]);
}

#[test]
fn plane_views_are_not_ycbcr() {
    let planes = "layout(binding = 0) uniform sampler2DArray luma; layout(binding = 1) uniform sampler2DArray chroma;";
    let Some(built) = Built::fragment(planes, "texture(luma, uv.xyx) + texture(chroma, uv.xyx)") else { return };
    let images = vec![ImageRef::Planes(crate::planner::Planes::Views(
        ["luma", "chroma"].map(|name| name.parse().unwrap()).into(),
    ))];
    assert_eq!(Images::resolve(&built.reflection, &images).unwrap().ycbcr(), []);
    let binding_spec = BindingSpec { images, ..BindingSpec::default() };
    assert_eq!(summary(&built.request(&binding_spec)), ["0:0 combined plane0", "0:1 combined plane1"]);
    assert_eq!(built.plan(&binding_spec).unwrap().arrayed(), [true]);
    assert_has(
        &built.refusal(&BindingSpec { images: vec![ImageRef::Only], ..binding_spec }),
        &["Mistake", "several textures"],
    );
}

#[test]
fn other_resources_get_stand_ins_and_unused_ones_nothing() {
    let declarations = "layout(binding = 1) uniform sampler3D lut; layout(binding = 2) uniform utexture2D ids;
        layout(binding = 3) uniform sampler point; layout(binding = 4) uniform samplerCube sky;
        layout(binding = 5) uniform sampler2DShadow shadow; layout(binding = 6) uniform samplerBuffer table;
        layout(binding = 0) uniform Unused { float x; }; layout(binding = 7) uniform sampler2DMS unusedToo;";
    let colour = "texture(video, uv) + texture(lut, uv.xyx) + texture(usampler2D(ids, point), uv)
        + texture(sky, uv.xyx) + texture(shadow, uv.xyx) + texelFetch(table, 0)";
    let Some(built) = Built::fragment(&format!("{VIDEO} {declarations}"), colour) else { return };
    let expected = [
        "0:0 combined video0",
        "0:1 combined Volume-linear",
        "0:2 sampled-image Flat-nearest",
        "0:3 sampler Flat-nearest",
        "0:4 combined Cube-linear",
        "0:5 combined Flat-nearest",
        "0:6 uniform-texel-buffer Line-linear",
    ];
    assert_eq!(summary(&built.request(&binding_spec(&[("x", &[1.0])]))), expected);
    assert_has(
        &built.refusal(&BindingSpec { images: vec![image("lut", None)], ..binding_spec(&[]) }),
        &["Mistake", "2D texture"],
    );
}

#[test]
fn a_resource_that_cannot_be_supplied_is_named() {
    let declarations = format!("{VIDEO} layout(binding = 1) uniform sampler2DMS scene;");
    let Some(built) = Built::fragment(&declarations, "texture(video, uv) + texelFetch(scene, ivec2(0), 0)") else {
        return;
    };
    assert_has(&built.refusal(&binding_spec(&[])), &["NotRunnable", "`scene` (0:1) is a multisampled image"]);
}

#[test]
fn a_video_with_a_declared_format_is_a_finding() {
    let Some(mut built) = Built::fragment(VIDEO, "texture(video, uv)") else { return };
    // GLSL cannot say this of a sampled image.
    built.reflection.variables[0].image.as_mut().unwrap().format = rspirv::spirv::ImageFormat::Rgba16f;
    assert_has(&built.refusal(&binding_spec(&[])), &["Misfit", "`video` (0:0)", "Rgba16f"]);
}
