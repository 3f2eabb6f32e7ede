//! Ties a failure to one of the faults in docs/findings.md, so that a user's own case is told of its workaround.
//!
//! A match changes no status and no blame. It needs the same driver or compiler, the same blame and the same symptom.
//! The version may differ, since a fault is seldom confined to the one that it was seen in.

use regex::Regex;

use chromacheck_compilers::CompilerKind::{self, Dxc, Glslang, Shaderc, Slangc};
use chromacheck_core::frame::Format;
use chromacheck_core::request::{FrameSource, Step};
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::{Construct, DriverHazard};

use crate::results::{Blame, Clue, Detour, DeviceRecord, EndingKind, KnownFinding, Status, TestResult};

/// What a result does not say of its test.
pub struct Setting<'a> {
    pub device: &'a DeviceRecord,
    pub compiler: CompilerKind,
    pub source: &'a str,
    pub format: Option<Format>,
}

#[derive(Clone, Copy)]
enum Symptom {
    CrashesInPipeline,
    Crashes,
    Refuses,
    DrawsWrongly,
    CrashesOrDrawsWrongly,
    Draws(Fault),
    WrongFrom(FrameSource),
    CompilerDies,
    /// The compiler gives no valid module, and its log has this.
    Logs(&'static str),
    AddsImageFormat,
}

use Symptom::*;

/// How each of rules' driver hazards shows in a result.
const HAZARDS: [(&str, Symptom); 24] = [
    ("nvidia-gradient", CrashesInPipeline),
    ("nvidia-min-lod", CrashesInPipeline),
    ("nvidia-sparse", CrashesInPipeline),
    ("nvidia-projective", Refuses),
    ("nvidia-relaxed-precision", Refuses),
    ("nvidia-sampler-parameter", Draws(Fault::LumaOnly)),
    ("nvidia-patch-tess-coord", Refuses),
    ("lavapipe-projective", Draws(Fault::PartialSiting)),
    ("lavapipe-sparse", CrashesInPipeline),
    ("mesa-sparse", CrashesInPipeline),
    ("swiftshader-debug-info", CrashesInPipeline),
    ("swiftshader-p210", Draws(Fault::WrongSiting)),
    ("mesa-gles-array", Crashes),
    ("mesa-gles-stage", DrawsWrongly),
    ("mesa-gles-fetch", DrawsWrongly),
    ("mesa-gles-bias", Refuses),
    ("mesa-gles-size", DrawsWrongly),
    ("mesa-gles-y210", DrawsWrongly),
    ("mesa-gles-y216", DrawsWrongly),
    ("angle-lavapipe-array", Crashes),
    ("angle-lavapipe-projective", Draws(Fault::PartialSiting)),
    ("angle-nvidia-array", CrashesOrDrawsWrongly),
    ("angle-nvidia-projective", Refuses),
    ("angle-nvidia-sampler-parameter", Draws(Fault::LumaOnly)),
];

enum Owner {
    Driver(&'static str),
    /// With a pattern that the source must have.
    Compiler(&'static [CompilerKind], &'static str),
}

/// A fault that no construct of a module predicts, and that is therefore no driver hazard.
struct Signature {
    id: &'static str,
    owner: Owner,
    symptom: Symptom,
    summary: &'static str,
    workaround: &'static str,
}

/// The first that fits is taken, so one with a log comes before one that is a bare crash.
const SIGNATURES: &[Signature] = &[
    Signature {
        id: "nvidia-host-copy",
        owner: Owner::Driver("NVIDIA"),
        symptom: WrongFrom(FrameSource::HostCopy),
        summary: "NVIDIA (seen in 580.178.04, on the H100) puts every plane of a host image copy into the first",
        workaround: "Copy from a buffer.",
    },
    Signature {
        id: "swiftshader-saturated",
        owner: Owner::Driver("SwiftShader"),
        symptom: Draws(Fault::Saturated),
        summary: "SwiftShader (seen in 5.0.0) stops a converted sample at -1",
        workaround: "Clamp the sample in the shader.",
    },
    Signature {
        id: "swiftshader-identity-scale",
        owner: Owner::Driver("SwiftShader"),
        symptom: Draws(Fault::WrongScale),
        summary: "SwiftShader (seen in 5.0.0) reads up to two codes low under `rgb-identity`",
        workaround: "There is none; the error is slight.",
    },
    Signature {
        id: "swiftshader-coarse-filter",
        owner: Owner::Driver("SwiftShader"),
        symptom: Draws(Fault::CoarseFilter),
        summary: "SwiftShader (seen in 5.0.0) has too coarse filter weights in a wide frame",
        workaround: "Use a width that is a power of two.",
    },
    Signature {
        id: "dxc-noinline-pair",
        owner: Owner::Compiler(&[Dxc], r"\[noinline\]"),
        symptom: Logs("generated SPIR-V is invalid"),
        summary: "DXC (seen in 1.8 and 1.9) cannot pass a combined pair to a `[noinline]` function",
        workaround: "Let the function be inlined.",
    },
    Signature {
        id: "dxc-half-texture",
        owner: Owner::Compiler(&[Dxc], r"Texture\w+<\s*half"),
        symptom: CompilerDies,
        summary: "DXC (seen in 1.8) stops with an internal error on a texture of `half` with 16-bit types",
        workaround: "Use `float4` texels.",
    },
    Signature {
        id: "glslang-texture-in-struct",
        owner: Owner::Compiler(&[Glslang, Shaderc], r"struct\s+\w+\s*\{[^}]*Texture"),
        symptom: Logs("OpStore"),
        summary: "glslang (seen in 16.6.0) makes invalid SPIR-V of a texture in a struct, as it combines pairs",
        workaround: "Keep the texture out of structs, or compile with DXC or slangc.",
    },
    Signature {
        id: "glslang-texture-result",
        owner: Owner::Compiler(&[Glslang, Shaderc], r"Texture\w+(<[^>]*>)?\s+\w+\s*\("),
        symptom: CompilerDies,
        summary: "glslang (seen in 16.6.0) crashes on an HLSL function that returns a texture",
        workaround: "Use a global texture, or compile with DXC or slangc.",
    },
    Signature {
        id: "glslang-texture-element",
        owner: Owner::Compiler(&[Glslang, Shaderc], r"Texture\w+(<[^>]*>)?\s+\w+\s*\["),
        symptom: CompilerDies,
        summary: "glslang (seen in 16.6.0) crashes on an element of a texture array as an argument, as it combines pairs",
        workaround: "Sample the element directly, or compile with DXC or slangc.",
    },
    Signature {
        id: "slangc-half-format",
        owner: Owner::Compiler(&[Slangc], "half"),
        symptom: AddsImageFormat,
        summary: "slangc (seen in 2026.14.1) gives a texture of `half4` the image format `Rgba16f`",
        workaround: "Compile with `-default-image-format-unknown`.",
    },
    Signature {
        id: "slangc-glsl-hull",
        owner: Owner::Compiler(&[Slangc], "patchconstantfunc"),
        symptom: Logs("non-void function must return a value"),
        summary: "Through GLSL, slangc (seen in 2026.14.1) leaves a return value out of a hull shader",
        workaround: "Let slangc write SPIR-V directly.",
    },
    Signature {
        id: "slangc-glsl-domain",
        owner: Owner::Compiler(&[Slangc], "OutputPatch"),
        symptom: Logs("tessellation input array size must be"),
        summary: "Through GLSL, slangc (seen in 2026.14.1) gives a domain shader's input a size that GLSL forbids",
        workaround: "Let slangc write SPIR-V directly.",
    },
    Signature {
        id: "slangc-glsl-offset",
        owner: Owner::Compiler(&[Slangc], "Sample"),
        symptom: Logs("'textureOffsetClampARB' : no matching overloaded function"),
        summary: "Through GLSL, slangc (seen in 2026.14.1) cannot compile a sample with an offset",
        workaround: "Let slangc write SPIR-V directly.",
    },
];

impl Symptom {
    fn is_shown_by(self, result: &TestResult) -> bool {
        match self {
            CrashesInPipeline => {
                result.status == Status::Crash
                    && result.death.as_ref().is_some_and(|death| death.step == Step::BuildingPipeline)
            }
            Crashes => result.status == Status::Crash && result.ending != EndingKind::CompilerDied,
            DrawsWrongly => result.has_wrong_pixels(),
            CrashesOrDrawsWrongly => Crashes.is_shown_by(result) || DrawsWrongly.is_shown_by(result),
            Refuses => result.ending == EndingKind::Refused,
            Draws(fault) => result.has_fault(fault),
            WrongFrom(source) => {
                let is_its_path = |clue: &Clue| match clue {
                    Clue::PassesWithout { detours, .. } => detours.contains(&Detour::Source(source)),
                    _ => false,
                };
                result.has_wrong_pixels() && result.clues.iter().any(is_its_path)
            }
            CompilerDies => result.ending == EndingKind::CompilerDied && result.status == Status::Crash,
            Logs(text) => result.ending.is_of_compiler() && result.message.contains(text),
            AddsImageFormat => result.clues.contains(&Clue::ImageFormatAdded),
        }
    }
}

fn occasion(construct: Construct) -> &'static str {
    match construct {
        Construct::Sample => "the video is sampled",
        Construct::Gradient => "the video is sampled with gradients",
        Construct::MinLod => "the video is sampled with a minimum level of detail",
        Construct::Sparse => "the video is sampled with a residency query",
        Construct::Projective => "the video is sampled projectively",
        Construct::RelaxedPrecision => "the video is sampled at relaxed precision",
        Construct::Bias => "the video is sampled with a bias",
        Construct::Fetch => "a texel of the video is fetched",
        Construct::Size => "the video is asked its size",
        Construct::Element => "the video is an element of an array",
        Construct::LaterElement => "the video is a later element of an array",
        Construct::OutsideFragment => "the video is sampled outside a fragment shader",
        Construct::SamplerParameter | Construct::BareParameter => "the video is sampled through a function's parameter",
        Construct::DebugInfoCall => "a module with NonSemantic.Shader.DebugInfo.102 calls a function",
        Construct::PatchTessCoord => "the tessellation coordinate is decorated with `Patch`",
    }
}

fn is_driver(name: &str, device: &DeviceRecord) -> bool {
    [device.short_name(), &device.driver_name, &device.driver_info].iter().any(|own| own.starts_with(name))
}

pub fn known_finding(result: &TestResult, setting: &Setting) -> Option<KnownFinding> {
    let blame = result.blame.filter(|blame| matches!(blame, Blame::Driver | Blame::Compiler))?;
    let is_met = |hazard: &&DriverHazard| {
        let has_construct = hazard.construct == Construct::Sample || result.constructs.contains(&hazard.construct);
        let is_shown = HAZARDS.iter().any(|(id, symptom)| *id == hazard.id && symptom.is_shown_by(result));
        has_construct && is_shown && is_driver(&hazard.driver, setting.device)
    };
    let of_hazard = DriverHazard::all_for(setting.device.api, setting.format).find(is_met).map(|hazard| KnownFinding {
        id: hazard.id.clone(),
        summary: format!("When {}, {}", occasion(hazard.construct), hazard.consequence()),
        workaround: hazard.workaround.clone(),
    });
    let is_its_own = |owner: &Owner| match owner {
        Owner::Driver(name) => blame == Blame::Driver && is_driver(name, setting.device),
        Owner::Compiler(kinds, pattern) => {
            let has_pattern = || Regex::new(pattern).expect("the pattern is constant").is_match(setting.source);
            blame == Blame::Compiler && kinds.contains(&setting.compiler) && has_pattern()
        }
    };
    of_hazard.or_else(|| {
        let signature = SIGNATURES.iter().find(|it| it.symptom.is_shown_by(result) && is_its_own(&it.owner))?;
        let [id, summary, workaround] = [signature.id, signature.summary, signature.workaround].map(str::to_owned);
        Some(KnownFinding { id, summary, workaround })
    })
}

#[cfg(test)]
mod tests {
    use chromacheck_rules::DRIVER_HAZARDS;

