//! What a module that keeps the rules may do, and some driver is known to get wrong.

use std::iter::successors;

use itertools::Itertools;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ImageOperands, Op};

use chromacheck_core::model::Stage;
use chromacheck_core::model::words::words;
use chromacheck_spirv::{
    Access, Id, MAX_DEPTH, Module, Operands, Reflection, Variable, YcbcrImage, has_operand, is_sample,
};

use super::finding::Finding;

words! {
    pub enum Construct as "construct" {
        /// Any sample.
        Sample = "sample",
        Gradient = "gradient",
        MinLod = "min-lod",
        Sparse = "sparse",
        Projective = "projective",
        RelaxedPrecision = "relaxed-precision",
        SamplerParameter = "sampler-parameter",
        /// A function call in a module with the debug information of glslang's `-gV`.
        DebugInfoCall = "debug-info-call",
        PatchTessCoord = "patch-tess-coord",
        /// A sampler that is a parameter by itself, and not as a member of a structure.
        BareParameter = "bare-parameter",
        Bias = "bias",
        Fetch = "fetch",
        Size = "size",
        /// A sample of an array's element.
        Element = "element",
        /// A sample of an element that may be other than the first.
        LaterElement = "later-element",
        OutsideFragment = "outside-fragment",
    }
}

impl Construct {
    /// Whether this use of `image`, by a shader of `stage`, has the construct.
    fn is_in(self, access: &Access, image: &Variable, stage: Stage, module: &Module) -> bool {
        let (sample, handle) = (&module.instructions[access.instruction], &access.handle);
        let is_relaxed = |id| module.has(id, None, Decoration::RelaxedPrecision);
        match self {
            Self::Fetch => sample.op() == Op::ImageFetch,
            Self::Size => matches!(sample.op(), Op::ImageQuerySize | Op::ImageQuerySizeLod),
            _ if !is_sample(sample) => false,
            Self::Sample => true,
            Self::Bias => has_operand(sample, ImageOperands::BIAS),
            Self::Element => !image.arrays.is_empty(),
            Self::LaterElement => {
                !image.arrays.is_empty() && (handle.chosen_by.is_some() || handle.path.iter().any(|&index| index > 0))
            }
            Self::OutsideFragment => stage != Stage::Fragment,
            Self::Gradient => has_operand(sample, ImageOperands::GRAD),
            Self::MinLod => has_operand(sample, ImageOperands::MIN_LOD),
            Self::Sparse => sample.class.opname.contains("Sparse"),
            Self::Projective => sample.class.opname.contains("Proj"),
            // A sample takes its precision from the variable that it samples too.
            Self::RelaxedPrecision => sample.result_id.into_iter().chain([image.id]).any(is_relaxed),
            Self::SamplerParameter => is_from_parameter(sample.id(0), module),
            // glslang makes each sampler in a structure a variable, with its path for a name.
            Self::BareParameter => is_from_parameter(sample.id(0), module) && !image.label().contains('.'),
            Self::DebugInfoCall | Self::PatchTessCoord => false,
        }
    }

    /// The first instruction that has a construct which is no part of a sample.
    fn first_in(self, module: &Module) -> Option<usize> {
        match self {
            Self::DebugInfoCall => {
                module.all(Op::ExtInstImport).find(|it| it.text(0) == Some("NonSemantic.Shader.DebugInfo.102"))?;
                module.instructions.iter().position(|it| it.op() == Op::FunctionCall)
            }
            Self::PatchTessCoord => {
                let is_it = |id| {
                    module.decoration(id, None, Decoration::BuiltIn) == Some(&[Operand::BuiltIn(BuiltIn::TessCoord)])
                };
                let (id, _) =
                    module.variables().find(|&(id, _)| is_it(id) && module.has(id, None, Decoration::Patch))?;
                module.index_of(id)
            }
            _ => None,
        }
    }

    fn explanation(self, image: &str) -> String {
        let sampled = |manner| format!("`{image}` is sampled{manner}");
        match self {
            Self::Sample => sampled(""),
            Self::Bias => sampled(" with a bias"),
            Self::Fetch => format!("a texel is fetched from `{image}`"),
            Self::Size => format!("`{image}` is asked its size"),
            Self::Element => format!("an element of the array `{image}` is sampled"),
            Self::LaterElement => format!("an element of `{image}` that may not be the first is sampled"),
            Self::OutsideFragment => sampled(" outside a fragment shader"),
            Self::Gradient => sampled(" with gradients"),
            Self::MinLod => sampled(" with a minimum level of detail"),
            Self::Sparse => sampled(" with a residency query"),
            Self::Projective => sampled(" projectively"),
            Self::RelaxedPrecision => sampled(" at relaxed precision"),
            Self::SamplerParameter | Self::BareParameter => sampled(" through a function's parameter"),
            Self::DebugInfoCall => "a function is called in a module with NonSemantic.Shader.DebugInfo.102".to_owned(),
            Self::PatchTessCoord => "the tessellation coordinate is decorated with `Patch`".to_owned(),
        }
    }
}

/// Each use of one of the `wanted` constructs, in the order of the code.
pub fn constructs(
    module: &Module,
    reflection: &Reflection,
    images: &[YcbcrImage],
    wanted: &[Construct],
) -> Vec<Finding<Construct>> {
    let finding = |construct: Construct, index, video, image: &Variable| Finding {
        explanation: construct.explanation(&image.label()),
        ..Finding::new(construct, module, index, video, image, "")
    };
    let mut findings = Vec::new();
    for video in images {
        // Variables on one slot alias one descriptor.
        for image in reflection.textures().filter(|texture| texture.slot == video.image.slot) {
            let accesses = reflection.accesses.iter().filter(|access| access.handle.variable == image.id);
            let uses = accesses.cartesian_product(wanted);
            let having = uses.filter(|(access, it)| it.is_in(access, image, reflection.entry.stage, module));
            let having = having.map(|(access, &construct)| (construct, access.instruction)).unique();
            findings.extend(having.map(|(construct, index)| finding(construct, index, video, image)));
        }
    }
    for (video, &construct) in images.iter().take(1).cartesian_product(wanted) {
        // The instruction is not the image's, so it is not to be looked for at the image's declaration.
        findings.extend(
            construct
                .first_in(module)
                .map(|index| Finding { op: None, ..finding(construct, index, video, &video.image) }),
        );
    }
    findings.sort_by_key(|finding| finding.index);
    findings
}

fn is_from_parameter(sampled_image: Id, module: &Module) -> bool {
    let behind = |it: &&Instruction| match it.op() {
        Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract => {
            module.definition(it.id(0))
        }
        _ => None,
    };
    successors(module.definition(sampled_image), behind).take(MAX_DEPTH).any(|it| it.op() == Op::FunctionParameter)
}
