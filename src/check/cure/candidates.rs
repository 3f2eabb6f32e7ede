//! Proposes cures for a shader, which `CureSearch` then tests.

use itertools::Itertools;

use chromacheck_compilers::{Build, CompilerKind, Preset, carried};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Language, Slot};
use chromacheck_engine::case::Variant;
use chromacheck_spirv::Rule;

use super::CureSearch;
use super::combine::{Spelling, combine};
use super::switch::switch;
use super::text::Texts;
use crate::check::builds::variant;
use crate::check::rule_check::RuleCheck;
use CompilerKind::{Dxc, Slangc, Spirv};

/// One kind of cure, and the ways to apply it. The first attempt that works is the one offered.
pub struct Candidate {
    pub title: String,
    pub attempts: Vec<Attempt>,
}

pub struct Attempt {
    pub texts: Texts,
    /// The attempt must work under each of these.
    pub variants: Vec<Variant>,
}

impl CureSearch<'_> {
    pub(super) fn candidates(&self, original: &Texts) -> Vec<Candidate> {
        let maker = CandidateMaker { search: self, original };
        let split = self.failing.iter().find(|failing| failing.breaks(Rule::SeparateImage));
        let combining = split.map(|failing| maker.combining(failing.rule_check)).unwrap_or_default();
        let others = self.failing.iter().filter(|failing| !failing.breaks(Rule::SeparateImage)).flat_map(|failing| {
            let switched = maker.switched(original.clone(), failing.rule_check).filter(|texts| texts != original);
            let switched = switched.map(|texts| Candidate {
                title: "a switch over constant indices".to_owned(),
                attempts: vec![Attempt { texts, variants: vec![failing.variant.clone()] }],
            });
            let is_the_drivers = failing.rule_check.diagnostics.is_empty();
            let elsewhere =
                CompilerKind::ALL.iter().filter(|kind| is_the_drivers && **kind != failing.variant.build.kind);
            let elsewhere = elsewhere.filter_map(|&kind| maker.other_compiler(kind)).collect_vec();
            let optimised =
                (is_the_drivers || failing.breaks(Rule::NonConstantIndex)).then(|| maker.optimised(failing.variant));
            switched.into_iter().chain(optimised).chain(elsewhere)
        });
        combining.into_iter().chain(others).collect()
    }

    /// The user's own build with that compiler, or else the nearest thing to it.
    pub(super) fn build_with(&self, kind: CompilerKind) -> Option<Variant> {
        let own = self
            .failing
            .iter()
            .map(|failing| failing.variant)
            .chain(&self.case.variants)
            .find(|it| it.build.kind == kind);
        let language = self.case.source.language;
        own.cloned().or_else(|| {
            self.checker.compilers.toolchain().compiler(kind.name()).ok().filter(|_| kind.takes(language))?;
            Some(variant(kind.name(), kind, carried(&self.case.variants[0].build.flags, kind, language)))
        })
    }
}

struct CandidateMaker<'a> {
    search: &'a CureSearch<'a>,
    original: &'a Texts,
}

