//! REPORT.md, ready to paste into a tracker.

use ash::vk;
use itertools::{Itertools, iproduct};

use chromacheck_case::{Content, Image, Output};
use chromacheck_core::model::Language;
use chromacheck_core::request::{Api, FrameSource, PipelinePath};
use chromacheck_engine::results::DeviceRecord;
use chromacheck_engine::verdict::Ending;
use chromacheck_report::markdown::{block, span};
use chromacheck_rules::{Construct, host};

use super::owned_test::OwnedTest;
use super::passages::{self, Passage, Sampling};
use super::reduced::{MODULE_FILE, Reduced};
use super::sample::Sample;
use super::shrink::{AxisTrial, Effect, Shrunk};
use super::title::title;
use super::{Reproducer, gles, privacy};
use crate::c_program::UNDER_SHIM;

const ON_THE_CPU: &str = "No Apple device drew this: SPIRV-Cross's Metal source ran on the CPU, against a stand-in for \
    Metal's library. The program is for MoltenVK, and has not been run there.";

/// Issue trackers limit a report's length, and the full text is in the folder.
const MOST_LINES_QUOTED: usize = 150;

pub fn text(reproducer: &Reproducer) -> String {
    let report = Report(reproducer);
    // What is left in a reduced module is what the fault needs.
    let modules = reproducer.reduced().map(|reduced| &reduced.spirv).into_iter().chain(reproducer.module());
    let sample = { modules }.find_map(|module| Sample::of(module, &reproducer.subject.case));
    let shrinking = reproducer.shrunk.as_ref().map(|shrunk| report.what_matters(shrunk)).unwrap_or_default();
    let sections = [
        ("Versions", report.versions()),
        ("Steps", report.steps()),
        ("Expected", report.expected(sample.as_ref())),
        ("Actual", report.actual()),
        ("Backtrace", report.backtrace()),
        ("Whose fault it is", report.blame()),
        ("What matters", shrinking),
        ("Shader", report.shaders()),
        ("Reduced module", report.reduced_module()),
    ];
    let sections = sections.into_iter().filter(|(_, paragraphs)| !paragraphs.is_empty());
    let sections = sections.map(|(title, paragraphs)| format!("## {title}\n\n{}\n", paragraphs.join("\n\n")));
    format!("# {}\n\n{}", title(reproducer, sample.as_ref(), |text| report.public(text)), { sections }.join("\n"))
}

/// The summary of shrinking, as plain text for the terminal.
pub fn shrinking(reproducer: &Reproducer, shrunk: &Shrunk) -> Vec<String> {
    Report(reproducer).summary(shrunk, str::to_owned)
}

#[derive(Clone, Copy)]
struct Report<'a>(&'a Reproducer);

