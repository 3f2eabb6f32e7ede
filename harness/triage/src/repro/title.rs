//! A bug report's title: whose it is, the instruction, and the effect.

use itertools::Itertools;

use chromacheck_case::Scenario;
use chromacheck_compilers::CompileOutcome;
use chromacheck_core::frame::Format;
use chromacheck_core::model::{ColourModel, Language, Stage};
use chromacheck_core::request::{FrameSource, PipelinePath, Step};
use chromacheck_engine::results::{Blame, DeathCause, Detour, Status, TestResult};
use chromacheck_engine::verdict::Ending;
use chromacheck_oracle::reference::Fault;
use chromacheck_report::markdown::{plain_or_span, span};

use super::Reproducer;
use super::sample::Sample;
use super::shrink::Effect;

const MOST_CHARACTERS_QUOTED: usize = 110;
/// A frame that stays larger than this through shrinking needs its size.
const USUAL_SIDE: u32 = 64;

/// In Markdown. `public` takes the user's paths out of a text.
pub fn title(reproducer: &Reproducer, sample: Option<&Sample>, public: impl Fn(&str) -> String) -> String {
    let Reproducer { result, subject, recorded, parts, .. } = reproducer;
    let quoted = |text: &str| {
        let line = public(text.lines().next().unwrap_or_default());
        let cut = line.char_indices().nth(MOST_CHARACTERS_QUOTED).map(|(at, _)| format!("{}…", &line[..at]));
        plain_or_span(&cut.unwrap_or(line))
    };
    let name = recorded.mesa_gpu().map_or(recorded.device.short_name(), |gpu| gpu.driver.name);
    let (compiler, driver) = (plain_or_span(&subject.variant.compiler), plain_or_span(name));
    let function = reproducer.backtrace.iter().flatten().find_map(|backtrace| backtrace.function());
    let place = function.map(|function| format!(" in {}", quoted(function))).unwrap_or_default();
    if reproducer.fails_to_compile() {
        let build = reproducer.placed().swap_remove(0).job.build;
        let whole = build.to_string();
        let flags = if build.then.is_empty() { whole.split_once(' ').map(|(_, flags)| flags) } else { Some(&*whole) };
        let flags = flags.map(|flags| format!(" with {}", span(&public(flags))));
        let description = Some(&subject.case.description).filter(|it| !it.is_empty());
        let description = description.map(|it| format!(" ({})", quoted(it))).unwrap_or_default();
        // The report goes to the makers of the step that fails, or that wrote what the next one rejects.
        let (job, compiled) = &parts.builds[0];
        let is_refusal = matches!(compiled.outcome, CompileOutcome::Invalid { spirv: None, .. });
        let steps = &job.build.then[..compiled.step.min(job.build.then.len())];
        let translator = steps.iter().rev().nth(1).filter(|it| is_refusal && it.output() != Language::Spirv);
        let compiler = translator.or(steps.last()).map_or(compiler, |step| plain_or_span(step.program()));
        let (failure, language) = (compile_failure(reproducer, &quoted), language_name(subject.case.source.language));
        return format!("{compiler}: {failure}{place} on {}{}{description}", language, flags.unwrap_or_default());
    }
    let done =
        if reproducer.is_gles() { external_sample(reproducer, &quoted) } else { what_is_done(reproducer, sample) };
    let what = format!("{done}{} {}{place}", path(&subject.scenario), effect(result, &quoted));
    match (recorded.result.blame, &parts.draws, result.rules.last()) {
        (Some(Blame::Application), _, Some(rule)) => format!("{} is broken, and on {driver} {what}", span(rule)),
        (_, _, Some(rule)) => format!("{compiler}: the module breaks {}, and on {driver} {what}", span(rule)),
        (_, Err(Ending::Misfit(reason)), _) => format!("{compiler}: {}", quoted(first_clause(reason))),
        (Some(Blame::Driver) | None, ..) => format!("{driver}: {what}"),
        _ if reproducer.is_gles() => format!("{what}, on {driver}"),
        (Some(Blame::Compiler), ..) => format!("{compiler}: {what} on {driver}"),
        (Some(Blame::Shader | Blame::Application | Blame::Unknown), ..) => {
            format!("{what}, from {compiler} on {driver}")
        }
    }
}

fn first_clause(text: &str) -> &str {
    text.split_once(", so ").map_or(text, |(clause, _)| clause)
}

fn language_name(language: Language) -> &'static str {
    match language {
        Language::Glsl => "GLSL",
        Language::Hlsl => "HLSL",
        Language::Slang => "Slang",
        Language::Wgsl => "WGSL",
        Language::Spirv | Language::SpirvAsm => "SPIR-V",
    }
}

