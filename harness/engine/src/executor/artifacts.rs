//! The images and modules in a results folder.

use std::path::PathBuf;

use anyhow::{Context, Result};

use chromacheck_core::model::{Blob, Size};
use chromacheck_core::png;
use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::Fit;
use chromacheck_oracle::{Comparison, Permitted, grid_step};

use super::values::Values;
use crate::results::{Images, data_script};

/// How much of a test's name goes into the names of its files.
const READABLE_CHARACTERS: usize = 48;
/// Of the difference image of a large picture that is widely wrong.
const MOST_BLOCKS: usize = 128 * 72;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ImagePolicy {
    /// Save the images of every test that does not pass.
    #[default]
    Failed,
    All,
}

pub struct Artifacts {
    pub folder: PathBuf,
    pub policy: ImagePolicy,
}

impl Artifacts {
    /// Writes the file and returns `relative`.
    pub fn write(&self, relative: String, bytes: &[u8]) -> Result<String> {
        let path = self.folder.join(&relative);
        let written =
            std::fs::create_dir_all(path.parent().unwrap_or(&self.folder)).and_then(|()| std::fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(relative)
    }

    /// Writes a file named by the digest of its contents, so that tests share it.
    fn write_once(&self, folder: &str, extension: &str, contents: &Blob) -> Result<String> {
        let relative = format!("{folder}/{}.{extension}", contents.short_digest());
        let is_there = self.folder.join(&relative).metadata().is_ok_and(|file| file.len() == contents.len() as u64);
        if is_there { Ok(relative) } else { self.write(relative, contents) }
    }

    pub(super) fn save_module(&self, spirv: &Blob) -> Result<String> {
        self.write_once("spirv", "spv", spirv)
    }

    /// Saves a picture that is only there to look at.
    pub fn save_picture(&self, pixels: &Pixels) -> Result<String> {
        self.write_once("images", "png", &Blob::new(png::encode_rgb(pixels)))
    }

    /// What the names of a test's pictures begin with.
    pub fn stem(test: &str) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let readable: String = test.chars().map(plain).take(READABLE_CHARACTERS).collect();
        format!("{readable}-{}", &blake3::hash(test.as_bytes()).to_hex()[..12])
    }

    pub(super) fn save_images(&self, test: &str, permitted: &dyn Permitted, actual: &Pixels) -> Result<Images> {
        let stem = format!("images/{}", Self::stem(test));
        let save = |kind: &str, pixels: &Pixels| self.write(format!("{stem}.{kind}.png"), &png::encode_rgb(pixels));
        let comparison = Comparison::of(permitted, actual);
        let step = if comparison.is_of_a_grid { grid_step(actual.size, MOST_BLOCKS) } else { 1 };
        let values = Blob::new(data_script(&Values::of(permitted, actual, &comparison))?.into_bytes());
        Ok(Images {
            values: Some(self.write_once("images", "js", &values)?),
            expected: save("expected", &Pixels::from_fn(actual.size, |x, y| permitted.centre(x, y)))?,
            actual: save("actual", actual)?,
            diff: save("diff", &differences(permitted, actual, step))?,
            explained: None,
            located: None,
            taken: None,
        })
    }
}

/// The difference image, in blocks of `step` pixels a side that each show their first pixel.
fn differences(permitted: &dyn Permitted, actual: &Pixels, step: usize) -> Pixels {
    let [columns, rows] = [actual.size.width, actual.size.height].map(|side| side.div_ceil(step as u32));
    let block = |x, y| difference(permitted.fit(x * step, y * step, actual.at(x * step, y * step)));
    let blocks = Pixels::from_fn(Size::new(columns, rows), block);
    if step == 1 { blocks } else { Pixels::from_fn(actual.size, |x, y| blocks.at(x / step, y / step)) }
}

/// Black to dark grey where a pixel is permitted, red to yellow where it is not, and dark blue where it is not judged.
fn difference(fit: Fit) -> [f64; 4] {
    match fit {
        Fit::Inside(error) => [(error * 8.0).min(0.25); 4],
        Fit::Outside(error) => [1.0, error, 0.0, 1.0],
        Fit::Unjudged => [0.0, 0.0, 0.3, 1.0],
    }
}