impl Report<'_> {
    fn public(self, text: &str) -> String {
        let includes = &self.0.recorded.includes;
        let by_length = includes.flags.iter().sorted_by_key(|(typed, _)| std::cmp::Reverse(typed.len()));
        let absolute = by_length.filter(|(typed, _)| privacy::has_absolute_path(typed));
        privacy::without_paths(&absolute.fold(text.to_owned(), |text, (typed, new)| text.replace(typed, new)), includes)
    }

    fn span(self, text: &str) -> String {
        span(&self.public(text))
    }

    fn block(self, language: &str, text: &str) -> String {
        let more =
            text.lines().count().checked_sub(MOST_LINES_QUOTED + 1).map(|more| format!("({} more lines)", more + 1));
        block(language, &self.public(&text.lines().take(MOST_LINES_QUOTED).chain(more.as_deref()).join("\n")))
    }

    fn versions(self) -> Vec<String> {
        let Reproducer { recorded, subject, parts, .. } = self.0;
        let DeviceRecord { api, name, driver_name, driver_version, driver_info, api_version, layers, .. } =
            &recorded.device;
        let environment = &recorded.environment;
        let used = |name: &String| {
            self.0.has_modules() && parts.builds.iter().any(|(job, _)| job.compilers().any(|(used, _)| used == name))
        };
        let compilers = environment.compilers.iter().filter(|it| used(&it.name));
        let rows = [
            ("Device", format!("{name}, {} {api_version}", api.title())),
            ("Driver", format!("{driver_name} {driver_version} ({driver_info})").replace(" ()", "")),
            ("Layers", layers.join(", ")),
            ("Compiler", compilers.map(|it| format!("{} {}", it.name, it.version)).join(", ")),
            ("Platform", environment.platform.clone()),
            ("Found by", format!("chromacheck {}", environment.harness)),
            ("Test", format!("{}/{}/{}", subject.case.name, self.0.public_variant().label, subject.scenario.name)),
        ];
        let rows = rows.into_iter().filter(|(_, value)| !value.is_empty());
        vec![rows.map(|(key, value)| format!("- {key}: {}", self.span(&value))).join("\n")]
    }

    fn steps(self) -> Vec<String> {
        let Reproducer { result, parts, subject, .. } = self.0;
        let run = |before: &str| format!("In the attached folder:\n\n    {before}make run");
        let program = "It needs a C compiler and the Vulkan headers and loader. `DEVICE=NAME` chooses the device. \
                       It prints expected against actual, and fails unless every pixel is right.";
        let mut steps = match &parts.draws {
            _ if self.0.fails_to_compile() => {
                vec![run(""), "It runs the compiler, and fails when that does.".to_owned()]
            }
            Err(ending) => vec![format!("There is no program to run: {}", self.span(&ending.message()))],
            Ok(_) if self.0.is_gles() => vec![run(""), gles::HOW_TO_RUN.to_owned()],
            Ok(_) if !result.drawn => self.steps_under_a_shim(),
            Ok(_) if self.0.fails_by_rule_alone() => {
                vec![
                    run(""),
                    format!("{program} It also fails until `compile.sh` makes another module than this invalid one."),
                ]
            }
            Ok(_) if result.fault.is_none() && !(result.rules.is_empty() && result.validation.is_empty()) => vec![
                run("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "),
                format!("{program} The exit code does not depend on what the validation layers print."),
            ],
            Ok(_) => vec![run(""), program.to_owned()],
        };
        if parts.draws.is_ok() && self.0.planned_for.api == Api::Metal {
            steps.push(ON_THE_CPU.to_owned());
        }
        if cfg!(windows) && parts.draws.is_ok() && result.drawn && !self.0.is_gles() {
            steps.push("On Windows: `cmake -B build`, then `cmake --build build --target run`.".to_owned());
        }
        if self.0.is_unsafe_to_run() {
            steps.push("**Take care:** this module was not rendered, since it can take a driver down.".to_owned());
        }
        if parts.draws.is_ok() {
            let OwnedTest { scenario, .. } = subject;
            let given = scenario.injected.as_ref().unwrap_or(&scenario.images);
            let state = if self.0.is_gles() { gles::state } else { state };
            let earlier = scenario.earlier.iter().flatten().map(|image| format!("- Drawn first: {}", state(image)));
            let [from, to] = scenario.target.uv;
            let target = format!("- Target: {}, RGBA32F, uv from {from} to {to}", scenario.target.size);
            let path = (scenario.pipeline != PipelinePath::Whole).then(|| format!("- Pipeline: {}", scenario.pipeline));
            let images = given.iter().map(|it| format!("- Image: {}", state(it)));
            steps.push(earlier.chain(images).chain(path).chain([target]).join("\n"));
        }
        steps
    }

    fn steps_under_a_shim(self) -> Vec<String> {
        let names = self.0.recorded.mesa_gpu().map(|gpu| (gpu.manifest_name(), gpu.shim_name()));
        let (manifest, shim) = names.unwrap_or(("ICD.json".to_owned(), "libNAME_noop_drm_shim.so".to_owned()));
        vec![
            "This was found under a drm-shim, with no GPU: pipelines were built, and no pixel was judged.".to_owned(),
            format!("In the attached folder:\n\n    sh {UNDER_SHIM} PATH/{manifest} PATH/{shim}"),
            "It needs a C compiler and the Vulkan headers and loader. `make run` does the same on a real GPU."
                .to_owned(),
        ]
    }

    fn expected(self, sample: Option<&Sample>) -> Vec<String> {
        let Reproducer { result, parts, subject, .. } = self.0;
        if self.0.fails_to_compile() {
            let expected = match parts.draws {
                _ if subject.variant.expect.compile_error => "The compiler rejects the source.",
                Err(Ending::Rejected(_)) => "A module that passes spirv-val.",
                _ => "A module that passes spirv-val, or else an error that says what is wrong with the source.",
            };
            return vec![expected.to_owned()];
        }
        if self.0.is_gles() {
            return match result.ending.is_of_compiler() || subject.variant.expect.compile_error {
                true => vec!["The driver refuses the source, which glslang does not accept as GLSL ES.".to_owned()],
                false => gles::expected(result.ending.has_picture()),
            };
        }
        let findings = parts.record.findings.iter().unique_by(|finding| finding.rule).map(|finding| {
            let (rule, line) = (finding.rule, finding.index + 1);
            let says = format!("{}. It is broken in line {line} of `module.txt`:", rule.summary());
            format!("{}\n\n{}", Passage::of_rule(rule.vuid(), &says), self.block("", &finding.instruction))
        });
        let mistake = subject
            .case
            .host_mistake
            .map(host::of_mistake)
            .map(|it| format!("`{}` is kept. Here, {}.", it.rule, it.explanation));
        let has_failed_to_run = result.status.is_bad() && !result.ending.has_picture() && result.fault.is_none();
        let outcome = match subject.case.output {
            _ if parts.draws.is_err() => "A module whose bindings can be given the descriptors of a Y'CbCr image.",
            _ if !result.rules.is_empty() => {
                "While a rule is broken, any result is lawful. With none broken, the video is converted."
            }
            _ if has_failed_to_run && !result.drawn => {
                "The pipeline is created, since the module passes spirv-val and breaks no rule for Y'CbCr images."
            }
            _ if has_failed_to_run => {
                "The pipeline is created and draws `expected.png`, since the module passes spirv-val and breaks no rule \
                 for Y'CbCr images."
            }
            _ if !result.drawn => {
                "The pipeline builds, and its statistics differ from those with `RGB_IDENTITY`, since only one of the \
                 two applies a matrix."
            }
            Output::Swizzle(_) => {
                "Each pixel is within the permitted precision of `expected.png`, which is computed from the \
                 specification and not by a driver."
            }
            Output::Custom | Output::Auto => {
                "Each pixel is near `expected.png`, which the same SPIR-V draws from an RGBA texture of the frame, \
                 converted as the specification says."
            }
        };
        let is_in_doubt =
            |sample: &&Sample| has_failed_to_run && parts.draws.is_ok() && sample.oddity_of_module().is_none();
        let validity = sample.filter(is_in_doubt).map(|_| passages::on_validity());
        // Once a rule is broken, no other passage binds the driver.
        let passages = validity.into_iter().chain(self.passages(sample)).filter(|_| result.rules.is_empty());
        findings.chain(mistake).chain([outcome.to_owned()]).chain(passages.unique().map(|it| it.to_string())).collect()
    }

    fn passages(self, sample: Option<&Sample>) -> Vec<Passage> {
        let Reproducer { result, subject, device, .. } = self.0;
        let driver = device.present.as_ref().filter(|_| self.0.shrunk.is_ok()).or(device.described.as_ref());
        let sampling = |image| Sampling {
            image,
            device: driver.map(|driver| &driver.device),
            is_projective: sample.is_some_and(|sample| sample.has(Construct::Projective)),
        };
        let faults = result.fault.into_iter().chain(result.second_fault);
        iproduct!(faults, &subject.scenario.images)
            .flat_map(|(it, image)| passages::on_fault(it, sampling(image)))
            .collect()
    }

    fn backtrace(self) -> Vec<String> {
        let Some(Ok(backtrace)) = &self.0.backtrace else { return Vec::new() };
        vec![
            "By gdb. Each offset is from the start of its file in memory.".to_owned(),
            self.block("", &backtrace.text()),
        ]
    }

    fn reduced_module(self) -> Vec<String> {
        let Some(Reduced { assembly, sizes: [before, after], has_same_meaning, .. }) = self.0.reduced() else {
            return Vec::new();
        };
        let meaning = if *has_same_meaning {
            "From an RGBA texture it draws exactly what the whole module draws."
        } else {
            "It may draw another picture, so only the creation of its pipeline counts."
        };
        let account = format!(
            "spirv-reduce took the module from {before} instructions to {after}. It passes spirv-val, and fails in the same \
             way. {meaning} To use it, first run `cp {MODULE_FILE} {}`.",
            self.0.loaded_as()
        );
        vec![account, self.block("", assembly)]
    }

    fn actual(self) -> Vec<String> {
        let Reproducer { result, parts, pictures, .. } = self.0;
        let message =
            if result.message.is_empty() { "Every pixel is right.".into() } else { self.block("", &result.message) };
        let layers = result.validation.iter().unique_by(|it| &it.id).map(|it| format!("{}: {}", it.id, it.text));
        let layers = Some({ layers }.join("\n")).filter(|said| !said.is_empty());
        let log = Some(&parts.record.log).filter(|log| !log.is_empty() && !self.0.fails_to_compile());
        let parts = [
            Some(message),
            pictures.as_ref().map(|_| "See `actual.png`. In `diff.png`, wrong pixels are red to white.".to_owned()),
            layers.map(|said| format!("The validation layers say:\n\n{}", self.block("", &said))),
            log.map(|log| format!("The compiler says:\n\n{}", self.block("", log))),
        ];
        parts.into_iter().flatten().collect()
    }

    /// The blame as the run recorded it, since this machine may lack the drivers or compilers for some controls.
    fn blame(self) -> Vec<String> {
        let Reproducer { recorded, parts, .. } = self.0;
        // That a compiler has failed needs no evidence beyond its own words.
        let blamed =
            recorded.result.blame.zip(recorded.result.evidence.as_ref()).filter(|_| !self.0.fails_to_compile());
        let blamed = blamed
            .map(|(blame, evidence)| format!("**{blame}**\n\n{}", self.block("", &evidence.replace("; ", ";\n"))));
        let advice = parts.record.advice.iter().map(|advice| format!("The cure:\n\n{}", self.block("", advice)));
        blamed.into_iter().chain(advice).collect()
    }

    fn summary(self, shrunk: &Shrunk, quote: impl Fn(&str) -> String) -> Vec<String> {
        let now = &self.0.subject.scenario.name;
        let (tried, untried): (Vec<_>, Vec<_>) =
            shrunk.trials.iter().partition(|trial| trial.any(|effect| *effect != Effect::Untried));
        let needed = tried.iter().filter(|trial| !trial.any(|effect| *effect == Effect::Remains));
        let irrelevant = tried.iter().filter(|trial| !trial.any(|effect| matches!(effect, Effect::Goes(_))));
        let with_value = |trial: &&AxisTrial| format!("{} {}", trial.axis, quote(&trial.value));
        let renamed = (*now != shrunk.from).then(|| format!("{} to {}", quote(&shrunk.from), quote(now)));
        let lines = [
            ("Shrunk from", renamed.unwrap_or_default()),
            ("It does not need", shrunk.dropped_flags.iter().map(|flag| quote(flag)).join(", ")),
            ("Of the values that were tried, it shows only with", needed.map(with_value).join(", ")),
            ("It shows with every value that was tried of", irrelevant.map(|trial| trial.axis).join(", ")),
            ("No other could be tried for", untried.iter().map(with_value).join(", ")),
        ];
        lines.into_iter().filter(|(_, text)| !text.is_empty()).map(|(start, text)| format!("{start} {text}.")).collect()
    }

    fn what_matters(self, shrunk: &Shrunk) -> Vec<String> {
        let trials = shrunk.trials.iter().map(|AxisTrial { axis, value, effects }| {
            let effects = effects.iter().map(|(other, effect)| match effect {
                Effect::Remains => format!("{other}: the same"),
                Effect::Goes(instead) => format!("{other}: **{instead}**"),
                Effect::Untried => format!("{other}: could not be tried"),
            });
            format!("- {axis} {}; {}", self.span(value), { effects }.join("; "))
        });
        let list = (!shrunk.trials.is_empty()).then(|| {
            format!("Changing one thing at a time, at the first size of the frame:\n\n{}", { trials }.join("\n"))
        });
        self.summary(shrunk, |text| self.span(text)).into_iter().chain(list).collect()
    }

    fn shaders(self) -> Vec<String> {
        let description = Some(&self.0.subject.case.description).filter(|it| !it.is_empty()).map(|it| self.span(it));
        let shaders = self.0.placed().into_iter().flat_map(|placed| {
            let source = &placed.job.source;
            let commands = placed.steps.commands.iter().map(shell_words::join).join("\n");
            let text = String::from_utf8_lossy(&source.contents);
            [
                Some(self.span(&format!("{}/{}", placed.steps.folder, source.name))),
                (source.language != Language::Spirv).then(|| self.block(&source.language.to_string(), &text)),
                (self.0.has_modules() && !commands.is_empty()).then(|| self.block("sh", &commands)),
            ]
        });
        description.into_iter().chain(shaders.flatten()).collect()
    }
}

