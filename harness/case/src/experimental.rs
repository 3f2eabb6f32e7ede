//! The `experimental` suite's builds of a construct or a stage: through Clang, naga and SPIRV-Cross.

use chromacheck_compilers::CompilerKind::{Clang, Dxc, Glslang, SpirvCross};
use chromacheck_compilers::{Build, Step};
use chromacheck_core::model::Language;
use chromacheck_rules::Rule;

use super::{Case, Expect, Variant};

/// The case with these builds in place of its own. `None` if it has none.
pub fn rebuilt(case: Case) -> Option<Case> {
    let own = case.variants.first()?;
    let variants = match case.source.language {
        Language::Wgsl => return Some(case),
        Language::Glsl => [through_glsl(own)].into_iter().chain(through_hlsl(&case, own)).collect(),
        Language::Hlsl => [through_glsl(own)].into_iter().chain(by_clang(&case, own)).collect(),
        Language::Slang | Language::Spirv | Language::SpirvAsm => return None,
    };
    Some(Case { variants, ..case })
}

fn through_glsl(own: &Variant) -> Variant {
    followed_by(own, "cross-glsl", [Step::of(SpirvCross, &[]), Step::of(Glslang, &[])])
}

/// SPIRV-Cross turns push and specialization constants into a buffer and macros, so a case that sets one does not apply.
fn through_hlsl(case: &Case, own: &Variant) -> Vec<Variant> {
    if case.binding_spec.values.keys().any(|name| name == "push" || name.starts_with("constant:")) {
        return Vec::new();
    }
    split_and_combined(followed_by(own, "cross-hlsl", [Step::of(SpirvCross, &["--hlsl"]), Step::of(Dxc, &[])]))
}

/// Clang takes DXC's flags. A case that needs some version of DXC is about DXC alone.
fn by_clang(case: &Case, own: &Variant) -> Vec<Variant> {
    if own.version.is_some() {
        return Vec::new();
    }
    let flags = if own.build.kind == Dxc { own.build.flags.clone() } else { Vec::new() };
    let build = Build { defines: own.build.defines.clone(), ..Build::plain(Clang, flags) };
    let plain = Variant::new(Clang.to_string(), build);
    let mut expect = own.expect.clone();
    // DXC writes an offset even if it is zero, and Clang does not.
    if String::from_utf8_lossy(&case.source.contents).contains("int2(0, 0)") {
        expect.rules.retain(|&rule| rule != Rule::Offset.vuid());
    }
    split_and_combined(Variant { needs: own.needs.clone(), expect, ..plain })
}

/// A build that always parts a texture from its sampler, as a declared hazard. Unless the case breaks another rule on
/// purpose, the same follows with spirv-opt's cure, so that its pixels can be judged.
fn split_and_combined(split: Variant) -> Vec<Variant> {
    let combined = split.expect.rules.is_empty().then(|| followed_by(&split, "combined", [Step::combining()]));
    let rules = [&split.expect.rules[..], &[Rule::SeparateImage.vuid()]].concat();
    [Variant { expect: Expect { rules, ..split.expect.clone() }, ..split }].into_iter().chain(combined).collect()
}

fn followed_by(variant: &Variant, label: &str, steps: impl IntoIterator<Item = Step>) -> Variant {
    Variant { label: format!("{}+{label}", variant.label), build: variant.build.followed_by(steps), ..variant.clone() }
}
