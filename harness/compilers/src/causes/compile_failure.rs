//! Why a shader does not compile, where the cause is a known mistake in declaring a YCbCr image.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use regex::Regex;

use chromacheck_core::model::{DescriptorKind, Language, Stage, text};
use chromacheck_spirv::{Module, Reflection, Variable};

use super::bindings::{BindingFault, binding_faults};
use super::scan::without_comments;
use crate::{CompileJob, CompileOutcome, Compiled, CompilerKind, explain, included};

const ATTRIBUTE: &str = "combinedImageSampler";

type Compile<'a> = &'a dyn Fn(&CompileJob) -> Arc<Compiled>;

pub struct KnownCause {
    pub cause: String,
    pub fix: String,
}

/// A mistake that is known by a pattern in the log together with one in the code.
struct KnownMistake {
    language: Language,
    log: &'static str,
    code: &'static str,
    cause: &'static str,
    fix: &'static str,
}

const MISTAKES: [KnownMistake; 8] = [
    KnownMistake {
        language: Language::Hlsl,
        log: r"combinedImageSampler\]\] attribute is missing for descriptor set",
        code: "",
        cause: "`[[vk::combinedImageSampler]]` joins a texture and a sampler only if both have it and both are on one \
                binding",
        fix: "Put `[[vk::combinedImageSampler]]` and the same `[[vk::binding]]` on the texture and on a sampler that \
              serves it alone.",
    },
    KnownMistake {
        language: Language::Hlsl,
        log: "'combinedImageSampler' attribute only applies to",
        code: r"\b(?:Texture2D|SamplerState)\b[^;(){}]*\w\s*\[",
        cause: "DXC cannot combine an array with `[[vk::combinedImageSampler]]`",
        fix: "Declare each element by itself, with its own sampler and binding; or use an array of \
              `vk::SampledTexture2D` (DXC 1.9.2607 or later) or of `Sampler2D` (slangc).",
    },
    KnownMistake {
        language: Language::Hlsl,
        log: "(?:unknown type name|no template named) 'Sampler2D",
        code: "",
        cause: "`Sampler2D` is Slang's combined image sampler, which DXC does not have",
        fix: "Under `#ifndef __SLANG_COMPILER__`, declare a `Texture2D` and a `SamplerState`, with \
              `[[vk::combinedImageSampler]]` and the same `[[vk::binding]]` on both.",
    },
    KnownMistake {
        language: Language::Hlsl,
        log: "named 'SampledTexture2D",
        code: "",
        cause: "`vk::SampledTexture2D` needs DXC 1.9.2607 or later",
        fix: "Use a newer DXC, or declare a `Texture2D` and a `SamplerState`, with `[[vk::combinedImageSampler]]` and \
              the same `[[vk::binding]]` on both.",
    },
    KnownMistake {
        language: Language::Glsl,
        log: "Y2YEXT|GL_EXT_YUV_target|syntax error, unexpected IDENTIFIER|'texture\\w*' : no matching overloaded",
        code: r"\b__samplerExternal2DY2YEXT\b",
        cause: "chromacheck takes a `__samplerExternal2DY2YEXT` only outside every `#if`, and only as the argument of a \
                lookup",
        fix: "Check a copy that declares it so, and passes it to no macro or function of its own.",
    },
    KnownMistake {
        language: Language::Glsl,
        log: "syntax error, unexpected IDENTIFIER|texture2DRect",
        code: r"#\s*(?:define.*|if[^#]*(?:#\s*(?:define|extension|else)[^#]*)*)\bsampler2DRect\b",
        cause: "chromacheck takes a `sampler2DRect` only as a uniform that no macro declares, outside every `#if`",
        fix: "Choose the shader's `sampler2D` branch with -D, or check a copy that has only the one branch.",
    },
    KnownMistake {
        language: Language::Glsl,
        log: "samplerExternal|syntax error, unexpected IDENTIFIER|'texture\\w*' : no matching overloaded function",
        code: r"(?s)#\s*version\s+4\d\d.*\bsamplerExternalOES\b",
        cause: "an external sampler is OpenGL ES's way to read video, and Vulkan has none",
        fix: "Declare a `sampler2D` and drop the `#extension`. The application gives it an immutable sampler with a \
              YCbCr conversion.",
    },
    KnownMistake {
        language: Language::Glsl,
        log: "sampler constructor must appear at point of use",
        code: "",
        cause: "a texture and a sampler are joined in the shader, which gives no `sampler2D` that can be passed on, and \
                never a YCbCr conversion",
        fix: "Declare the video as one `uniform sampler2D`, and sample that variable.",
    },
];

