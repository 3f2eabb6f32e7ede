//! What `check` knows of a build from its source, added to the results of the run.

use itertools::Itertools;

use chromacheck_engine::case::{Case, Variant};
use chromacheck_engine::executor::Driver;
use chromacheck_engine::results::{Blame, Results, Status, TestResult};
use chromacheck_engine::verdict::Ending;
use chromacheck_oracle::colour::Effect;

use super::examine::rule_check_of;
use super::options::CheckOptions;
use super::rule_check::{Entry, RuleChecker};
use crate::lint::{BindingFault, KnownCause};

/// Applies the rules to a skipped test. They need no device, so a missing device feature does not excuse the shader.
pub fn apply_rules_to_skipped(result: &mut TestResult, entry: &Entry, drivers: &[Driver]) {
    let Some(rule_check) = rule_check_of(entry, result) else { return };
    let lacks_stage = drivers.iter().any(|driver| driver.device.lacks_stage(entry.source.stage).is_some());
    if result.ending.is_none() && result.rules.is_empty() && (lacks_stage || !rule_check.diagnostics.is_empty()) {
        let ending = Ending::NotRendered(std::mem::take(&mut result.message));
        (result.ending, result.message) = (ending.special(false), ending.message());
    }
    if !rule_check.diagnostics.is_empty() {
        result.rules = rule_check.diagnostics.iter().map(|it| it.finding.rule.to_string()).unique().collect();
        (result.status, result.blame, result.baseline_outcome) = (Status::Fail, Some(Blame::Shader), None);
    }
}

/// Adds to a failure what in the source causes it, where the compiler or the layout shows only the symptom.
pub fn add_causes(result: &mut TestResult, entry: &Entry, case: &Case, checker: &RuleChecker) {
    let is_its = |(variant, _): &&(Variant, _)| variant.compiler == result.compiler;
    let Some((variant, rule_check)) = entry.builds.iter().find(is_its).filter(|_| result.status == Status::Fail) else {
        return;
    };
    let causes = match rule_check {
        Some(rule_check) => {
            // The message of a collision says all there is to say.
            let faults = rule_check.binding_faults(case, variant);
            faults.iter().filter(|it| !matches!(it, BindingFault::Collision(_))).map(KnownCause::from).collect()
        }
        None => Vec::from_iter(KnownCause::of(&variant.job(&entry.source), checker.compilers)),
    };
    if rule_check.is_none() && !causes.is_empty() {
        let evidence = "it compiles once its textures and samplers are left apart".to_owned();
        (result.blame, result.evidence) = (Some(Blame::Shader), Some(evidence));
    }
    let more: String = causes.iter().map(|cause| format!("\n{cause}")).collect();
    result.message += &more;
    result.message_without_rules = result.message_without_rules.take().map(|it| format!("{it}{more}").into());
}

/// The results as they are stored, with each driver hazard among the warnings. The terminal lists those by themselves.
pub fn with_hazards<'a>(results: &Results, subjects: impl Iterator<Item = (&'a Entry, &'a Case)>) -> Results {
    let mut results = results.clone();
    for (entry, case) in subjects {
        for result in results.results.iter_mut().filter(|it| it.case() == case.name) {
            let hazards = rule_check_of(entry, result).into_iter().flat_map(|it| &it.hazards);
            result.warnings.extend(hazards.map(|hazard| hazard.one_line()));
        }
    }
    results
}

/// The run measures the colour of any shader but one that `check` has already found to return the sample.
pub fn add_unchanged_colour(result: &mut TestResult, case: &Case, options: &CheckOptions) {
    if options.output.is_none() && case.output.swizzle().is_some() && result.max_error.is_some() {
        result.colour.get_or_insert_with(|| Effect::Unchanged.to_string().into());
    }
}
