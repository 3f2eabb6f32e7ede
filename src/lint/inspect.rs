//! The findings of one build of a shader file: over all of its entry points, and with places in the source.

use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;

use chromacheck_compilers::DebugBuilds;
use chromacheck_core::model::VariableRef;
use chromacheck_spirv::{self as spirv, EntryPoint, Finding, Module, Reflection, YcbcrImage};

use super::place::SourceFiles;

/// An entry point to inspect.
pub struct Subject<'a> {
    module: &'a Module,
    pub reflection: Reflection,
    /// `None` for precompiled SPIR-V.
    debug: Option<&'a DebugBuilds<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(module: &'a Module, entry: &EntryPoint, debug: Option<&'a DebugBuilds<'a>>) -> Result<Self> {
        let mut reflection = module.reflect(entry)?;
        if let Some(debug) = debug {
            debug.restore_names(&mut reflection);
        }
        Ok(Self { module, reflection, debug })
    }
}

pub struct Inspection {
    pub entries: Vec<EntryPoint>,
    pub images: Vec<YcbcrImage>,
    pub findings: Vec<Finding>,
}

/// `path` is the shader's file as the user gave it. With nothing `wanted`, the image is the only texture.
pub fn inspect(path: &Path, subjects: &[Subject], wanted: &[VariableRef]) -> Result<Inspection> {
    let mut images = vec![Vec::new(); subjects.len()];
    let references = wanted.iter().map(Some).chain(wanted.is_empty().then_some(None));
    for reference in references {
        for (index, image) in resolve(subjects, reference)? {
            images[index].push(image);
        }
    }
    let mut findings = Vec::new();
    for (Subject { module, reflection, debug }, images) in subjects.iter().zip(&images) {
        let mut own = spirv::check(module, reflection, images);
        if let Some(debug) = debug {
            debug.locate(&mut own, reflection, images);
            let files = SourceFiles::of(path, debug.job);
            own.iter_mut().for_each(|finding| finding.location = files.place(finding));
        }
        findings.extend(own);
    }
    // Entry points share declarations and functions, and an unrolled loop repeats its body.
    let identity = |it: &Finding| (it.rule, it.explanation.clone(), it.location.clone().ok_or(it.index));
    let images = images.into_iter().flatten().sorted_by_key(|video| (video.image.slot, !video.image.used));
    Ok(Inspection {
        entries: subjects.iter().map(|subject| subject.reflection.entry.clone()).collect(),
        images: images.unique_by(|video| video.image.slot).collect(),
        findings: findings.into_iter().unique_by(identity).collect(),
    })
}

/// Finds the image in each subject that has it. An error if none does.
fn resolve(subjects: &[Subject], wanted: Option<&VariableRef>) -> Result<Vec<(usize, YcbcrImage)>> {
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
