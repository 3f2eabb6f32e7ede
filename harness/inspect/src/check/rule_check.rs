//! Checks one entry point under one compiler against the YCbCr rules, before anything is rendered.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use chromacheck_case::{Case, Presence, Variant};
use chromacheck_compilers::causes::{BindingFault, KnownCause, binding_faults, code_of, uncombined};
use chromacheck_compilers::opengl::{Dialect, Translation};
use chromacheck_compilers::{CompileOutcome, CompilerKind, Compilers, DebugBuilds, Source, dxc_profile};
use chromacheck_core::frame::Format;
use chromacheck_core::model::{Slot, VariableRef};
use chromacheck_rules::{Concern, Diagnostic, Rule};
use chromacheck_spirv::planner::ImageRef;
use chromacheck_spirv::{EntryPoint, Module, Reflection, Specialization, YcbcrImage, name_match};

use super::builds::Builds;
use crate::lint::{Origin, ReflectedEntry, inspect};

pub struct RuleCheck {
    pub module: Module,
    pub reflection: Reflection,
    pub images: Vec<YcbcrImage>,
    /// The broken rules.
    pub diagnostics: Vec<Diagnostic>,
    pub hazards: Vec<Diagnostic>,
}

impl RuleCheck {
    /// A view of one plane is an ordinary texture, to which the YCbCr rules do not apply.
    fn exempt(&mut self, planes: &[VariableRef]) {
        let slots =
            planes.iter().flat_map(|plane| self.reflection.candidates(Some(plane))).map(|it| it.slot).collect_vec();
        self.diagnostics.retain(|it| !slots.contains(&it.finding.slot));
        self.hazards.retain(|it| !slots.contains(&it.finding.slot));
    }

    pub fn breaks(&self, rule: Rule, slot: Slot) -> bool {
        self.diagnostics.iter().any(|it| it.finding.rule == Concern::Rule(rule) && it.finding.slot == slot)
    }

    pub fn specialized(&self, case: &Case) -> Specialization<'_> {
        Specialization::new(&self.module, &self.reflection, &case.binding_spec)
    }

    pub fn binding_faults(&self, case: &Case, variant: &Variant) -> Vec<BindingFault> {
        let layout = case.binding_spec.layout.as_deref().unwrap_or_default();
        binding_faults(&self.reflection, layout, &code_of(&variant.job(&case.source)))
    }

    /// The broken rules, saying of a forbidden instruction if the case's constants keep it from running.
    pub fn errors_in(&self, case: &Case) -> Vec<Diagnostic> {
        let mut errors = self.diagnostics.clone();
        for Diagnostic { finding, .. } in &mut errors {
            let is_forbidden = matches!(finding.rule, Concern::Rule(rule) if rule.unsafe_to_execute());
            if is_forbidden && let Some(settings) = self.specialized(case).why_dead(finding.index) {
                let with = if settings.is_empty() { "" } else { " with " };
                finding.explanation += &format!("; this code is dead{with}{}", settings.iter().join(" and "));
                finding.is_dead = true;
            }
        }
        errors
    }
}

/// An entry point that uses the video.
pub struct Entry {
    pub source: Source,
    /// The `RuleCheck` is `None` if the compiler rejected the source, died or lacks a feature; the run will say which.
    pub builds: Vec<(Variant, Option<RuleCheck>)>,
    /// The compilers that the user did not ask for and that cannot take this shader, each with the reason.
    pub left_out: Vec<(String, String)>,
}

/// The compiler's log of a source that it does not take.
#[derive(Debug)]
struct Rejection(String);

impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "it does not compile:\n{}", self.0)
    }
}

impl Entry {
    /// Source that does not compile is a result, which the run will give. Any other error is bad input.
    fn add_refused(&mut self, variant: &Variant, error: anyhow::Error) -> Result<()> {
        ensure!(error.is::<Rejection>(), "{}: {error:#}", variant.compiler);
        self.builds.push((variant.clone(), None));
        Ok(())
    }

    pub fn rule_check(&self, compiler: &str) -> Option<&RuleCheck> {
        self.builds.iter().find(|(variant, _)| variant.compiler == compiler)?.1.as_ref()
    }

    /// The broken rules of every build, and then the driver hazards.
    pub fn diagnostics(&self, case: &Case) -> Vec<Diagnostic> {
        let rule_checks = || self.builds.iter().filter_map(|(_, rule_check)| rule_check.as_ref());
        let errors = rule_checks().flat_map(|it| it.errors_in(case));
        errors.chain(rule_checks().flat_map(|it| it.hazards.clone())).collect()
    }
}

pub struct RuleChecker<'a> {
    pub path: &'a Path,
    pub compilers: &'a Compilers,
    pub format: Option<Format>,
}