impl CandidateMaker<'_> {
    fn combining(&self, rule_check: &RuleCheck) -> Vec<Candidate> {
        let with =
            |kinds: &[CompilerKind]| kinds.iter().map(|&kind| self.search.build_with(kind)).collect::<Option<_>>();
        let edit =
            |title, spelling, variants: Option<Vec<Variant>>| self.edited(title, rule_check, spelling, variants?);
        let flag = |kind: &CompilerKind| {
            let flag = kind.compiler().combining_flag()?;
            self.flagged(rule_check, self.search.build_with(*kind)?, flag)
        };
        let all = match self.search.case.source.language {
            Language::Glsl => {
                let failing = self.search.failing.iter().map(|failing| failing.variant.clone()).collect();
                vec![edit("one sampler2D", Spelling::Glsl, Some(failing))]
            }
            Language::Slang => vec![edit("one Sampler2D", Spelling::Slang, with(&[Slangc]))],
            Language::Hlsl => [
                edit("[[vk::combinedImageSampler]] on one binding", Spelling::Attribute, with(&[Dxc])),
                edit("one Sampler2D", Spelling::Slang, with(&[Slangc])),
                edit("one spelling for both DXC and slangc", Spelling::Portable, with(&[Dxc, Slangc])),
            ]
            .into_iter()
            .chain(CompilerKind::ALL.iter().map(flag))
            .collect(),
            Language::Spirv | Language::SpirvAsm => vec![self.converted(rule_check)],
        };
        all.into_iter().flatten().collect()
    }

    /// A source edit that combines texture and sampler, on the texture's own binding or else on a free one.
    fn edited(
        &self,
        title: &str,
        rule_check: &RuleCheck,
        spelling: Spelling,
        variants: Vec<Variant>,
    ) -> Option<Candidate> {
        let free = |at: usize, Slot { set, .. }: Slot| {
            let taken =
                rule_check.reflection.variables.iter().filter(|it| it.slot.set == set).map(|it| it.slot.binding);
            Slot { set, binding: taken.max().unwrap_or(0).saturating_add(1 + at as u32) }
        };
        let attempt = |place: &dyn Fn(usize, Slot) -> Slot| {
            let mut texts = self.original.clone();
            for (at, video) in rule_check.images.iter().enumerate().filter(|(_, video)| !video.samplers.is_empty()) {
                combine(&mut texts, video, place(at, video.image.slot), spelling)?;
            }
            Some(Attempt { texts: self.switched(texts, rule_check)?, variants: variants.clone() })
        };
        // Under another compiler, the source may be sound as it is.
        if self.search.is_sound_under(&variants) {
            return variants.iter().exactly_one().ok().and_then(|only| self.other_compiler(only.build.kind));
        }
        let attempts = [attempt(&|_, own| own), attempt(&free)].into_iter().flatten().collect();
        Some(Candidate { title: titled(title, rule_check), attempts })
    }

    fn flagged(&self, rule_check: &RuleCheck, mut variant: Variant, flag: &str) -> Option<Candidate> {
        variant.build.flags.push(flag.to_owned());
        let texts = self.switched(self.original.clone(), rule_check)?;
        Some(Candidate { title: titled(flag, rule_check), attempts: vec![Attempt { texts, variants: vec![variant] }] })
    }

    fn converted(&self, rule_check: &RuleCheck) -> Option<Candidate> {
        let slots = rule_check.images.iter().map(|video| video.image.slot).join(" ");
        let mut variant = self.search.build_with(Spirv)?;
        // The pass leaves the sampler behind, which `-O` removes.
        variant.build.spirv_opt = Some(vec![format!("--convert-to-sampled-image={slots}"), "-O".to_owned()]);
        Some(self.rebuilt("combining by spirv-opt", &variant, [variant.build.clone()]))
    }

    /// Adds a `switch` for each array that is indexed by a run-time value.
    fn switched(&self, mut texts: Texts, rule_check: &RuleCheck) -> Option<Texts> {
        for video in
            rule_check.images.iter().filter(|video| rule_check.breaks(Rule::NonConstantIndex, video.image.slot))
        {
            switch(&mut texts, &video.image, self.search.case.source.language)?;
        }
        Some(texts)
    }

    /// Inlining and unrolling leave a driver less to get wrong.
    fn optimised(&self, variant: &Variant) -> Candidate {
        self.rebuilt("inlining by the optimiser", variant, self.optimisations(&variant.build))
    }

    fn optimisations(&self, own: &Build) -> Vec<Build> {
        let source = &self.search.case.source;
        let mut plain = own.clone();
        plain.flags.retain(|flag| !["-Od", "/Od", "-O0", "/O0", "-fcgl"].contains(&flag.as_str()));
        let presets = [Preset::Default, Preset::Optimised, Preset::Size, Preset::SpirvOpt];
        let builds = presets.into_iter().filter_map(|preset| preset.apply(&plain, source.language, source.stage));
        let via_glsl = own.kind.compiler().through_glsl(&plain);
        builds.chain(via_glsl).filter(|build| build != own).collect()
    }

    fn other_compiler(&self, kind: CompilerKind) -> Option<Candidate> {
        let variant = self
            .search
            .build_with(kind)
            .filter(|_| self.search.failing.iter().all(|it| it.variant.build.kind != kind))?;
        let builds = [variant.build.clone()].into_iter().chain(self.optimisations(&variant.build));
        Some(self.rebuilt(&format!("the same source through {kind}"), &variant, builds))
    }

    fn rebuilt(&self, title: &str, variant: &Variant, builds: impl IntoIterator<Item = Build>) -> Candidate {
        let attempt = |build| Attempt {
            texts: self.original.clone(),
            variants: vec![Variant::new(variant.compiler.clone(), build)],
        };
        Candidate { title: title.to_owned(), attempts: builds.into_iter().map(attempt).collect() }
    }
}

fn titled(title: &str, rule_check: &RuleCheck) -> String {
    let is_switched = rule_check.images.iter().any(|video| rule_check.breaks(Rule::NonConstantIndex, video.image.slot));
    if is_switched { format!("{title}, and a switch over constant indices") } else { title.to_owned() }
}
