//! Runs the cases of a user's shaders, and then compares their pictures and tries cures. `check` and `watch` share it.

use std::path::Path;

use anyhow::Result;
use itertools::{Itertools, izip};

use chromacheck_case::{Case, Embedded, Output, Suite, Test};
use chromacheck_compilers::Compilers;
use chromacheck_core::frame::Format;
use chromacheck_core::request::{Api, Pixels};
use chromacheck_engine::executor::{Artifacts, ImagePolicy, SerialExecutor};
use chromacheck_engine::results::inspection::{Cures, EntryRecord, Method, Row, SourceText};
use chromacheck_engine::results::{Blame, Inspection, Results, Status, Subject, TestResult};
use chromacheck_engine::run::{self, Reporter, ResultsFolder, RunOptions, Work};
use chromacheck_spirv::planner::ImageRef;

use super::cure::{CureSearch, FailingBuild};
use super::rule_check::{Entry, RuleChecker};
use super::{mesa, pictures};
use crate::lint::SourceFiles;

/// What a command that inspects shaders works with.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub compilers: &'a Compilers,
    pub run: &'a RunOptions,
    pub folder: &'a ResultsFolder,
    pub reporter: &'a dyn Reporter,
    pub embedded: &'a Embedded,
}

/// One entry point of a shader, ready to be run.
pub struct Shader<'a> {
    pub path: &'a Path,
    pub entry: &'a Entry,
    pub format: Option<Format>,
    /// The case that its cures are tried in, if that is not the one that is run.
    pub mended: Option<&'a Case>,
}

pub struct Examiner<'a, 's> {
    pub session: Session<'a>,
    /// One for each device.
    pub serials: &'a mut [SerialExecutor<'s>],
    pub is_output_declared: bool,
    pub asks_mesa: bool,
}

impl Examiner<'_, '_> {
    /// Runs `suite`, which has one case for each of `shaders`, and writes the results folder. `add` may first add to it.
    pub fn run(
        &mut self,
        subject: Subject,
        suite: &Suite,
        shaders: &[Shader],
        add: &dyn Fn(&mut Results),
    ) -> Result<Results> {
        let Session { compilers, run, folder, reporter, embedded } = self.session;
        let (toolchain, tests, outputs_are_measured) =
            (compilers.toolchain(), &suite.tests().collect_vec(), !self.is_output_declared);
        let passes = self.serials.iter().exactly_one().ok().and_then(SerialExecutor::passes);
        let work = Work {
            subject,
            toolchain,
            compilers,
            suite,
            tests,
            embedded,
            is_built_in: false,
            outputs_are_measured,
            passes,
        };
        run::execute(work, run, folder, reporter, &mut |results| {
            let mut deadline = None;
            for (shader, case) in shaders.iter().zip(&suite.cases) {
                let (mut inspection, cured) = self.examine(shader, case, results)?;
                inspection.mesa =
                    self.asks_mesa.then(|| mesa::table(compilers, shader.entry, case, &cured, &mut deadline)).flatten();
                for result in results.results.iter_mut().filter(|result| result.case() == case.name) {
                    let hazards = shader.entry.rule_check(&result.compiler).into_iter().flat_map(|it| &it.hazards);
                    result.warnings.extend(hazards.map(|hazard| hazard.one_line()));
                }
                results.inspections.push(inspection);
            }
            results.run.preparation = reporter.notes();
            add(results);
            Ok(())
        })
    }

