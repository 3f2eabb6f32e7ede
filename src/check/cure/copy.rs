//! A copy of a shader with all that it includes, which can be edited while the user's files stay as they are.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use similar::TextDiff;

use chromacheck_compilers::{Dependencies, Source, anchor_paths};
use chromacheck_core::file::write_file;
use chromacheck_core::model::{Blob, Language, text};
use chromacheck_engine::case::{Case, Includes, Variant};

use super::text::Texts;

pub struct ShaderCopy {
    source: Source,
    includes: Includes,
    /// The shader, then each of the includes, by the path that the user knows.
    shown: Vec<String>,
    pub original: Texts,
}

impl ShaderCopy {
    /// `case` has every variant that will compile it.
    pub fn of(case: &Case, path: &Path) -> Result<Self> {
        let (source, mut includes) = (case.source.clone(), Includes::of(case));
        includes.files.remove(&source.name);
        let working_folder = source.working_folder.as_deref();
        let flags = case.variants.iter().flat_map(|it| anchor_paths(&it.build.flags, working_folder)).collect_vec();
        let on_disk = Dependencies::of(&source, &flags).files;
        let shown = includes.files.iter().map(|(place, contents)| {
            let is_it =
                |(path, found): &(&PathBuf, _)| *found == contents && path.file_name() == Path::new(place).file_name();
            let path = on_disk.iter().find(is_it).map_or(Path::new(place), |(path, _)| path);
            working_folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
        });
        let shown = [path.display().to_string()].into_iter().chain(shown).collect();
        let code = if source.language == Language::Spirv { String::new() } else { text::decode(&source.contents) };
        let original = Texts([code].into_iter().chain(includes.files.values().map(|it| text::decode(it))).collect());
        Ok(Self { source, includes, shown, original })
    }

    /// The name and contents of each file, the shader first. An unchanged file keeps its bytes.
    fn files(&self, texts: &Texts) -> Vec<(String, Blob)> {
        let all = [(&self.source.name, &self.source.contents)].into_iter().chain(&self.includes.files);
        let edited = all.zip(texts.0.iter().zip(&self.original.0)).map(|((name, contents), (new, old))| {
            (name.clone(), if new == old { contents.clone() } else { Blob::new(new.as_bytes()) })
        });
        edited.collect()
    }

    /// A source and variant that compile `texts`. If those are edited, none of the user's files is read.
    pub fn build(&self, texts: &Texts, variant: &Variant) -> (Source, Variant) {
        let (mut source, mut variant) = (self.source.clone(), variant.clone());
        if *texts != self.original {
            let mut files = self.files(texts);
            source = Source { contents: files.remove(0).1, folder: None, working_folder: None, ..source };
            Includes { files: files.into_iter().collect(), ..self.includes.clone() }
                .supply(&mut source, &mut variant.build);
        }
        (source, variant)
    }

    /// A unified diff from the original to `texts`.
    pub fn diff(&self, texts: &Texts) -> String {
        let files = self.shown.iter().zip(self.original.0.iter().zip(&texts.0));
        let diff = |(name, (old, new)): (&String, (&String, &String))| {
            TextDiff::from_lines(old, new).unified_diff().context_radius(1).header(name, name).to_string()
        };
        files.map(diff).collect()
    }

    /// Gives the shader's path. The folder is named by its contents, so no file that differs is ever replaced.
    pub fn save(&self, texts: &Texts, cures: &Path, title: &str) -> Result<PathBuf> {
        let files = self.files(texts);
        let digest = Blob::new(format!("{files:?}").into_bytes()).short_digest();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(3).join("-");
        let climbs = files.iter().map(|(place, _)| place.matches("../").count()).max().unwrap_or(0);
        let folder = cures.join(format!("{}-{}", words.to_lowercase(), &digest[..6])).join("src/".repeat(climbs));
        for (place, contents) in files.iter().filter(|(place, _)| !folder.join(place).exists()) {
            write_file(&folder.join(place), |out| Ok(out.write_all(contents)?))?;
        }
        Ok(folder.join(&self.source.name))
    }
}
