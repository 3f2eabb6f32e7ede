//! The compiler axis: each entry of `compilers` with each of `options`.

use std::borrow::Cow;

use itertools::Itertools;

use chromacheck_compilers::toolchain::{VersionRequirement, compiler_name};
use chromacheck_compilers::{Build, CompileJob, CompilerKind, Preset, Route, Source, Step};
use chromacheck_core::home;
use chromacheck_core::model::Language;
use chromacheck_core::model::words::{self, Word, nearest};
use chromacheck_core::request::{Needs, features};
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::Rule;
use chromacheck_rules::host::HostRule;
use chromacheck_yaml::document::{CaseDocument, CompilerDocument, Ending, ExpectEntry, RequiresDocument};
use chromacheck_yaml::syntax::{Arguments, At, Checked, Many, Place, split_arguments};

use super::name_part;

/// Longer flags are truncated in a test's name, and told apart by a digest.
const MAX_FLAGS_LABEL: usize = 40;

/// A compiler with its flags, and what the case requires and expects of it.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its segment of a test's name: `dxc`, or `slangc+O0`.
    pub label: String,
    /// The label with the home folder spelt out, if its flags name that. Older baselines have this one.
    pub former_label: Option<String>,
    /// The installed compiler's name: `slangc`, or `slangc@2025.1`.
    pub compiler: String,
    pub build: Build,
    pub presence: Presence,
    pub version: Option<VersionRequirement>,
    pub needs: Needs,
    pub expect: Expect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Required,
    /// The tests are dropped if this compiler is not installed.
    IfInstalled,
}

/// What a case declares will happen. The default is that all is well.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expect {
    /// The VUIDs that the case breaks on purpose.
    pub rules: Vec<&'static str>,
    pub fault: Option<Fault>,
    pub compile_error: bool,
}

impl Variant {
    /// A variant with no requirements or expectations.
    pub fn new(compiler: String, build: Build) -> Self {
        let (label, spelt_out) = (label(&compiler, &build, home::hidden), label(&compiler, &build, |flag| flag.into()));
        Self {
            former_label: (spelt_out != label).then_some(spelt_out),
            label,
            compiler,
            build,
            presence: Presence::Required,
            version: None,
            needs: Needs::default(),
            expect: Expect::default(),
        }
    }

    pub fn job(&self, source: &Source) -> CompileJob {
        CompileJob { source: source.clone(), build: self.build.clone(), compiler: self.compiler.clone() }
    }

    /// `None` when the compiler has no such option, or it would change nothing.
    pub fn with_option(&self, option: Preset, source: &Source) -> Option<Self> {
        let build = option.apply(&self.build, source.language, source.stage)?;
        let extended =
            |label: &String| if option == Preset::Default { label.clone() } else { format!("{label}+{option}") };
        Some(Self {
            label: extended(&self.label),
            former_label: self.former_label.as_ref().map(extended),
            build,
            ..self.clone()
        })
    }

    /// The name and the kind of each installed compiler that it runs.
    pub fn compilers(&self) -> impl Iterator<Item = (&str, CompilerKind)> {
        self.build.compilers(&self.compiler)
    }

    /// This variant with `version` in each step that runs the usual compiler of that kind. `None` if there is none.
    pub fn with_version(&self, version: &str, kind: CompilerKind) -> Option<Self> {
        let mut changed = Self { presence: Presence::Required, ..self.clone() };
        let later = changed.build.then.iter_mut().flat_map(|step| &mut step.compiler).map(|(name, _)| name);
        let mut usual = later.chain([&mut changed.compiler]).filter(|name| *name == kind.name()).peekable();
        usual.peek()?;
        usual.for_each(|name| version.clone_into(name));
        let renamed = |label: &String| match self.compiler == kind.name() {
            true => label.replacen(&self.compiler, &name_part(version), 1),
            false => format!("{label}+{}", name_part(version)),
        };
        Some(Self { label: renamed(&self.label), former_label: self.former_label.as_ref().map(renamed), ..changed })
    }
}

