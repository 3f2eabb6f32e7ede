//! Checks one entry point under one compiler against the YCbCr rules, before anything is rendered.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use chromacheck_compilers::{
    CompileOutcome, CompilerKind, Compilers, DebugBuilds, Source, advice, dxc_profile, explain,
};
use chromacheck_core::model::{Slot, VariableRef};
use chromacheck_engine::case::{Presence, Variant};
use chromacheck_spirv::{EntryPoint, Module, Reflection, Rule, YcbcrImage, name_match};

use super::builds::Builds;
use crate::lint::{Diagnostic, Subject, inspect};

pub struct RuleCheck {
    pub reflection: Reflection,
    pub images: Vec<YcbcrImage>,
    pub diagnostics: Vec<Diagnostic>,
}

impl RuleCheck {
    pub fn breaks(&self, rule: Rule, slot: Slot) -> bool {
        self.diagnostics.iter().any(|it| (it.finding.rule, it.finding.slot) == (rule, slot))
    }
}

/// An entry point that uses the video.
pub struct Entry {
    pub source: Source,
    /// The `RuleCheck` is `None` if the compiler died or lacks a feature; the run will say which.
    pub builds: Vec<(Variant, Option<RuleCheck>)>,
    /// The compilers that the user did not ask for and that cannot take this shader, each with the reason.
    pub left_out: Vec<(String, String)>,
}

pub struct RuleChecker<'a> {
    pub path: &'a Path,
    pub compilers: &'a Compilers,
}

impl RuleChecker<'_> {
    pub fn entries(&self, builds: &Builds, wanted: &[VariableRef]) -> Result<Vec<Entry>> {
        if let Some((source, variant)) = &builds.vertex {
            self.module(source, variant).context("the vertex shader")?;
        }
        let all = builds.sources.iter().flat_map(|source| self.entry_points(source, &builds.variants[0])).collect_vec();
        let has_video = |reflection: &Reflection| {
            let references = wanted.iter().map(Some).chain(wanted.is_empty().then_some(None));
            references.flat_map(|it| reflection.candidates(it)).any(|texture| texture.used)
        };
        let mut chosen = all.iter().filter(|(_, it)| it.as_ref().is_none_or(has_video)).collect_vec();
        if chosen.is_empty() {
            // The one with the most textures gives the most helpful error.
            chosen.extend(all.iter().max_by_key(|(_, it)| it.as_ref().map(|it| it.textures().count())));
        }
        chosen.into_iter().map(|(source, _)| self.entry(source, &builds.variants, wanted)).collect()
    }

    /// The source's entry points. There may be several in a DXC library or in precompiled SPIR-V.
    fn entry_points(&self, source: &Source, variant: &Variant) -> Vec<(Source, Option<Reflection>)> {
        let Ok(Some(module)) = self.module(source, variant) else { return vec![(source.clone(), None)] };
        let is_library = dxc_profile(&variant.build.flags).is_some_and(|profile| profile.starts_with("lib_"));
        let is_ready = variant.build.kind == CompilerKind::Spirv;
        let name = source.entry.as_deref().filter(|_| is_ready);
        let entries = module.entry_points(None, name).unwrap_or_default();
        if entries.is_empty() || !(is_library || is_ready) {
            return vec![(source.clone(), entries.first().and_then(|entry| module.reflect(entry).ok()))];
        }
        let alone = |entry: &EntryPoint| {
            (
                Source { stage: entry.stage, entry: Some(entry.name.clone()), ..source.clone() },
                module.reflect(entry).ok(),
            )
        };
        entries.iter().map(alone).collect()
    }

    fn entry(&self, source: &Source, variants: &[Variant], wanted: &[VariableRef]) -> Result<Entry> {
        let mut entry = Entry { source: source.clone(), builds: Vec::new(), left_out: Vec::new() };
        for variant in variants {
            let first = entry.builds.iter().find_map(|(_, rule_check)| rule_check.as_ref());
            let rule_check = self.check(source, variant, wanted).and_then(|rule_check| {
                let other =
                    rule_check.as_ref().zip(first).and_then(|(rule_check, first)| other_texture(rule_check, first));
                other.map_or(Ok(rule_check), |mismatch| Err(anyhow!(mismatch)))
            });
            match rule_check {
                Ok(rule_check) => entry.builds.push((variant.clone(), rule_check)),
                Err(error) if variant.presence == Presence::Required => bail!("{}: {error:#}", variant.compiler),
                Err(error) => entry.left_out.push((variant.compiler.clone(), format!("{error:#}"))),
            }
        }
        if entry.builds.iter().all(|(_, rule_check)| rule_check.is_none())
            && let Some((compiler, why)) = entry.left_out.first()
        {
            bail!("{compiler}: {why}");
        }
        Ok(entry)
    }

    /// Compiles the source. An error when the source is at fault, and `None` when the compiler is.
    fn module(&self, source: &Source, variant: &Variant) -> Result<Option<Module>> {
        let compiled = self.compilers.compile(&variant.job(source));
        match &compiled.outcome {
            CompileOutcome::Module(spirv) => Ok(Some(Module::parse(spirv)?)),
            CompileOutcome::Rejected => bail!("it does not compile:\n{}", explain(source, &compiled)),
            CompileOutcome::Invalid { reason, .. } if variant.build.kind == CompilerKind::Spirv => {
                bail!("it is not valid SPIR-V: {reason}")
            }
            CompileOutcome::Error(reason) => bail!("{reason}"),
            _ => Ok(None),
        }
    }

    pub fn check(&self, source: &Source, variant: &Variant, wanted: &[VariableRef]) -> Result<Option<RuleCheck>> {
        let Some(module) = self.module(source, variant)? else { return Ok(None) };
        let (job, kind) = (variant.job(source), variant.build.kind);
        // A compiler's only entry point is the one that was asked for, though it may have been renamed.
        let sole = module.entry_point(source.stage, None).ok().filter(|_| kind != CompilerKind::Spirv);
        let entry = sole.map_or_else(|| module.entry_point(source.stage, source.entry.as_deref()), Ok)?;
        let debug = (kind != CompilerKind::Spirv).then(|| DebugBuilds::new(&job, self.compilers));
        let subject = Subject::new(&module, &entry, debug.as_ref())?;
        let found = inspect(self.path, std::slice::from_ref(&subject), wanted)?;
        let version = self.compilers.toolchain().compiler(&variant.compiler).map_or("", |it| &it.program.version);
        let diagnostics = found.findings.into_iter().map(|finding| Diagnostic {
            advice: advice(&finding, kind, version, source.language),
            shader: self.path.display().to_string(),
            compiler: Some(variant.compiler.clone()),
            finding,
        });
        Ok(Some(RuleCheck { diagnostics: diagnostics.collect(), images: found.images, reflection: subject.reflection }))
    }
}

/// Compilers number bindings differently, so one SET:BINDING can lead to two textures.
fn other_texture(rule_check: &RuleCheck, first: &RuleCheck) -> Option<String> {
    let names = || first.images.iter().filter_map(|video| video.image.name.as_deref());
    let is_known = |name: &str| names().any(|other| name_match(name, other).or(name_match(other, name)).is_some());
    let is_other_texture = |name: &str| names().count() == first.images.len() && !is_known(name);
    let stranger = rule_check.images.iter().find(|video| video.image.name.as_deref().is_some_and(is_other_texture))?;
    Some(format!("here --ycbcr leads to another texture, {}; name the image by its variable", stranger.image))
}
