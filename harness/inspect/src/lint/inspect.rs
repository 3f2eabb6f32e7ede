//! The findings of one build of a shader file: over all of its entry points, and with places in the source.

use std::hash::Hash;
use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;

use chromacheck_compilers::toolchain::InstalledCompiler;
use chromacheck_compilers::{Build, CompilerKind, DebugBuilds, Step, advice};
use chromacheck_core::frame::Format;
use chromacheck_core::model::{Language, VariableRef};
use chromacheck_core::request::Api;
use chromacheck_engine::results::inspection::SourceText;
use chromacheck_engine::results::{Inspection, Results};
use chromacheck_engine::verdict::{Ending, Observation, result_of};
use chromacheck_rules::{self as rules, Breach, Concern, Construct, Diagnostic, DriverHazard, Finding};
use chromacheck_spirv::{EntryPoint, Module, Reflection, YcbcrImage};

use super::place::SourceFiles;

/// An entry point to inspect.
pub struct ReflectedEntry<'a> {
    module: &'a Module,
    pub reflection: Reflection,
    /// `None` for precompiled SPIR-V.
    debug: Option<&'a DebugBuilds<'a>>,
}

impl<'a> ReflectedEntry<'a> {
    pub fn new(module: &'a Module, entry: &EntryPoint, debug: Option<&'a DebugBuilds<'a>>) -> Result<Self> {
        let mut reflection = module.reflect(entry)?;
        if let Some(debug) = debug {
            debug.restore_names(&mut reflection);
        }
        Ok(Self { module, reflection, debug })
    }

    /// Spares the debug builds that finding places in the source would take.
    pub fn without_places(self) -> Self {
        Self { debug: None, ..self }
    }

    fn find<R: Copy + Eq + Hash>(
        &self,
        find: impl Fn(&Module, &Reflection, &[YcbcrImage]) -> Vec<Finding<R>>,
        images: &[YcbcrImage],
        path: &Path,
    ) -> Vec<Finding<R>> {
        let mut findings = find(self.module, &self.reflection, images);
        if let Some(debug) = self.debug.filter(|_| !findings.is_empty()) {
            debug.locate(&mut findings, &self.reflection, images, &find);
            let files = SourceFiles::of(path, debug.job);
            findings.iter_mut().for_each(|finding| finding.location = files.place(finding));
        }
        findings
    }
}

/// Where the modules under inspection come from.
pub struct Origin<'a> {
    /// The shader's file as the user gave it.
    pub path: &'a Path,
    pub language: Language,
    /// `None` for precompiled SPIR-V.
    pub compiler: Option<&'a InstalledCompiler>,
    /// The steps that follow the compiler.
    pub then: &'a [Step],
    /// The frame's format, where it is known.
    pub format: Option<Format>,
    /// The API whose drivers' faults the source can meet where it is used, if any.
    pub api: Option<Api>,
}

impl Origin<'_> {
    /// The compiler's name and version.
    pub fn title(&self) -> Option<String> {
        self.compiler.map(|compiler| format!("{} {}", compiler.name, compiler.program.version))
    }

    fn error(&self, finding: Finding) -> Diagnostic {
        let (kind, version) = self.compiler.map_or((CompilerKind::Spirv, ""), |it| (it.kind, &it.program.version));
        let build = Build::plain(kind, Vec::new()).followed_by(self.then.to_vec());
        let (advice, concern) = (advice(&finding, &build, version, self.language), Concern::Rule(finding.rule));
        self.diagnostic(finding.with_rule(concern), advice)
    }

    fn hazards(&self) -> impl Iterator<Item = &'static DriverHazard> {
        self.api.into_iter().flat_map(|api| DriverHazard::all_for(api, self.format))
    }

    fn warnings(&self, finding: Finding<Construct>) -> impl Iterator<Item = Diagnostic> {
        let construct = finding.rule;
        self.hazards().filter(move |hazard| hazard.construct == construct).map(move |hazard| {
            let lawful = if hazard.api == Api::Gles { "OpenGL ES allows that" } else { "that breaks no YCbCr rule" };
            let explanation = format!("{}; {lawful}, but {}", finding.explanation, hazard.consequence());
            let finding = Finding { explanation, ..finding.clone() };
            self.diagnostic(finding.with_rule(Concern::Hazard(Box::new(hazard.clone()))), hazard.workaround.clone())
        })
    }

    fn diagnostic(&self, finding: Finding<Concern>, advice: String) -> Diagnostic {
        Diagnostic { finding, shader: self.path.display().to_string(), compiler: self.title(), advice }
    }
}

