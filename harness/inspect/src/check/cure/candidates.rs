//! Proposes cures for a shader, which `CureSearch` then tests.

use CompilerKind::{Dxc, Slangc, Spirv};
use itertools::Itertools;

use chromacheck_case::Variant;
use chromacheck_compilers::causes::BindingFault;
use chromacheck_compilers::opengl::Translation;
use chromacheck_compilers::{Build, CompileOutcome, CompilerKind, Preset, Source, Step, carried};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Language, Slot};
use chromacheck_rules::Rule;
use chromacheck_spirv::{Variable, with_own_samplers};

use super::combine::{Spelling, combine};
use super::rebind::{free_slot, moves, rebind};
use super::switch::switch;
use super::text::Texts;
use super::{CureSearch, FailingBuild};
use crate::check::builds::{ready_module, variant};
use crate::check::rule_check::RuleCheck;

/// A longer `switch` is no cure that anyone would take.
const MOST_CASES: u32 = 256;

/// One kind of cure, and the ways to apply it. The first attempt that works is the one offered.
pub struct Candidate {
    pub title: String,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone)]
pub struct Attempt {
    pub texts: Texts,
    /// A module to take the place of the user's.
    pub module: Option<Source>,
    /// The attempt must work under each of these.
    pub variants: Vec<Variant>,
    /// Whether it must fit the application's layout as that is.
    pub keeps_layout: bool,
    pub notes: Vec<String>,
}

