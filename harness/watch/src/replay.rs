//! Turns the uses of one device into cases, and runs those as `check` runs a shader's.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use chromacheck_case::{Goldens, NamedValue, Recorded, Suite};
use chromacheck_compilers::Compilers;
use chromacheck_core::file::write_file;
use chromacheck_core::model::{Language, VariableRef};
use chromacheck_core::png;
use chromacheck_core::request::Pixels;
use chromacheck_engine::executor::{Driver, Executor, Passes, SerialExecutor};
use chromacheck_engine::results::inspection::{DetectedEncoding, UseRecord};
use chromacheck_engine::results::{Images, Inspection, Results, Status, Subject, TestResult};
use chromacheck_engine::run::BaselineContext;
use chromacheck_engine::verdict::{Ending, Observation, result_of};
use chromacheck_inspect::check::builds::{self, Builds};
use chromacheck_inspect::check::examine::{Examiner, Session, Shader};
use chromacheck_inspect::check::rule_check::{Entry, RuleChecker};
use chromacheck_inspect::lint::ShaderOptions;

use super::draft::{Draft, Drafter};
use super::saved_case;
use super::shader_use::ShaderUse;
use super::sighting::shown::Pass;
use super::sighting::{Exhibit, Told};
use super::uses::Use;
use super::videos::Access;

const SEVERAL_PASSES: &str = "no one shader reads all the planes in a way that can be replayed";

/// Hears of each use as soon as it is judged. The result is `None` for a lone use, whose report follows at once.
pub type Progress<'a> = &'a dyn Fn(&str, Option<&TestResult>);

pub struct Replayer<'a> {
    pub session: Session<'a>,
    pub driver: &'a Driver,
    pub told: &'a Told,
    pub given: &'a [NamedValue],
    /// What the layer could not follow.
    pub gaps: &'a [String],
    /// That the device is not the program's own, if so.
    pub note: Option<String>,
    /// Whether no other device's uses follow.
    pub is_last: bool,
    pub progress: Progress<'a>,
}

/// A use that has become a case.
struct Replay {
    shader: PathBuf,
    file: PathBuf,
    entry: Entry,
    draft: Draft,
    /// What its saved case gives, if that was tried ahead of the run.
    early: Option<TestResult>,
}

struct Prepared<'a> {
    subject: &'a Use<'a>,
    recorded: Recorded,
    /// The error is how a use ends that cannot be replayed.
    replay: Result<Replay, Ending>,
    exhibit: Option<&'a Exhibit>,
}