    use super::*;
    use crate::results::Failure;

    fn id_on(driver: &str, result: &TestResult) -> Option<String> {
        let device = &DeviceRecord { driver_name: driver.to_owned(), ..DeviceRecord::default() };
        known_finding(result, &Setting { device, compiler: Dxc, source: "", format: None }).map(|it| it.id)
    }

    #[test]
    fn every_hazard_has_a_symptom() {
        assert!(DRIVER_HAZARDS.iter().map(|hazard| &hazard.id).eq(HAZARDS.map(|(id, _)| id)));
    }

    #[test]
    fn a_match_takes_the_driver_the_construct_the_symptom_and_the_blame() {
        let refused = TestResult {
            status: Status::Fail,
            ending: EndingKind::Refused,
            blame: Some(Blame::Driver),
            constructs: vec![Construct::Gradient, Construct::Projective],
            ..TestResult::default()
        };
        assert_eq!(id_on("NVIDIA", &refused).as_deref(), Some("nvidia-projective"));
        assert_eq!(id_on("radv", &refused), None);
        assert_eq!(id_on("NVIDIA", &TestResult { constructs: vec![Construct::Gradient], ..refused.clone() }), None);
        assert_eq!(id_on("NVIDIA", &TestResult { blame: Some(Blame::Shader), ..refused }), None);
    }

    #[test]
    fn a_host_copy_is_matched_by_its_path() {
        let from = |source| TestResult {
            status: Status::Fail,
            drawn: true,
            fault: Some(Fault::Unexplained),
            blame: Some(Blame::Driver),
            clues: vec![Clue::PassesWithout {
                detours: vec![Detour::Source(source)],
                drawn: true,
                failure: Failure::Wrong,
            }],
            ..TestResult::default()
        };
        assert_eq!(id_on("NVIDIA", &from(FrameSource::HostCopy)).as_deref(), Some("nvidia-host-copy"));
        assert_eq!(id_on("NVIDIA", &from(FrameSource::PlaneCopy)), None);
    }
}