fn compile_failure(Reproducer { parts, result, .. }: &Reproducer, quoted: &dyn Fn(&str) -> String) -> String {
    let failed = parts.builds.iter().find(|(_, compiled)| !matches!(compiled.outcome, CompileOutcome::Module(_)));
    match failed.map(|(job, compiled)| (job, &compiled.outcome)) {
        Some((job, CompileOutcome::Crashed(how))) => quoted(how.trim_start_matches(&format!("{}: ", job.compiler))),
        Some((_, CompileOutcome::TimedOut(_))) => "hang".to_owned(),
        Some((_, CompileOutcome::Invalid { spirv: Some(_), reason })) => format!("invalid SPIR-V, {},", quoted(reason)),
        Some((_, CompileOutcome::Invalid { reason, .. })) => quoted(reason),
        _ => quoted(result.gist()),
    }
}

/// The subject of the title's sentence. It names the format, the size and the model only where the fault may need them.
fn what_is_done(Reproducer { result, subject, shrunk, .. }: &Reproducer, sample: Option<&Sample>) -> String {
    let (image, stage) = (&subject.scenario.images[0], subject.case.source.stage);
    let may_need = |axis: &str| {
        let trial = shrunk.iter().flat_map(|shrunk| &shrunk.trials).find(|trial| trial.axis == axis);
        trial.is_none_or(|trial| !trial.any(|effect| *effect == Effect::Remains))
    };
    let format = image.frame.format;
    let video = if format != Format::NV12 || may_need("format") { format.vk_name() } else { "a YCbCr image" };
    let model = (image.sampler.model != ColourModel::Bt709).then(|| format!("under {}", image.sampler.model.title()));
    if result.death.as_ref().is_some_and(|death| death.step == Step::CreatingResources) {
        return [format!("creating the image and the sampler for {video}")].into_iter().chain(model).join(" ");
    }
    if let Some(oddity) = sample.and_then(Sample::oddity_of_module).filter(|_| !result.ending.has_picture()) {
        return format!("a module with {oddity}");
    }
    let size = image.frame.size;
    let size = (shrunk.is_ok() && size.width.max(size.height) > USUAL_SIDE).then(|| format!("of {size}"));
    let instruction = sample.map_or("a read".to_owned(), |sample| sample.instruction(&subject.case));
    let circumstances = sample.into_iter().flat_map(Sample::circumstances).map(str::to_owned);
    let stage = (stage != Stage::Fragment).then(|| format!("in the {stage} stage"));
    [format!("{instruction} of {video}")]
        .into_iter()
        .chain(size)
        .chain(model)
        .chain(circumstances)
        .chain(stage)
        .join(" ")
}

/// The same on OpenGL ES, where the module says nothing of what the driver compiled.
fn external_sample(Reproducer { subject, .. }: &Reproducer, quoted: &dyn Fn(&str) -> String) -> String {
    let fourcc = subject.scenario.images[0].frame.format.drm_fourcc().unwrap_or_default();
    format!("reading an external {fourcc} image in {}", quoted(&subject.case.name))
}

/// The source and the pipeline path, unless they are the ordinary ones. Shrinking drops those that the fault does not need.
fn path(scenario: &Scenario) -> String {
    let source = Some(scenario.images[0].frame.source).filter(|&source| source != FrameSource::Upload);
    let pipeline = Some(scenario.pipeline).filter(|&pipeline| pipeline != PipelinePath::Whole);
    let words =
        source.map(Detour::Source).into_iter().chain(pipeline.map(Detour::Pipeline)).map(Detour::words).join(" and ");
    if words.is_empty() { words } else { format!(", {words},") }
}

fn effect(result: &TestResult, quoted: &dyn Fn(&str) -> String) -> String {
    if let Some(death) = &result.death {
        let during = if death.step == Step::BuildingPipeline { " in pipeline creation" } else { "" };
        return match &death.cause {
            DeathCause::Crashed(crash) => format!("crashes{during} with {}", crash.exit),
            DeathCause::DeviceLost(_) => format!("loses the device{during}"),
            DeathCause::TimedOut(_) => format!("hangs{during}"),
        };
    }
    let particulars = result.particulars.as_deref().unwrap_or_default();
    match (result.fault, result.status) {
        // These faults come in many forms.
        (Some(fault @ (Fault::WrongSiting | Fault::WrongMatrix | Fault::BitShift | Fault::ChannelOrder)), _)
            if result.second_fault.is_none() && !particulars.is_empty() =>
        {
            format!("{}: {}", picture(fault, result), quoted(first_clause(particulars)))
        }
        (Some(fault), _) => [fault].into_iter().chain(result.second_fault).map(|it| picture(it, result)).join(" and "),
        _ if result.is_built() => "builds".to_owned(),
        _ if result.ending.has_picture() && !result.has_wrong_pixels() => "draws the right picture".to_owned(),
        (None, Status::Crash) => "crashes".to_owned(),
        (None, Status::Timeout) => "hangs".to_owned(),
        _ if !result.rules.is_empty() => "was not tried".to_owned(),
        _ => format!("fails with {}", quoted(result.complaint.as_deref().unwrap_or(result.gist()))),
    }
}

fn picture(fault: Fault, result: &TestResult) -> String {
    // A fault has no symptom if it is unexplained, or in a shader's own arithmetic, which has no reproducer.
    let error = || format!("returns values up to {:.1}/255 out", result.max_error.unwrap_or_default());
    fault.entry().symptom.map_or_else(error, str::to_owned)
}