fn label(compiler: &str, build: &Build, shown: fn(&str) -> Cow<str>) -> String {
    let flags =
        build.flags.iter().chain(&build.defines).map(|it| shown(it).trim_start_matches('-').to_owned()).join("_");
    let parts = [
        Some(compiler.to_owned()),
        (build.route == Route::Glsl).then(|| Preset::ViaGlsl.to_string()),
        (!flags.is_empty()).then(|| shortened(&flags)),
    ];
    let of_step = |step: &Step| shortened(&format!("{}{}", step.program(), step.flags.concat()));
    parts.into_iter().flatten().chain(build.then.iter().map(of_step)).join("+")
}

fn shortened(flags: &str) -> String {
    let whole = name_part(flags);
    if whole.chars().count() <= MAX_FLAGS_LABEL {
        return whole;
    }
    let start: String = whole.chars().take(MAX_FLAGS_LABEL - 9).collect();
    format!("{start}-{}", &blake3::hash(flags.as_bytes()).to_hex()[..8])
}

pub(super) fn variants(case: &CaseDocument, source: &Source) -> Checked<Vec<Variant>> {
    let listed = match &case.compilers {
        Some(entries) => {
            entries.0.iter().map(|entry| Ok((entry.place, variant(case, &entry.0, entry.place, source)?))).collect()
        }
        None => usual_variants(case, source),
    };
    let options =
        case.options.as_ref().map_or(vec![Preset::Default], |options| options.values().copied().unique().collect());
    let mut variants: Vec<Variant> = Vec::new();
    for (place, listed) in listed? {
        for variant in options.iter().filter_map(|&option| listed.with_option(option, source)) {
            let is_new = variants.iter().all(|other| other.label != variant.label);
            place.require(
                is_new,
                format_args!("`{}` is listed twice; if the two differ, give one a `label`", variant.label),
            )?;
            variants.push(variant);
        }
    }
    let place = case.options.as_ref().map_or(Place::START, |options| options.0[0].place);
    place.require(!variants.is_empty(), "none of the case's compilers has any of these options")?;
    Ok(variants)
}

pub(super) fn usual_variants(case: &CaseDocument, source: &Source) -> Checked<Vec<(Place, Variant)>> {
    let usual = |kind: &CompilerKind| {
        let variant = variant(case, &kind.to_string().into(), case.shader.place, source)?;
        let presence = if kind.compiler().is_optional() { Presence::IfInstalled } else { Presence::Required };
        Ok((case.shader.place, Variant { presence, ..variant }))
    };
    CompilerKind::ALL.iter().filter(|kind| kind.is_usual_for(source)).map(usual).collect()
}

pub(super) fn variant(
    case: &CaseDocument,
    entry: &CompilerDocument,
    place: Place,
    source: &Source,
) -> Checked<Variant> {
    let (compiler, kind) = compiler_name(&entry.name).map_err(|error| place.mistake(error))?;
    let is_translator = kind.compiler().output(&[]) != Language::Spirv;
    place.require(!is_translator, format_args!("{kind} is a later step: name it in the `then` of a compiler"))?;
    let takes = kind.compiler().accepts(source.language);
    let able = CompilerKind::ALL.iter().filter(|kind| kind.takes(source.language)).join(", ");
    place.require(takes, format_args!("{kind} does not take {}; these do: {able}", source.language))?;
    place.require(entry.route.is_none() || kind == CompilerKind::Slangc, "only slangc has a `route`")?;

    let words = |arguments: &Option<Arguments>| arguments.clone().unwrap_or_default().0;
    let step = |line: &At<String>| {
        let words = split_arguments(line).map_err(|error| line.place.mistake(error))?;
        Step::from_words(&words).map_err(|error| line.place.mistake(error))
    };
    let optimiser = entry.spirv_opt.clone().map(|arguments| Ok(Step::spirv_opt(arguments.0)));
    let build = Build {
        kind,
        flags: words(&entry.flags),
        defines: words(&entry.defines),
        route: entry.route.unwrap_or_default(),
        then: entry.then.iter().flat_map(|lines| &lines.0).map(step).chain(optimiser).collect::<Checked<_>>()?,
    };
    let mut variant = Variant::new(compiler, build);
    if let Some(label) = &entry.label {
        (variant.label, variant.former_label) = (format!("{}+{}", variant.compiler, name_part(label)), None);
    }
    variant.build.defines.splice(..0, words(&case.defines));
    for requires in [&case.requires, &entry.requires].into_iter().flatten() {
        variant.needs.extensions.extend(names(&requires.extensions));
        variant.needs.features.extend(names(&requires.features));
        variant.version = version(requires, kind)?.or(variant.version);
    }
    variant.expect = entry.expect.as_ref().or(case.expect.as_ref()).map(expect).transpose()?.unwrap_or_default();
    Ok(variant)
}

