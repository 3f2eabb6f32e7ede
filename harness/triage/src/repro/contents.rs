//! The files of a reproducer.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::{Itertools, iproduct};

use chromacheck_case::{self as case, Case, Content, FileNames, Frame, Variant, path_text, plain_path};
use chromacheck_compilers::opengl::Translation;
use chromacheck_compilers::toolchain::MesaGpu;
use chromacheck_compilers::{CompileJob, CompileOutcome, Compiled};
use chromacheck_core::model::Blob;
use chromacheck_core::ownership::{Manifest, Overwrite};
use chromacheck_core::request::Pixels;
use chromacheck_core::{frame, png};
use chromacheck_engine::executor::Answers;
use chromacheck_engine::results::EndingKind;
use chromacheck_oracle::reference::Answer;
use chromacheck_spirv::Module;

use super::owned_test::OwnedTest;
use super::script::{self, Steps};
use super::{Reproducer, privacy, reduced, report};
use crate::c_program::{self, InvalidModule, PermittedPixel};

/// The permitted pixels of one draw.
pub fn permitted_pixels(Answers { permitted, request, channels }: Answers) -> Vec<PermittedPixel> {
    let bounds = |answer: &Answer| {
        [0, 1, 2, 3].map(|channel| match answer.bounds[channel] {
            bounds if channel < channels => [bounds.low as f32, bounds.high as f32],
            _ => [f32::NEG_INFINITY, f32::INFINITY],
        })
    };
    let places = iproduct!(0..request.target.height as usize, 0..request.target.width as usize);
    let pixel = |(y, x)| PermittedPixel {
        exact: permitted.centre(x, y).map(|value| value as f32),
        alternatives: permitted.answers(x, y).iter().map(bounds).collect(),
    };
    places.map(pixel).collect()
}

/// One module's compile job and commands as laid out in the reproducer, with none of the user's paths in its flags.
pub struct Placed<'a> {
    pub job: CompileJob,
    pub steps: Steps,
    pub compiled: &'a Compiled,
}

impl Reproducer {
    /// The module under test, and then the case's own vertex shader if it has one.
    pub(super) fn placed(&self) -> Vec<Placed<'_>> {
        let includes = &self.recorded.includes;
        let own = &self.parts.builds[0];
        let builds = self.parts.builds.iter().zip(["source", "vertex"]);
        let placed = builds.map(|((job, compiled), top)| {
            let job = includes.supplied(job);
            // Nest the source deeply enough that includes through `..` stay inside its folder.
            let ups = |name: &String| Path::new(name).components().filter(|it| *it == Component::ParentDir).count();
            let depth = job.source.embedded.iter().map(|(name, _)| ups(name)).max().unwrap_or(0);
            let commands = compiled.commands.iter().map(|words| includes.placed(words)).collect();
            let (folder, loaded_as) = (top.to_owned() + &"/in".repeat(depth), format!("{}.spv", job.source.stage));
            // An OpenGL vertex stage gets its locations after it is compiled, so a new module must not replace it.
            let is_linked = top == "vertex" && Translation::was_used(&own.0.source, &own.1);
            let loaded_as = if is_linked { format!("unlinked-{loaded_as}") } else { loaded_as };
            Placed { job, steps: Steps { folder, commands, loaded_as }, compiled }
        });
        placed.collect()
    }

    /// Whether SPIR-V, or the failure to make it, has a part in the result.
    pub(super) fn has_modules(&self) -> bool {
        !self.is_gles() || self.fails_to_compile()
    }

    /// The variant, under a label that reveals none of the user's paths.
    pub(super) fn public_variant(&self) -> Variant {
        let OwnedTest { variant, .. } = &self.subject;
        let has_path = variant.build.flags.iter().chain(&variant.build.defines).any(|it| it.contains(['/', '\\']));
        Variant { label: if has_path { variant.compiler.clone() } else { variant.label.clone() }, ..variant.clone() }
    }
}