pub struct Linted {
    pub entries: Vec<EntryPoint>,
    pub images: Vec<YcbcrImage>,
    /// The broken rules.
    pub errors: Vec<Diagnostic>,
    /// The known faults of drivers that the code runs into.
    pub hazards: Vec<Diagnostic>,
    /// Empty until the linter adds them.
    pub sources: Vec<SourceText>,
}

impl Linted {
    /// Which entry points were checked, and for which images.
    pub fn heading(&self) -> String {
        format!("in {}, YCbCr is {}", self.entries.iter().join(", "), self.images.iter().join("; "))
    }

    /// Adds its diagnostics, and the judge's verdict on its broken rules.
    pub fn add_to(self, results: &mut Results, name: String, path: &Path) {
        let breaches = self.errors.iter().map(|it| Breach::new(&it.finding.rule, &it.finding.explanation)).collect();
        let observation = Observation { breaches, ..Ending::NotRendered("it is only linted".to_owned()).into() };
        results.results.push(result_of(name.clone(), observation));
        results.inspections.push(Inspection {
            case: name,
            shader: path.display().to_string(),
            linted: Some(self.heading()),
            sources: self.sources,
            diagnostics: [self.errors, self.hazards].concat(),
            ..Inspection::default()
        });
    }
}

/// With nothing `wanted`, the image is the only texture.
pub fn inspect(origin: &Origin, subjects: &[ReflectedEntry], wanted: &[VariableRef]) -> Result<Linted> {
    let mut images = vec![Vec::new(); subjects.len()];
    let references = wanted.iter().map(Some).chain(wanted.is_empty().then_some(None));
    for reference in references {
        for (index, image) in resolve(subjects, reference)? {
            images[index].push(image);
        }
    }
    let risky = origin.hazards().map(|hazard| hazard.construct).unique().collect_vec();
    let constructs = |module: &_, reflection: &_, images: &_| rules::constructs(module, reflection, images, &risky);
    let (mut errors, mut hazards) = (Vec::new(), Vec::new());
    for (subject, images) in subjects.iter().zip(&images) {
        errors.extend(subject.find(rules::check, images, origin.path).into_iter().map(|it| origin.error(it)));
        hazards.extend(subject.find(constructs, images, origin.path).into_iter().flat_map(|it| origin.warnings(it)));
    }
    // Entry points share declarations and functions, and an unrolled loop repeats its body.
    let identity = |Diagnostic { finding: it, .. }: &Diagnostic| {
        (it.rule.clone(), it.explanation.clone(), it.location.clone().ok_or(it.index))
    };
    let images = images.into_iter().flatten().sorted_by_key(|video| (video.image.slot, !video.image.used));
    Ok(Linted {
        entries: subjects.iter().map(|subject| subject.reflection.entry.clone()).collect(),
        sources: Vec::new(),
        images: images.unique_by(|video| video.image.slot).collect(),
        errors: errors.into_iter().unique_by(identity).collect(),
        hazards: hazards.into_iter().unique_by(identity).collect(),
    })
}

/// Finds the image in each subject that has it. An error if none does.
fn resolve(subjects: &[ReflectedEntry], wanted: Option<&VariableRef>) -> Result<Vec<(usize, YcbcrImage)>> {
    let has_it = |reflection: &Reflection| match wanted {
        Some(wanted) => !reflection.candidates(Some(wanted)).is_empty(),
        None => reflection.textures().any(|texture| texture.used),
    };
    let all = || subjects.iter().map(|subject| &subject.reflection).enumerate();
    let mut having = all().filter(|(_, reflection)| has_it(reflection)).collect_vec();
    if having.is_empty() {
        having.extend(all().max_by_key(|(_, reflection)| reflection.textures().count()));
    }
    let images: Vec<_> =
        having.into_iter().map(|(index, it)| it.resolve(wanted).map(|image| (index, image))).try_collect()?;
    let distinct = images.iter().map(|(_, video)| &video.image).unique_by(|image| image.slot).collect_vec();
    if wanted.is_none() && distinct.len() > 1 {
        bail!("the shader has several textures, so name the YCbCr one: {}", distinct.iter().join(", "));
    }
    Ok(images)
}