impl RuleChecker<'_> {
    /// Says so if the shader is taken for OpenGL's, since Vulkan would not take it.
    pub fn note_on_dialect(&self, builds: &Builds) -> Option<String> {
        let source = &builds.sources[0];
        let dialect = Dialect::of(source)?;
        let is_translated = |it: &Variant| Translation::was_used(source, &self.compilers.compile(&it.job(source)));
        builds.variants.iter().any(is_translated).then(|| format!("it is read as OpenGL source, in {dialect}"))
    }

    /// The likely reason why a vertex shader in the same file does not compile.
    pub fn advice_on_vertex(&self, builds: &Builds) -> Option<&'static str> {
        let (source, variant) = builds.vertex.as_ref()?;
        let is_shared = builds.sources[0].contents == source.contents;
        let has_defines = is_shared && variant.build.flags.iter().any(|flag| flag.starts_with("-D"));
        (has_defines && self.module(source, variant).is_err())
            .then_some("the vertex shader does not compile (--vertex-flags=-UNAME drops a define that it inherits)")
    }

    /// `videos` get a conversion, and `planes` are views of single planes.
    pub fn entries(&self, builds: &Builds, videos: &[VariableRef], planes: &[VariableRef]) -> Result<Vec<Entry>> {
        let wanted = &[planes, videos].concat();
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
        let mut entries: Vec<_> =
            chosen.iter().map(|(source, _)| self.entry(source, &builds.variants, wanted)).try_collect()?;
        let rule_checks = entries.iter_mut().flat_map(|entry| &mut entry.builds).flat_map(|(_, rule_check)| rule_check);
        rule_checks.for_each(|rule_check| rule_check.exempt(planes));
        Ok(entries)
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
        let mut left_out = Vec::new();
        for variant in variants {
            let first = entry.builds.iter().find_map(|(_, rule_check)| rule_check.as_ref());
            let rule_check = self.inspect(source, variant, wanted, true).and_then(|rule_check| {
                let other =
                    rule_check.as_ref().zip(first).and_then(|(rule_check, first)| other_texture(rule_check, first));
                other.map_or(Ok(rule_check), |mismatch| Err(anyhow!(mismatch)))
            });
            match rule_check {
                Ok(rule_check) => entry.builds.push((variant.clone(), rule_check)),
                Err(error) if variant.presence == Presence::Required => entry.add_refused(variant, error)?,
                Err(error) => left_out.push((variant, error)),
            }
        }
        if entry.builds.iter().all(|(_, rule_check)| rule_check.is_none()) && !left_out.is_empty() {
            let (variant, error) = left_out.remove(0);
            entry.add_refused(variant, error)?;
        }
        entry.left_out = left_out.iter().map(|(variant, why)| (variant.compiler.clone(), format!("{why:#}"))).collect();
        Ok(entry)
    }

    /// Compiles the source. An error when the source is at fault, and `None` when the compiler is.
    fn module(&self, source: &Source, variant: &Variant) -> Result<Option<Module>> {
        let job = variant.job(source);
        let compiled = self.compilers.compile(&job);
        match &compiled.outcome {
            CompileOutcome::Module(spirv) => Ok(Some(Module::parse(spirv)?)),
            CompileOutcome::Rejected => {
                bail!(Rejection(KnownCause::after_log(&job, &|job| self.compilers.compile(job))))
            }
            CompileOutcome::Invalid { reason, .. }
                if variant.build.kind == CompilerKind::Spirv && compiled.step == 0 =>
            {
                bail!("it is not valid SPIR-V: {reason}")
            }
            CompileOutcome::Error(reason) => bail!("{reason}"),
            _ => Ok(None),
        }
    }

    /// Quicker, since the findings get no places in the source. `None` unless there is a module with those images.
    pub fn try_out(&self, source: &Source, variant: &Variant, images: &[ImageRef]) -> Option<RuleCheck> {
        let (mut videos, mut planes) = (Vec::new(), Vec::new());
        for image in images {
            match image {
                ImageRef::Variable { variable, .. } => videos.push(variable.clone()),
                ImageRef::Planes(views) => planes.extend_from_slice(views.variables()),
                ImageRef::Only | ImageRef::Converted(_) => {}
            }
        }
        let mut rule_check = self.inspect(source, variant, &[&planes[..], &videos].concat(), false).ok()??;
        rule_check.exempt(&planes);
        Some(rule_check)
    }

    /// For a build that fails since DXC cannot combine a pair as it is marked, the same build with the pair apart.
    pub fn uncombined(&self, source: &Source, variant: &Variant, images: &[ImageRef]) -> Option<RuleCheck> {
        let job = variant.job(source);
        KnownCause::of(&job, &|job| self.compilers.compile(job))?;
        self.try_out(source, &Variant::new(variant.compiler.clone(), uncombined(&job)?.build), images)
    }

    fn inspect(
        &self,
        source: &Source,
        variant: &Variant,
        wanted: &[VariableRef],
        with_places: bool,
    ) -> Result<Option<RuleCheck>> {
        let Some(module) = self.module(source, variant)? else { return Ok(None) };
        let (job, kind) = (variant.job(source), variant.build.kind);
        // A compiler's only entry point is the one that was asked for, though it may have been renamed.
        let sole = module.entry_point(source.stage, None).ok().filter(|_| job.compilers().next().is_some());
        let entry = sole.map_or_else(|| module.entry_point(source.stage, source.entry.as_deref()), Ok)?;
        let debug = (kind != CompilerKind::Spirv).then(|| DebugBuilds::new(&job, self.compilers));
        let subject = ReflectedEntry::new(&module, &entry, debug.as_ref())?;
        let subject = if with_places { subject } else { subject.without_places() };
        let compiler = self.compilers.toolchain().compiler(&variant.compiler).ok().filter(|_| debug.is_some());
        let api = Translation::converting_api(source, &self.compilers.compile(&job));
        let origin = Origin {
            path: self.path,
            language: source.language,
            compiler,
            then: &variant.build.then,
            format: self.format,
            api,
        };
        let found = inspect(&origin, std::slice::from_ref(&subject), wanted)?;
        let reflection = subject.reflection;
        Ok(Some(RuleCheck {
            module,
            reflection,
            images: found.images,
            diagnostics: found.errors,
            hazards: found.hazards,
        }))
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