/// The reproducer's files, by their paths in its folder.
#[derive(Default)]
pub struct Contents(BTreeMap<PathBuf, Vec<u8>>);

/// Fails unless `folder` is missing, empty or holds an earlier reproducer.
pub fn ensure_free(folder: &Path, overwrite: Overwrite) -> Result<()> {
    ensure!(
        folder.is_dir() || !folder.exists(),
        "{} is there already and is no folder; give --out a new one",
        folder.display()
    );
    let is_empty = folder.read_dir().into_iter().flatten().next().is_none();
    ensure!(
        is_empty || overwrite == Overwrite::Anything || Manifest::read(folder).is_some(),
        "{} is there already and holds no reproducer: give --out a new folder, or give --force",
        folder.display()
    );
    Ok(())
}

impl Contents {
    pub fn of(reproducer: &Reproducer) -> Result<Self> {
        let (mut contents, placed) = (Self::default(), reproducer.placed());
        placed.iter().try_for_each(|placed| contents.add_shader(placed, reproducer))?;
        contents.add_case(reproducer, &placed)?;
        contents.add("REPORT.md", report::text(reproducer))?;
        let steps = placed.into_iter().map(|placed| placed.steps).collect_vec();
        if reproducer.has_modules() && steps.iter().any(|steps| !steps.commands.is_empty()) {
            contents.add(script::NAME, script::text(&steps))?;
        }
        if reproducer.fails_to_compile() {
            contents.add("Makefile", script::MAKEFILE)?;
        }
        if let Some(comparisons) = &reproducer.parts.undrawn {
            let files =
                c_program::undrawn_files(comparisons, reproducer.recorded.mesa_gpu().and_then(MesaGpu::variable))?;
            files.into_iter().try_for_each(|(name, file)| contents.add(name, file))?;
        } else if let Ok(draws) = &reproducer.parts.draws {
            let (requests, permitted): (Vec<_>, Vec<_>) = draws.iter().cloned().unzip();
            let (stage, rules) = (reproducer.subject.case.source.stage, &reproducer.result.rules);
            let invalid = reproducer.fails_by_rule_alone().then_some(InvalidModule { stage, rules });
            let files = match reproducer.is_gles() {
                true => c_program::gles::files(&requests, &permitted, &reproducer.planned_for)?,
                false => c_program::files(&requests, &permitted, invalid)?,
            };
            files.into_iter().try_for_each(|(name, file)| contents.add(name, file))?;
            let shown = if reproducer.result.ending == EndingKind::WrongInEarlierDraw { 0 } else { draws.len() - 1 };
            let values = permitted[shown].iter().map(|pixel| pixel.exact).collect();
            contents.add("expected.png", png::encode_rgb(&Pixels { size: requests[shown].target, values }))?;
        }
        if let Some(reduced) = reproducer.reduced() {
            contents.add(reduced::MODULE_FILE, &*reduced.spirv)?;
            contents.add(reduced::ASSEMBLY_FILE, &*reduced.assembly)?;
        }
        for (name, picture) in ["actual.png", "diff.png"].into_iter().zip(reproducer.pictures.iter().flatten()) {
            contents.add(name, picture.clone())?;
        }
        Ok(contents)
    }