/// A name that no device can have would skip its tests everywhere, or never set its define.
pub(super) fn require_known_names(case: &CaseDocument) -> Checked<()> {
    let of_vertex = case.vertex.iter().flat_map(|vertex| &vertex.compiler).map(|entry| &entry.value);
    let of_compilers = case.compilers.iter().flat_map(Many::values).chain(of_vertex).flat_map(|it| &it.0.requires);
    let required = case.requires.iter().chain(of_compilers).flat_map(|it| [&it.extensions, &it.features]);
    let optional = case.optional.iter().flat_map(Many::values).flat_map(|it| [&it.extensions, &it.features]);
    for name in required.chain(optional).flatten().flat_map(|names| &names.0) {
        let known = features::all_names();
        let guess = nearest(name, known.iter().map(String::as_str).filter(|it| it.len().abs_diff(name.len()) <= 2))
            .map(|it| format!("; did you mean `{it}`?"));
        let message = format!(
            "`{}` is no extension or feature that chromacheck can enable{}",
            name.value,
            guess.unwrap_or_default()
        );
        name.place.require(known.contains(name), message)?;
    }
    Ok(())
}

pub(super) fn names(names: &Option<Many<String>>) -> Vec<String> {
    names.iter().flat_map(Many::values).cloned().collect()
}

fn version(requires: &RequiresDocument, kind: CompilerKind) -> Checked<Option<VersionRequirement>> {
    let mut own = None;
    for (name, typed) in requires.compilers.iter().flatten() {
        let requirement = typed.parse().map_err(|error| typed.place.mistake(error))?;
        if CompilerKind::parse(name).map_err(|error| typed.place.mistake(error))? == kind {
            own = Some(requirement);
        }
    }
    Ok(own)
}

fn expect(entry: &At<ExpectEntry>) -> Checked<Expect> {
    let document = &entry.value.0;
    let rules = document.rule.iter().flat_map(|rules| &rules.0).map(vuid).collect::<Checked<_>>()?;
    let expect = Expect { rules, fault: document.fault, compile_error: document.ending == Some(Ending::CompileError) };
    entry
        .place
        .require(document.ending.is_some() || expect != Expect::default(), "`expect` needs a `rule` or a `fault`")?;
    Ok(expect)
}

fn vuid(typed: &At<String>) -> Checked<&'static str> {
    let number = |vuid: &'static str| vuid.rsplit('-').next().unwrap_or(vuid);
    let known = || Rule::ALL.iter().map(|rule| rule.vuid()).chain(HostRule::ALL.iter().map(|rule| rule.name()));
    let digits = typed.rsplit('-').next().unwrap_or_default().trim_start_matches('0');
    let found = known().find(|vuid| number(vuid).trim_start_matches('0') == digits);
    found.ok_or_else(|| typed.place.mistake(words::unknown("rule", typed, known().map(number).unique())))
}