impl Replayer<'_> {
    /// Writes the results folder. `None` if no use turns out to be of a video. The names in `--set` that a shader has
    /// are taken out of `unused`.
    pub fn run(&self, uses: &[&Use], unused: &mut Vec<String>) -> Result<Option<Results>> {
        let Session { compilers, run, embedded, .. } = self.session;
        let passes = Passes::default();
        let mut executor = Executor::new(compilers.toolchain(), compilers, self.driver, run.timeout);
        executor.passes = Some(&passes);
        let (mut prepared, serials) = (Vec::new(), &mut [SerialExecutor::new(&executor)]);
        for &subject in uses {
            let own = self.prepare(subject, &mut serials[0], uses.len() > 1)?;
            let early = own.as_ref().filter(|_| uses.len() > 1).and_then(|own| match &own.replay {
                Ok(replay) => replay.early.clone(),
                Err(ending) => Some(self.unreplayed(own, ending)),
            });
            (self.progress)(&subject.name, early.as_ref());
            prepared.extend(own);
        }
        if prepared.is_empty() {
            return Ok(None);
        }
        let replays = prepared.iter().flat_map(|it| &it.replay).collect_vec();
        unused.retain(|name| !replays.iter().any(|replay| replay.draft.mended.binding_spec.values.contains_key(name)));
        ensure!(
            unused.is_empty() || !self.is_last,
            "--set names {}, which no recorded shader has, or not with such a value",
            unused.join(", ")
        );
        let suite =
            Suite::from_paths(&replays.iter().map(|it| it.file.clone()).collect_vec(), Goldens::Read, embedded)?;
        let shaders = replays.iter().map(|Replay { shader, entry, draft, .. }| {
            let format = Some(draft.mended.scenarios[0].images[0].frame.format);
            // A cure is for the shader, so it is proved with the host set up rightly.
            Shader { path: shader, entry, format, mended: Some(&draft.mended) }
        });
        let images = prepared.iter().map(|it| it.exhibit.map(|own| self.save(&it.subject.name, own)).transpose());
        let images: Vec<_> = images.try_collect()?;
        let subject = Subject::Program(uses.iter().map(|it| it.program).unique().join(", "));
        let mut examiner = Examiner { session: self.session, serials, is_output_declared: false, asks_mesa: false };
        let add = |results: &mut Results| self.add_uses(results, &prepared, &images);
        examiner.run(subject, &suite, &shaders.collect_vec(), &add).map(Some)
    }

    fn unreplayed(&self, Prepared { subject, recorded, .. }: &Prepared, ending: &Ending) -> TestResult {
        let recorded = Recorded { left_out: Vec::new(), ..recorded.clone() };
        let judged = result_of(subject.name.clone(), Observation { recorded, ..ending.clone().into() });
        TestResult { device: self.driver.device.name.clone(), stage: subject.stage, ..judged }
    }

    /// Adds what is known of each use, and a result for each that has no case.
    fn add_uses(&self, results: &mut Results, prepared: &[Prepared], images: &[Option<Images>]) {
        let mut of_replays = std::mem::take(&mut results.inspections).into_iter();
        for (own @ Prepared { subject, recorded, replay, .. }, images) in prepared.iter().zip(images) {
            let (title, videos) = (subject.title.clone(), subject.summaries.clone());
            let mut record = UseRecord { title, videos, recorded: recorded.clone(), ..UseRecord::default() };
            let inspection = match replay {
                Ok(Replay { file, draft, .. }) => {
                    let is_right = draft.result.as_ref().is_some_and(|it| it.status == Status::Pass && it.drawn);
                    record.right_when_mended =
                        (is_right && !recorded.breaches.is_empty()).then(|| draft.mended.scenarios[0].name.clone());
                    // With values that are not its own, a shader may well seem to convert by no standard.
                    let is_telling = |it: &_| matches!(it, DetectedEncoding::Known(..)) || recorded.doubt().is_none();
                    record.encoding = draft.encoding.filter(|it| draft.skipped().is_none() && is_telling(it));
                    record.case_file = Some(file.clone());
                    of_replays.next().expect("each replay is inspected")
                }
                Err(ending) => {
                    let mut result = self.unreplayed(own, ending);
                    BaselineContext::of(&self.session.run.policy).apply(&mut result);
                    results.results.push(result);
                    record.not_replayed = Some(ending.message());
                    Inspection { case: subject.name.clone(), ..Inspection::default() }
                }
            };
            let result = results.results.iter_mut().find(|result| result.case() == subject.name);
            // A finding of the replay's keeps the replay's pictures.
            if let Some((result, images)) = result.filter(|it| it.images.is_none()).zip(images.clone()) {
                result.images = Some(Box::new(images));
            }
            results.inspections.push(Inspection { recorded_use: Some(record), ..inspection });
        }
        // The suite may be empty, but a program of which nothing was judged is no pass.
        results.run.may_be_empty = false;
        results.run.has_gaps = !self.gaps.is_empty() || results.results.iter().any(|it| it.status == Status::Skip);
        results.run.notes.extend(self.gaps.iter().chain(&self.note).cloned());
    }

    fn save(&self, name: &str, Exhibit { pictures, located }: &Exhibit) -> Result<Images> {
        let folder = self.session.folder;
        let save = |kind: &str, pixels: &Pixels| {
            let relative = format!("images/{name}.{kind}.png");
            folder.overwrite.permit(&folder.path.join(&relative), "a picture", |_| false)?;
            write_file(&folder.path.join(&relative), |out| Ok(out.write_all(&png::encode_rgb(pixels))?))?;
            anyhow::Ok(relative)
        };
        let diff = save("diff", &pictures.difference)?;
        Ok(Images {
            expected: pictures.right.as_ref().map_or(Ok(diff.clone()), |right| save("expected", right))?,
            actual: save("actual", &pictures.seen)?,
            explained: pictures.explained.as_ref().map(|explained| save("explained", explained)).transpose()?,
            located: Some(save("located", located)?),
            taken: None,
            diff,
            values: None,
        })
    }

    /// `None` for textures that only look like planes. Fails only when a file cannot be written.
    fn prepare<'u>(
        &self,
        subject: &'u Use,
        serial: &mut SerialExecutor,
        is_early: bool,
    ) -> Result<Option<Prepared<'u>>> {
        let pass = Pass { truth: subject.truth(self.told), is_by_hand: subject.is_by_hand(), ..Pass::default() };
        let found = pass.finding(&subject.sightings);
        let unreplayed = |ending| {
            let mismatches = subject.shader.iter().flat_map(|it| it.mismatches(pass.truth, &found.picture)).collect();
            let recorded = subject.shader.as_ref().map(ShaderUse::recorded).unwrap_or_default();
            let recorded = Recorded { mismatches, picture: Some(found.picture.clone()), ..recorded };
            Ok(Some(Prepared { subject, recorded, replay: Err(ending), exhibit: found.exhibit }))
        };
        let left_out = || {
            let note = format!("left out, since it is not seen to convert its textures as planes: {}", subject.title);
            self.session.reporter.note(&note);
            Ok(None)
        };
        let unreadable = |why| unreplayed(Ending::Error(format!("the shader cannot be judged: {why}")));
        let (shader, reflection) = match subject.shader.as_ref().map(|it| (it, &it.reflection)) {
            None if subject.may_be_no_video() => return left_out(),
            None => return unreplayed(Ending::Skipped(SEVERAL_PASSES.to_owned())),
            Some((_, Err(why))) => return unreadable(why.clone()),
            Some((shader, _)) if shader.videos.all.is_empty() => {
                return unreplayed(Ending::Skipped(shader.videos.left_out.join("; ")));
            }
            Some((shader, Ok(reflection))) => (shader, reflection),
        };
        let [module, file] = saved_case::save_module(self.session.folder, &subject.name, &shader.draw.spirv)?;
        let entry = match entry_of(shader, &module, self.session.compilers) {
            Ok(entry) => entry,
            Err(error) => return unreadable(format!("{}: {error:#}", module.display())),
        };
        let (source, given, device) = (&entry.source, self.given, &self.driver.device);
        let mut drafter =
            Drafter { subject, shader, reflection, source, truth: pass.truth, found: &found, given, device, serial };
        let draft = drafter.draft();
        let warning = match drafter.serial.vouch_for_probes(&draft.mended) {
            Ok(warning) => warning.inspect(|warning| self.session.reporter.note(warning)),
            Err(error) => return unreadable(format!("{error:#}")),
        };
        if draft.encoding == Some(DetectedEncoding::NoVideo) && warning.is_none() {
            std::fs::remove_file(module)?;
            return left_out();
        }
        // No rule is about planes, so without a replay nothing has judged them.
        let is_of_planes = shader.videos.all.iter().all(|video| !video.planes().is_empty());
        if let Some(reason) = draft.skipped().filter(|_| is_of_planes) {
            std::fs::remove_file(module)?;
            return unreplayed(Ending::Skipped(reason.to_owned()));
        }
        let refined = Pass { converts: draft.converts, grades: draft.grades, ..pass }.finding(&subject.sightings);
        let case = drafter.recorded(&draft, refined.picture);
        saved_case::save(&case, &file)?;
        let early = is_early.then(|| case.tests().find_map(|test| serial.result(test).ok())).flatten();
        let replay = Ok(Replay { shader: module, file, entry, draft, early });
        Ok(Some(Prepared { subject, recorded: case.recorded, replay, exhibit: refined.exhibit }))
    }
}

/// The module, held to the rules with the videos on their real bindings.
fn entry_of(subject: &ShaderUse, path: &Path, compilers: &Compilers) -> Result<Entry> {
    let entry = Some(subject.draw.state.entry.clone());
    let sources =
        ShaderOptions { language: Some(Language::Spirv), stage: subject.stage(), entry }.sources(path, &[])?;
    let builds = Builds { sources, variants: vec![builds::ready_module()], vertex: None, notes: Vec::new() };
    let videos = &subject.videos.all;
    let planes = videos.iter().flat_map(|video| video.planes()).copied().map(VariableRef::Slot).collect_vec();
    let converted = videos.iter().filter_map(|video| match video.access {
        Access::Conversion(slot) => Some(VariableRef::Slot(slot)),
        Access::Planes(_) | Access::LoosePlanes(_) => None,
    });
    let checker = RuleChecker { path, compilers, format: Some(videos[0].format) };
    let entries = checker.entries(&builds, &converted.collect_vec(), &planes)?;
    let own = entries.into_iter().find(|entry| Some(entry.source.stage) == subject.stage());
    own.ok_or_else(|| anyhow!("its entry point reads no video"))
}