impl Reproducer {
    pub(super) fn fails_to_compile(&self) -> bool {
        use Ending::{CompilerCrashed, CompilerTimedOut, InvalidSpirv, Rejected};
        matches!(self.parts.draws, Err(Rejected(_) | InvalidSpirv(_) | CompilerCrashed(_) | CompilerTimedOut(_)))
    }

    /// Whether the test fails only because it breaks a rule, its pixels being right by luck.
    pub(super) fn fails_by_rule_alone(&self) -> bool {
        let Self { result, parts, .. } = self;
        result.status.is_bad() && result.is_lucky() && !parts.record.findings.is_empty()
    }

    pub(super) fn is_unsafe_to_run(&self) -> bool {
        !self.subject.case.execute && self.parts.record.findings.iter().any(|it| it.is_unsafe_to_execute())
    }
}

/// An image and its sampler, in Vulkan's names.
fn state(Image { frame, sampler }: &Image) -> String {
    let content = if matches!(frame.content, Content::File { .. }) { "a file".into() } else { frame.content_name() };
    let [x, y] = sampler.siting.map(vk::ChromaLocation::from);
    let (model, range) =
        (vk::SamplerYcbcrModelConversion::from(sampler.model), vk::SamplerYcbcrRange::from(sampler.range));
    let [filter, chroma_filter] = [sampler.filter, sampler.chroma_filter].map(vk::Filter::from);
    let when = |holds: bool, text: &str| if holds { format!(", {text}") } else { String::new() };
    [
        format!("`{}` {} ({content}), {} tiling", frame.format.vk_name(), frame.size, frame.tiling),
        when(frame.disjoint, "disjoint"),
        when(frame.source != FrameSource::Upload, &format!("source {}", frame.source)),
        when(frame.layers > 1, &format!("layer {} of {}", frame.layer, frame.layers)),
        format!("\n  - Conversion: `{model:?}`, `{range:?}`, chroma offsets `{x:?}` and `{y:?}`, chroma filter `{chroma_filter:?}`"),
        when(sampler.force_explicit, "`forceExplicitReconstruction`"),
        when(sampler.swap_chroma != frame.format.cr_first(), "R and B swizzled"),
        format!("\n  - Sampler: filter `{filter:?}`"),
    ]
    .concat()
}