    /// Adds a file. It refuses a name outside the folder, since some names come from a pack, which is untrusted.
    fn add(&mut self, name: impl AsRef<Path>, file: impl Into<Vec<u8>>) -> Result<()> {
        let path = plain_path(name.as_ref());
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside, "the file {} would lie outside the reproducer's folder", name.as_ref().display());
        self.0.entry(path).or_insert_with(|| file.into());
        Ok(())
    }

    fn add_shader(&mut self, Placed { job, steps, compiled }: &Placed, reproducer: &Reproducer) -> Result<()> {
        let (source, folder) = (&job.source, Path::new(&steps.folder));
        self.add(folder.join(&source.name), &*source.contents)?;
        if !reproducer.has_modules() {
            return Ok(());
        }
        if let Some(translation) = Translation::behind(job, compiled) {
            self.add(folder.join(translation.name), &*translation.contents)?;
        }
        source.embedded.iter().try_for_each(|(name, file)| self.add(folder.join(name), &**file))?;
        let mut support = job.compilers().flat_map(|(_, kind)| kind.compiler().support_files());
        support.try_for_each(|(name, file)| self.add(folder.join(name), *file))?;
        if let CompileOutcome::Module(spirv) | CompileOutcome::Invalid { spirv: Some(spirv), .. } = &compiled.outcome {
            self.add(folder.join("module.spv"), &**spirv)?;
            if let Ok(module) = Module::parse(spirv) {
                self.add(folder.join("module.txt"), module.disassemble())?;
            }
        }
        Ok(())
    }

    fn add_case(&mut self, reproducer: &Reproducer, placed: &[Placed]) -> Result<()> {
        let OwnedTest { case, scenario, .. } = &reproducer.subject;
        let from_the_top = |variant: Variant, placed: &Placed| {
            let flags = reproducer.recorded.includes.placed_below(&placed.steps.folder, &variant.build.flags);
            Variant { build: chromacheck_compilers::Build { flags, ..variant.build }, ..variant }
        };
        let case = Case {
            variants: vec![from_the_top(reproducer.public_variant(), &placed[0])],
            vertex: case.vertex.clone().map(|(source, variant)| (source, from_the_top(variant, &placed[1]))),
            ..case.clone()
        };
        let packed = |frame: &Frame| Blob::new(frame::pack(&frame.picture()));
        let frame_name = |frame: &Frame| format!("frame-{}.yuv", &packed(frame).short_digest()[..8]);
        for image in reproducer.subject.images() {
            if matches!(image.frame.content, Content::File { .. }) {
                self.add(frame_name(&image.frame), &*packed(&image.frame))?;
            }
        }
        let golden = scenario.usable_golden().filter(|golden| golden.path.is_some()).and_then(|it| it.png.as_ref());
        golden.into_iter().try_for_each(|golden| self.add("golden.png", png::encode_rgba(&golden.pixels)))?;
        let files = placed.iter().map(|it| format!("{}/{}", it.steps.folder, it.job.source.name)).collect_vec();
        let names = FileNames {
            shader: Some(&files[0]),
            vertex: files.get(1).map(String::as_str),
            frame: &frame_name,
            golden: golden.map(|_| "golden.png"),
        };
        self.add("case.yaml", case::yaml(&case, scenario, &names))
    }

    /// The files that are copied as they are, and that name a path on the user's machine.
    pub fn naming_paths(&self) -> impl Iterator<Item = String> {
        let names_one = |(path, file): &(&PathBuf, &Vec<u8>)| {
            let ours = [script::NAME, c_program::UNDER_SHIM, "Makefile", "repro.c"].map(Path::new);
            !ours.contains(&path.as_path()) && str::from_utf8(file).is_ok_and(privacy::has_absolute_path)
        };
        self.0.iter().filter(names_one).map(|(path, _)| path_text(path))
    }

    /// Replaces an earlier reproducer's files, unless they are edited. What was built from them stays.
    pub fn write(&self, folder: &Path, overwrite: Overwrite) -> Result<()> {
        let mut earlier = Vec::new();
        if let Some(manifest) = Manifest::read(folder) {
            earlier = Manifest::files_in(folder).into_iter().filter(|name| manifest.has(folder, name)).collect();
        }
        for name in self.0.keys() {
            overwrite.permit(&folder.join(name), "a file of a reproducer", |_| earlier.contains(name))?;
        }
        earlier.iter().try_for_each(|name| std::fs::remove_file(folder.join(name)))?;
        Manifest::write(folder, &self.0)
    }
}
