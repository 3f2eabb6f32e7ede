//! A stand-alone reproducer: one C file that does what the renderer does for these requests, and nothing else.
//!
//! The helpers come from `templates/`, less the parts that are not used. `choose_features` and `run` are generated.

mod bindings;
pub mod gles;
mod pipeline;
mod requirements;
mod resources;
mod script;
mod sources;
mod syntax;
mod template;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use chromacheck_core::model::Stage;
use chromacheck_core::request::{PipelinePath, RenderRequest, SENTINEL};
use chromacheck_engine::executor::Comparisons;

use script::Script;
use template::Part;

/// The script that runs a reproducer under a drm-shim.
pub const UNDER_SHIM: &str = "under-shim.sh";

/// The shader of `storage-write` has an image and a buffer.
const PLANE_WRITER_BINDINGS: usize = 2;

/// What the specification permits for one pixel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PermittedPixel {
    pub exact: [f32; 4],
    /// For each legal answer, the low and the high end of R, G, B and A. With none the pixel is not judged.
    /// A channel from minus to plus infinity may hold anything, a NaN too.
    pub alternatives: Vec<[[f32; 2]; 4]>,
}

/// A module that breaks a rule although its pixels are right. The C program must report a failure for it too.
pub struct InvalidModule<'a> {
    pub stage: Stage,
    pub rules: &'a [String],
}

/// The reproducer's files by name. `permitted` has the pixels of each request's target, row by row from the top.
///
/// The requests share one command buffer, as in `Renderer::render_sequence`.
pub fn files(
    requests: &[RenderRequest],
    permitted: &[Vec<PermittedPixel>],
    invalid: Option<InvalidModule>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let areas = requests.iter().map(|request| request.target.area());
    ensure!(!requests.is_empty() && areas.eq(permitted.iter().map(Vec::len)), "each pixel needs its permitted answers");
    let mut script = Script::default();
    let features = requirements::statements(requests)?;
    let mut targets = Vec::new();
    for (number, request) in (1..).zip(requests) {
        if requests.len() > 1 {
            script.paragraph(&format!("==== Step {number} of {} ====", requests.len()));
        }
        targets.push(pipeline::render(&mut script, request)?);
    }
    judge(&mut script, &targets, permitted);
    if let Some(InvalidModule { stage, rules }) = invalid {
        let module = requests[0].program.stages.iter().find(|it| it.stage == stage).context("the shader is missing")?;
        let [loaded, kept] =
            [&stage.to_string(), "invalid"].map(|stem| script.file_name(stem, "spv", module.spirv.to_vec()));
        script
            .statement(&format!("passed &= is_replaced({loaded}, {kept}, {});", syntax::string(&rules.join(" and "))));
    }
    script.statement("return passed;");
    Ok(assemble(script, requests, &features))
}

/// The files of a reproducer that draws nothing. `gpu` is the variable, with its value, that the shim takes the GPU from.
pub fn undrawn_files(
    Comparisons { own, controls }: &Comparisons,
    gpu: Option<(&str, &str)>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut script = Script::default();
    script.uses(Part::Statistics);
    let requests = own.iter().chain(controls.iter().flatten().flatten()).cloned().collect_vec();
    let features = requirements::statements(&requests)?;
    let build = |script: &mut Script, title: &str, pair: &[RenderRequest; 2]| {
        let mut built = Vec::new();
        for (request, model) in pair.iter().zip(["as the test has it", "with RGB_IDENTITY"]) {
            script.paragraph(&format!("==== {title}, {model} ===="));
            built.push(pipeline::build(script, request)?);
        }
        script.paragraph("Compare.");
        // Not `statement`, which may break a line at a comma.
        script.line(&format!("puts(\"{title}, with the model's matrix against RGB_IDENTITY:\");"));
        script.statement(&format!("if ({})", pipeline::differ(pair[0].pipeline, &built[0], &built[1])));
        anyhow::Ok(built.swap_remove(0))
    };
    let conclude = |script: &mut Script, passed: bool, finding: &str| {
        script.statement(&format!("    return verdict({passed}, \"{finding}\");"));
    };
    let once = build(&mut script, "The shader", own)?;
    conclude(&mut script, true, "Built: some sample is converted");
    if let Some([repeated, control]) = controls {
        let often = build(&mut script, "The shader with each sample repeated", repeated)?;
        conclude(&mut script, true, "Built: the statistics are coarse");
        if own[0].pipeline != PipelinePath::Whole {
            script.statement(r#"puts("The shader against the one with each sample repeated:");"#);
            script.statement(&format!("if (!{})", pipeline::differ(own[0].pipeline, &once, &often)));
            conclude(&mut script, true, "Built: on this path the statistics do not see the samples");
        }
        build(&mut script, "The control, which takes those samples from a plain sampler2D", control)?;
        conclude(&mut script, false, "Not converted");
    }
    script.statement(r#"return verdict(true, "Built: cannot tell whether it converts");"#);
    let choice = gpu.map(|(variable, value)| format!("export {variable}=\"${{{variable}:-{value}}}\"\n"));
    let launcher = template::UNDER_SHIM.replace("# $GPU\n", &choice.unwrap_or_default());
    Ok(assemble(script, &requests, &features).into_iter().chain([(UNDER_SHIM.to_owned(), launcher.into())]).collect())
}

fn assemble(script: Script, requests: &[RenderRequest], features: &str) -> Vec<(String, Vec<u8>)> {
    let most = |count: fn(&RenderRequest) -> usize| requests.iter().map(count).fold(1, usize::max).to_string();
    let source = template::source(
        &template::OF_VULKAN,
        &script.uses,
        &[
            ("$SENTINEL", SENTINEL.iter().join(", ")),
            ("$MAX_SETS", most(|request| request.set_count() as usize)),
            ("$MAX_WRITES", most(|request| request.resources().count().max(PLANE_WRITER_BINDINGS))),
            ("$FEATURES", syntax::indent(features)),
            ("$RUN", syntax::indent(script.body.trim())),
        ],
    );
    let texts = [("repro.c", &*source), ("Makefile", template::MAKEFILE), ("CMakeLists.txt", template::CMAKE_LISTS)];
    texts.into_iter().map(|(name, text)| (name.to_owned(), text.into())).chain(script.files).collect()
}

fn judge(script: &mut Script, targets: &[String], permitted: &[Vec<PermittedPixel>]) {
    script.uses(Part::Pixels);
    script.paragraph("Run it all, and compare.");
    script.statement("submit_and_wait();");
    std::mem::take(&mut script.after_submission).iter().for_each(|statement| script.statement(statement));
    compare(script, targets, permitted);
}

/// Declares `passed`, which says whether each target holds what is permitted.
fn compare(script: &mut Script, targets: &[String], permitted: &[Vec<PermittedPixel>]) {
    script.statement("bool passed = true;");
    for (number, (target, pixels)) in (1..).zip(targets.iter().zip(permitted)) {
        let expected = script.file_name("expected", "bin", pixels.iter().flat_map(encode).collect());
        let picture = if targets.len() == 1 { "actual".to_owned() } else { format!("actual-{number}") };
        script.statement(&format!("passed &= judge(&{target}, {expected}, \"{picture}.ppm\");"));
    }
}

/// Encodes a pixel with the layout of `struct Expected` in the templates.
fn encode(pixel: &PermittedPixel) -> Vec<u8> {
    let count = pixel.alternatives.len() as u32;
    [bytemuck::bytes_of(&pixel.exact), bytemuck::bytes_of(&count), bytemuck::cast_slice(&pixel.alternatives)].concat()
}