    /// Also gives the cases of each cure.
    fn examine(&mut self, shader: &Shader, case: &Case, all: &Results) -> Result<(Inspection, Vec<Vec<Case>>)> {
        let (entry, tried) = (shader.entry, shader.mended.unwrap_or(case));
        let device =
            |result: &TestResult| all.environment.devices.iter().position(|it| it.name == result.device).unwrap_or(0);
        let with_results = tried.tests().flat_map(|test| {
            let is_its =
                move |result: &&TestResult| result.case() == case.name && result.compiler == test.variant.compiler;
            all.results.iter().filter(is_its).map(move |result| (test, result))
        });
        let results = with_results.collect_vec();
        // An OpenGL ES driver may lawfully draw another picture, and takes neither the module nor Vulkan's set-up.
        let takes_module =
            |result: &TestResult| all.environment.devices.get(device(result)).is_none_or(|it| it.api != Api::Gles);
        let files = &Artifacts { folder: self.session.folder.path.clone(), policy: self.session.run.images };
        // A user's own frame is published only with a finding. A recorded program has pictures of its own.
        let has_finding = results.iter().any(|(_, result)| result.is_finding());
        let may_show = has_finding || !case.has_own_pictures() || files.policy == ImagePolicy::All;
        let shows_pictures = may_show && shader.mended.is_none();
        let pictures = results.iter().map(|&(test, result)| {
            let is_wanted = (shows_pictures || results.len() > 1) && result.ending.has_picture();
            (result.compiler.as_str(), is_wanted.then(|| self.serials[device(result)].picture(test)).flatten())
        });
        let pictures = pictures.collect_vec();
        let save =
            |pixels: Option<&Pixels>| pixels.filter(|_| shows_pictures).map(|it| files.save_picture(it)).transpose();
        let drawings: Vec<_> = pictures.iter().map(|(_, pixels)| save(pixels.as_ref())).try_collect()?;
        let drawn = results.iter().zip(&drawings).find(|(_, drawing)| drawing.is_some());
        let video = drawn.and_then(|(&(test, result), _)| self.serials[device(result)].video(test));
        let comparable =
            izip!(&results, pictures).map(|((_, result), (name, it))| (name, it.filter(|_| takes_module(result))));
        let likenesses = pictures::compared(&comparable.collect_vec());
        let rows = izip!(&results, likenesses, drawings).map(|((_, result), picture, drawing)| {
            let rule_check = entry.rule_check(&result.compiler).filter(|_| takes_module(result));
            let errors = rule_check.map(|rule_check| rule_check.errors_in(case)).unwrap_or_default();
            let is_all_dead = !errors.is_empty() && errors.iter().all(|error| error.finding.is_dead);
            let (compiler, device) = (result.compiler.clone(), result.device.clone());
            Row { compiler, device, has_module: rule_check.is_some(), is_all_dead, picture, drawing }
        });
        let passing =
            results.iter().find(|(_, result)| result.status == Status::Pass && result.drawn && takes_module(result));
        let host_setup = passing.filter(|_| shader.mended.is_none()).and_then(|&(test, result)| {
            Some((result.compiler.clone(), self.serials[device(result)].host_setup(test)?))
        });
        let mut inspection = Inspection {
            case: case.name.clone(),
            shader: shader.path.display().to_string(),
            sources: sources(shader.path, case),
            video: save(video.as_ref())?,
            entry: self.entry_record(entry, case),
            rows: rows.collect(),
            left_out: entry.left_out.clone(),
            diagnostics: entry.diagnostics(case),
            host_setup,
            ..Inspection::default()
        };

        let checker = &RuleChecker { path: shader.path, compilers: self.session.compilers, format: shader.format };
        let needs_cure = |(_, result): &&(Test, &TestResult)| result.status.is_bad() || !result.rules.is_empty();
        let first_per_compiler =
            results.iter().filter(needs_cure).unique_by(|(_, result)| &result.compiler).collect_vec();
        let uncombined = first_per_compiler.iter().map(|(test, result)| {
            let has_no_module = entry.rule_check(&result.compiler).is_none();
            has_no_module.then(|| checker.uncombined(&tried.source, test.variant, &tried.binding_spec.images)).flatten()
        });
        let uncombined = uncombined.collect_vec();
        let failing =
            first_per_compiler.iter().zip(&uncombined).filter_map(|(&&(Test { variant, .. }, result), uncombined)| {
                let rule_check = entry.rule_check(&result.compiler).or(uncombined.as_ref())?;
                let (binding_faults, has_module) = (rule_check.binding_faults(tried, variant), uncombined.is_none());
                let failing = FailingBuild { variant, rule_check, result, binding_faults, has_module };
                (!failing.is_sound() || result.blame == Some(Blame::Driver)).then_some(failing)
            });
        let search = CureSearch { case: tried, failing: failing.collect(), checker };
        let Some(first) = search.failing.first() else { return Ok((inspection, Vec::new())) };
        let cures = search.cures(&mut self.serials[device(first.result)], files)?;
        let (proved, cases) = cures.into_iter().unzip();
        inspection.cures = Some(Cures { proved, obstacles: search.obstacles() });
        Ok((inspection, cases))
    }

    fn entry_record(&self, entry: &Entry, case: &Case) -> Option<EntryRecord> {
        let rule_check = entry.builds.iter().find_map(|(_, rule_check)| rule_check.as_ref())?;
        Some(EntryRecord {
            name: entry.source.entry.as_ref().unwrap_or(&rule_check.reflection.entry.name).clone(),
            stage: entry.source.stage,
            images: rule_check.images.iter().map(ToString::to_string).collect(),
            reads_planes: case.binding_spec.images.iter().any(|image| matches!(image, ImageRef::Planes(_))),
            scenario: case.scenarios[0].name.clone(),
            method: match case.output {
                Output::Swizzle(_) if self.is_output_declared => Method::Declared,
                Output::Swizzle(_) => Method::ReturnsSample,
                Output::Auto => Method::KnownColours,
                Output::Custom => Method::SamplingAlone,
            },
        })
    }
}

/// The shader, and what it includes under any of its compilers.
fn sources(path: &Path, case: &Case) -> Vec<SourceText> {
    let all = case.variants.iter().flat_map(|variant| SourceFiles::of(path, &variant.job(&case.source)).texts());
    all.unique_by(|source| source.file.clone()).collect()
}