impl CureSearch<'_> {
    pub(super) fn candidates(&self, original: &Texts) -> Vec<Candidate> {
        let maker = CandidateMaker { search: self, original };
        // Where DXC could not combine a pair, only the bindings may be wrong.
        let is_split =
            |it: &&FailingBuild| it.breaks(Rule::SeparateImage) && (it.has_module || it.binding_faults.is_empty());
        let combining = self.failing.iter().find(is_split).map(|failing| maker.combining(failing)).unwrap_or_default();
        let others = self.failing.iter().filter(|failing| !is_split(failing)).flat_map(|failing| {
            let elsewhere =
                CompilerKind::ALL.iter().filter(|kind| failing.is_sound() && **kind != failing.variant.build.kind);
            let elsewhere = elsewhere.filter_map(|&kind| maker.other_compiler(kind)).collect_vec();
            let optimised = (failing.is_sound() || failing.breaks(Rule::NonConstantIndex))
                .then(|| maker.optimised(failing.variant));
            // An OpenGL program hands its source to the driver, so it has no build to change.
            let compiled = self.checker.compilers.compile(&failing.variant.job(&self.case.source));
            let is_opengl = Translation::was_used(&self.case.source, &compiled);
            let rebuilt = optimised.into_iter().chain(elsewhere).filter(move |_| !is_opengl);
            maker.mended(failing).into_iter().chain(rebuilt)
        });
        combining.into_iter().chain(others).collect()
    }

    pub fn obstacles(&self) -> Vec<String> {
        let endless = |failing: &FailingBuild| {
            let arrays = indexed(failing.rule_check).filter(|array| array.arrays.len() == 1);
            let arrays = arrays.filter(|array| self.length(failing.rule_check, array).is_none());
            arrays.map(Variable::label).collect_vec()
        };
        let obstacle = |array| {
            format!(
                "a switch needs a case for each element of `{array}`, and the application chooses how many there are: \
                 give the most that it uses, with --set for a specialization constant or else with --layout"
            )
        };
        self.failing.iter().flat_map(endless).unique().map(obstacle).collect()
    }

    /// The length of an array of videos. A specialization constant's default says nothing of it.
    fn length(&self, rule_check: &RuleCheck, array: &Variable) -> Option<u32> {
        let in_layout = self.case.binding_spec.layout.iter().flatten().find(|entry| entry.slot == array.slot);
        rule_check.specialized(self.case).length(array).or(in_layout.map(|entry| entry.count))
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
    fn unchanged(&self, variants: Vec<Variant>) -> Attempt {
        Attempt { texts: self.original.clone(), module: None, variants, keeps_layout: false, notes: Vec::new() }
    }

    fn combining(&self, failing: &FailingBuild) -> Vec<Candidate> {
        let with =
            |kinds: &[CompilerKind]| kinds.iter().map(|&kind| self.search.build_with(kind)).collect::<Option<_>>();
        let edit = |title, spelling, variants: Option<Vec<Variant>>| self.edited(title, failing, spelling, variants?);
        let flag = |kind: &CompilerKind| {
            let flag = kind.compiler().combining_flag()?;
            self.flagged(failing, self.search.build_with(*kind)?, flag)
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
            Language::Wgsl | Language::Spirv | Language::SpirvAsm => Vec::new(),
        };
        // Where no edit of the source can combine the pair, only the module is left to mend.
        let stays_split = |FailingBuild { variant: Variant { build, .. }, .. }: &&FailingBuild| {
            build.kind == Spirv || !build.kind.compiler().can_combine() || !build.then.is_empty()
        };
        let mended = self.search.failing.iter().filter(stays_split).map(|failing| self.converted(failing));
        all.into_iter().chain(mended).flatten().collect()
    }

    /// A source edit that combines texture and sampler, on the texture's own binding or else on a free one.
    fn edited(
        &self,
        title: &str,
        failing: &FailingBuild,
        spelling: Spelling,
        variants: Vec<Variant>,
    ) -> Option<Candidate> {
        // Under another compiler, the source may be sound as it is.
        if variants.iter().all(|variant| self.search.sound(&self.search.case.source, variant).is_some()) {
            return variants.iter().exactly_one().ok().and_then(|only| self.other_compiler(only.build.kind));
        }
        let rule_check = failing.rule_check;
        let attempt = |place: &dyn Fn(usize, Slot) -> Slot| {
            let mut attempt = self.unchanged(variants.clone());
            for (at, video) in rule_check.images.iter().enumerate().filter(|(_, video)| !video.samplers.is_empty()) {
                combine(&mut attempt.texts, video, place(at, video.image.slot), spelling)?;
            }
            self.switched(attempt, rule_check)
        };
        let moved = moves(&failing.binding_faults, &rule_check.reflection).len();
        let free = |at, own: Slot| free_slot(&rule_check.reflection, own.set, moved + at);
        let placed = [attempt(&|_, own| own), attempt(&free)].into_iter().flatten();
        let attempts = placed.flat_map(|attempt| self.with_and_without_moves(attempt, failing)).collect();
        Some(Candidate { title: titled(title, rule_check), attempts })
    }

    fn flagged(&self, failing: &FailingBuild, mut variant: Variant, flag: &str) -> Option<Candidate> {
        if variant.build.flags.iter().any(|given| given == flag) {
            return self.other_compiler(variant.build.kind);
        }
        variant.build.flags.push(flag.to_owned());
        let attempt = self.switched(self.unchanged(vec![variant]), failing.rule_check)?;
        Some(Candidate {
            title: titled(flag, failing.rule_check),
            attempts: self.with_and_without_moves(attempt, failing),
        })
    }

    /// spirv-opt's combining, as a command where that is enough, and else as the module that it makes of a mended one.
    fn converted(&self, FailingBuild { variant: own, rule_check, .. }: &FailingBuild) -> Option<Candidate> {
        let source = &self.search.case.source;
        let slots = rule_check.images.iter().map(|video| video.image.slot).join(" ");
        let mut step = Step::combining();
        step.flags[0] += &format!("={slots}");
        let named = self.with_names(own, rule_check);
        let rule_check = named.as_ref().unwrap_or(rule_check);
        let rebound = with_own_samplers(&rule_check.module, &rule_check.reflection, &rule_check.images);
        let is_array = own.build.kind == Spirv && Language::of_file(&source.name) != Some(source.language);
        if rebound.is_none() && !is_array {
            return Some(self.rebuilt("combining by spirv-opt", own, [own.build.followed_by([step])]));
        }
        let plain = ready_module();
        let name = std::path::Path::new(&source.name).with_extension("spv").to_string_lossy().into_owned();
        let contents = rebound.unwrap_or_else(|| source.contents.clone());
        let entry = Some(rule_check.reflection.entry.name.clone());
        let mut job = plain.job(&Source { name, language: Language::Spirv, entry, contents, ..source.clone() });
        job.build.then.push(step);
        let CompileOutcome::Module(contents) = self.search.checker.compilers.compile(&job).outcome.clone() else {
            return None;
        };
        let note = "it is for a Vulkan host of your own: wgpu has no combined image sampler to bind";
        let notes = Vec::from_iter((source.language == Language::Wgsl).then(|| note.to_owned()));
        let attempt = Attempt { module: Some(Source { contents, ..job.source }), notes, ..self.unchanged(vec![plain]) };
        Some(Candidate {
            title: "a module with the pair combined on the texture's binding".to_owned(),
            attempts: vec![attempt],
        })
    }

    /// The debug build of a module that has no names, since a mended module has no source to get them back from.
    fn with_names(&self, own: &Variant, RuleCheck { module, reflection, .. }: &RuleCheck) -> Option<RuleCheck> {
        module.reflect(&reflection.entry).ok().filter(|plain| plain.is_stripped())?;
        let (case, mut named) = (self.search.case, own.clone());
        named.build.flags.push((*own.build.kind.compiler().debug_flags().first()?).to_owned());
        self.search.checker.try_out(&case.source, &named, &case.binding_spec.images)
    }

    /// The edits for a build whose videos are combined already: other bindings, and a `switch`.
    fn mended(&self, failing: &FailingBuild) -> Option<Candidate> {
        let attempt = self.switched(self.unchanged(vec![failing.variant.clone()]), failing.rule_check)?;
        let mut attempt = self.moved(attempt, failing).filter(|it| it.texts != *self.original)?;
        let is_ignored = |fault: &BindingFault| matches!(fault, BindingFault::IgnoredRegister { .. });
        attempt.keeps_layout = failing.binding_faults.iter().any(is_ignored);
        let title = match (failing.binding_faults.is_empty(), attempt.keeps_layout) {
            (true, _) => "a switch over constant indices".to_owned(),
            (false, true) => titled("[[vk::binding]] where the register says", failing.rule_check),
            (false, false) => titled("a binding of its own for what collides", failing.rule_check),
        };
        Some(Candidate { title, attempts: vec![attempt] })
    }

    fn moved(&self, mut attempt: Attempt, failing: &FailingBuild) -> Option<Attempt> {
        for (variable, slot) in moves(&failing.binding_faults, &failing.rule_check.reflection) {
            rebind(&mut attempt.texts, variable, slot, self.search.case.source.language)?;
        }
        Some(attempt)
    }

    /// Combining a pair may end a collision by itself.
    fn with_and_without_moves(&self, attempt: Attempt, failing: &FailingBuild) -> Vec<Attempt> {
        let moved = self.moved(attempt.clone(), failing).filter(|moved| moved.texts != attempt.texts);
        [attempt].into_iter().chain(moved).collect()
    }

    /// Adds a `switch` for each array that is indexed by a run-time value.
    fn switched(&self, mut attempt: Attempt, rule_check: &RuleCheck) -> Option<Attempt> {
        for array in indexed(rule_check) {
            let count = self.search.length(rule_check, array).filter(|count| (1..=MOST_CASES).contains(count))?;
            let size = switch(&mut attempt.texts, array, count, self.search.case.source.language)?;
            if size.parse::<u32>().is_err() {
                let (array, last) = (array.label(), count - 1);
                attempt.notes.push(format!(
                    "the switch covers `{array}[0]` to `{array}[{last}]`; a longer array needs more cases"
                ));
            }
        }
        Some(attempt)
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
        let attempt = |build| self.unchanged(vec![Variant::new(variant.compiler.clone(), build)]);
        Candidate { title: title.to_owned(), attempts: builds.into_iter().map(attempt).collect() }
    }
}

/// The videos that a run-time value picks.
fn indexed(rule_check: &RuleCheck) -> impl Iterator<Item = &Variable> {
    let images = rule_check.images.iter().map(|video| &video.image);
    images.filter(|image| rule_check.breaks(Rule::NonConstantIndex, image.slot))
}

fn titled(title: &str, rule_check: &RuleCheck) -> String {
    let is_switched = indexed(rule_check).next().is_some();
    if is_switched { format!("{title}, and a switch over constant indices") } else { title.to_owned() }
}
