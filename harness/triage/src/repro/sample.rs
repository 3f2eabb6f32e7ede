//! The sample that a report is about, as SPIR-V and the source name it.

use itertools::Itertools;

use chromacheck_case::Case;
use chromacheck_core::model::{Blob, Language};
use chromacheck_rules::{Construct, constructs};
use chromacheck_spirv::planner::Images;
use chromacheck_spirv::{Module, Op};

/// The constructs that a report has words for.
const NAMED: [Construct; 9] = {
    use Construct::*;
    [Sample, Gradient, MinLod, Sparse, Projective, RelaxedPrecision, SamplerParameter, DebugInfoCall, PatchTessCoord]
};

pub struct Sample {
    pub op: Op,
    /// What is unusual in it, or in its module.
    constructs: Vec<Construct>,
}

impl Sample {
    /// Of several samples of the video, the most unusual. `None` if the module has none.
    pub fn of(spirv: &Blob, case: &Case) -> Option<Self> {
        let module = Module::parse(spirv).ok()?;
        let named = module.entry_point(case.source.stage, case.source.entry.as_deref());
        let reflection = module.reflect(&named.or_else(|_| module.entry_point(case.source.stage, None)).ok()?).ok()?;
        // A reduced module may have lost the name by which the case finds its video.
        let images = Images::resolve(&reflection, &case.binding_spec.images).map(|images| images.ycbcr());
        let images = images.ok().or_else(|| Some(vec![reflection.resolve(None).ok()?]))?;
        let (in_samples, in_module): (Vec<_>, Vec<_>) =
            constructs(&module, &reflection, &images, &NAMED).into_iter().partition(|it| it.op.is_some());
        let sample = in_samples.chunk_by(|one, other| one.index == other.index).max_by_key(|sample| sample.len())?;
        Some(Self { op: sample[0].op?, constructs: sample.iter().chain(&in_module).map(|it| it.rule).collect() })
    }

    pub fn has(&self, construct: Construct) -> bool {
        self.constructs.contains(&construct)
    }

    /// As in "`textureGrad` (OpImageSampleExplicitLod with Grad)". It names no function that the source does not call.
    pub fn instruction(&self, case: &Case) -> String {
        let operands = self.phrases(&[(Construct::Gradient, "Grad"), (Construct::MinLod, "MinLod")]);
        let with = Some({ operands }.join(" and ")).filter(|it| !it.is_empty()).map(|it| format!(" with {it}"));
        let opcode = format!("Op{:?}{}", self.op, with.unwrap_or_default());
        let source = String::from_utf8_lossy(&case.source.contents);
        let is_called =
            |function: &String| source.split(function.as_str()).skip(1).any(|it| it.trim_start().starts_with('('));
        match self.functions(case.source.language).into_iter().find(is_called) {
            Some(function) => format!("`{function}` ({opcode})"),
            None => opcode,
        }
    }

    /// The functions of the language that compile to it, the likeliest first.
    fn functions(&self, language: Language) -> Vec<String> {
        let levels: &[_] = match self.op {
            _ if self.has(Construct::Gradient) => &[("Grad", "Grad")],
            // Outside a fragment shader, a plain sample gets an explicit level.
            Op::ImageSampleExplicitLod | Op::ImageSampleProjExplicitLod | Op::ImageSparseSampleExplicitLod => {
                &[("Lod", "Level"), ("", "")]
            }
            _ => &[("", "Bias"), ("", "")],
        };
        let when = |construct, text| if self.has(construct) { text } else { "" };
        let name = |&(glsl_level, hlsl_level): &(&str, &str)| match language {
            Language::Glsl => {
                let (is_sparse, clamp) = (self.has(Construct::Sparse), when(Construct::MinLod, "Clamp"));
                let family = if is_sparse { "sparseTexture" } else { "texture" };
                let vendor = if is_sparse || !clamp.is_empty() { "ARB" } else { "" };
                Some(format!("{family}{}{glsl_level}{clamp}{vendor}", when(Construct::Projective, "Proj")))
            }
            Language::Hlsl | Language::Slang => Some(format!("Sample{hlsl_level}")),
            Language::Wgsl => Some(format!("textureSample{hlsl_level}")),
            Language::Spirv | Language::SpirvAsm => None,
        };
        levels.iter().filter_map(name).collect()
    }

    /// What else sets it apart, each as a phrase that follows its name.
    pub fn circumstances(&self) -> impl Iterator<Item = &'static str> {
        self.phrases(&[
            (Construct::RelaxedPrecision, "at relaxed precision"),
            (Construct::SamplerParameter, "through a function's parameter"),
        ])
    }

    /// What its module has that is no part of any sample, and that some driver cannot take.
    pub fn oddity_of_module(&self) -> Option<&'static str> {
        self.phrases(&[
            (Construct::DebugInfoCall, "NonSemantic.Shader.DebugInfo.102 and a function call"),
            (Construct::PatchTessCoord, "Patch on its TessCoord"),
        ])
        .next()
    }

    fn phrases(&self, all: &'static [(Construct, &'static str)]) -> impl Iterator<Item = &'static str> {
        all.iter().filter(|&&(construct, _)| self.has(construct)).map(|&(_, phrase)| phrase)
    }
}
