//! The PNG that a case names as its expected picture.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::files::Files;
use super::image::Image;
use super::{Output, Suite};
use crate::model::words;
use crate::png::{self, Png};
use crate::reference::{Expectation, Sampling, View};
use crate::request::Pixels;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/golden");

#[derive(Debug)]
pub struct Golden {
    pub name: String,
    /// Beside the case. `None` for a built-in golden.
    pub path: Option<PathBuf>,
    /// `None` while goldens are being written.
    pub png: Option<Png>,
}

impl Golden {
    /// `template` with each `{key}` filled in from the image, so that one case can name a golden for each state.
    pub(super) fn name_for(template: &str, Image { frame, sampler }: &Image) -> String {
        let keys = [
            ("{format}", frame.format.to_string()),
            ("{size}", frame.size.to_string()),
            ("{pattern}", frame.content_name()),
            ("{model}", sampler.model.to_string()),
            ("{range}", sampler.range.to_string()),
            ("{siting}", format!("{}_{}", sampler.siting[0], sampler.siting[1])),
            ("{filter}", format!("{}_{}", sampler.filter, sampler.chroma_filter)),
        ];
        keys.iter().fold(template.to_owned(), |name, (key, value)| name.replace(key, value))
    }

    /// Without reading it.
    pub(super) fn locate(files: &Files, folder: &Path, name: String) -> Self {
        let beside = folder.join(&name);
        let built_in = !files.exists(&beside) && BUILT_IN.contains(&name);
        Self { path: (!built_in).then_some(beside), name, png: None }
    }

    pub(super) fn read(self, files: &Files) -> Result<Self> {
        let png = match (&self.path, BUILT_IN.get_file(&self.name)) {
            (Some(path), _) if files.exists(path) => png::decode(files.open(path)?),
            (None, Some(file)) => png::decode(std::io::Cursor::new(file.contents())),
            _ => {
                let built_in = BUILT_IN.files().filter_map(|file| file.path().to_str());
                let guess = words::nearest(&self.name, built_in)
                    .map(|name| format!(" (the nearest is `{name}`)"))
                    .unwrap_or_default();
                bail!(
                    "the golden `{}` is missing: it is not beside the case, and not built in{guess}. `chromacheck golden` writes it",
                    self.name
                )
            }
        };
        Ok(Self { png: Some(png.with_context(|| format!("the golden `{}`", self.name))?), ..self })
    }
}

/// What the reference gives for each golden that the suite names, by its path: in `folder`, or else beside its case.
pub fn golden_pictures(suite: &Suite, folder: Option<&Path>) -> Result<BTreeMap<PathBuf, Pixels>> {
    let mut pictures = BTreeMap::new();
    for (case, scenario) in
        suite.cases.iter().flat_map(|case| case.scenarios.iter().map(move |scenario| (case, scenario)))
    {
        let Some(golden) = scenario.usable_golden() else { continue };
        let Some(path) = folder.map(|folder| folder.join(&golden.name)).or(golden.path.clone()) else { continue };
        let name = &golden.name;
        let stays_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(
            stays_inside && name.ends_with(".png"),
            "{}: only a .png in or below the case's folder is written, and `{name}` is not",
            case.name
        );
        let Output::Swizzle(output) = case.output else {
            bail!("{}: the reference cannot draw `output: custom`", case.name)
        };
        let shown = scenario
            .images
            .iter()
            .zip(&case.shown)
            .filter(|(_, shown)| **shown)
            .map(|(image, _)| (image.frame.picture(), image.sampler))
            .collect_vec();
        let samplings =
            shown.iter().map(|(picture, state)| Sampling::new(picture, *state, state.force_explicit)).collect_vec();
        let view = View { uv: scenario.target.uv, output, ..View::of_centres(scenario.target.size) };
        let picture = Expectation::of_ycbcr(&samplings, view).picture();
        let other = pictures.insert(path.clone(), picture).is_some_and(|other| other != pictures[&path]);
        ensure!(
            !other,
            "{}: tests with different pictures all name `{name}`; put a key such as {{model}} in the name",
            case.name
        );
    }
    Ok(pictures)
}