impl KnownCause {
    /// `None` also when the job compiles.
    pub fn of(job: &CompileJob, compile: Compile) -> Option<Self> {
        let compiled = compile(job);
        match compiled.outcome {
            CompileOutcome::Rejected => Self::of_mistake(job, &compiled.log),
            CompileOutcome::Invalid { spirv: None, .. } if compiled.step == 0 => {
                Self::of_pairs(&reflection(&uncombined(job)?, compile, job.source.stage)?)
            }
            _ => None,
        }
    }

    /// The log of a job that gave no module, and after it the cause if that is known.
    pub fn after_log(job: &CompileJob, compile: Compile) -> String {
        let log = explain(&job.source, &compile(job));
        [log].into_iter().chain(Self::of(job, compile).map(|cause| cause.to_string())).join("\n")
    }

    fn of_mistake(job: &CompileJob, log: &str) -> Option<Self> {
        let code = code_of(job).join("\n");
        let is_in = |pattern, text| Regex::new(pattern).expect("the patterns are constant").is_match(text);
        let mut mistakes = MISTAKES.iter().filter(|it| it.language == job.source.language);
        let KnownMistake { cause, fix, .. } = mistakes.find(|it| is_in(it.log, log) && is_in(it.code, &code))?;
        Some(Self { cause: (*cause).to_owned(), fix: (*fix).to_owned() })
    }

    /// What keeps DXC from combining a pair on one binding, of which it says only that it "failed to legalize".
    fn of_pairs(split: &Reflection) -> Option<Self> {
        let has_pair = |fault: &BindingFault| matches!(fault, BindingFault::Collision(all) if all.iter().any(|it| it.kind == DescriptorKind::Sampler));
        if let Some(collision) = binding_faults(split, &[], &[]).into_iter().find(has_pair) {
            return Some((&collision).into());
        }
        let users =
            |sampler: &Variable| split.textures().filter(|it| split.samplers_of(it).contains(&sampler)).collect();
        split.variables.iter().find_map(|sampler| {
            let users: Vec<&Variable> = users(sampler);
            let own = users.iter().find(|texture| texture.slot == sampler.slot)?.label();
            let other = users.iter().find(|texture| texture.slot != sampler.slot)?.label();
            Some(Self {
                cause: format!("`{}` is combined with `{own}`, so it cannot sample `{other}` too", sampler.label()),
                fix: format!("Give `{own}` a sampler that serves it alone."),
            })
        })
    }
}

impl From<&BindingFault> for KnownCause {
    fn from(fault: &BindingFault) -> Self {
        Self { cause: fault.to_string(), fix: fault.fix() }
    }
}

impl fmt::Display for KnownCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cause: {}\nfix: {}", self.cause, self.fix)
    }
}

/// The shader and its includes, without their comments.
pub fn code_of(job: &CompileJob) -> Vec<String> {
    let files = [job.source.contents.clone()].into_iter().chain(included(&job.source, &job.build.flags));
    files.map(|contents| without_comments(&text::decode(&contents))).collect()
}

/// The same DXC job with `[[vk::combinedImageSampler]]` turned into an attribute that means nothing, so that the
/// textures and samplers can be seen apart. `None` if the code has no such attribute.
pub fn uncombined(job: &CompileJob) -> Option<CompileJob> {
    let mut job = (job.build.kind == CompilerKind::Dxc).then(|| job.clone())?;
    job.build.flags.retain(|flag| flag != "-WX" && flag != "/WX");
    job.build.flags.push(format!("-D{ATTRIBUTE}=ignored"));
    code_of(&job).iter().any(|code| code.contains(ATTRIBUTE)).then_some(job)
}

fn reflection(job: &CompileJob, compile: Compile, stage: Stage) -> Option<Reflection> {
    let CompileOutcome::Module(spirv) = &compile(job).outcome else { return None };
    let module = Module::parse(spirv).ok()?;
    module.reflect(&module.entry_point(stage, None).ok()?).ok()
}
