//! The charts as files, each made once and kept in the cache.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use chromacheck_compilers::folders::cache_folder;
use chromacheck_core::file::write_file;
use chromacheck_core::frame::{CB, CR, Y};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Blob, Size};
use chromacheck_screenshot::chart::Label;

use super::suite::Chart;
use crate::clip::{self, Codec, Container, Recipe};

/// Long enough to outlast the controls that a player shows at first.
const SECONDS: u32 = 10;

pub struct Clips {
    /// The only one that may be used, if the user named one.
    pub codec: Option<Codec>,
}

pub struct Clip {
    /// The program's own copy, so that nothing it does reaches the cache.
    pub path: PathBuf,
    pub codec: Codec,
    /// `None` if the cache cannot be written.
    pub cached: Option<PathBuf>,
}

impl Clips {
    /// Fails if one of `charts` must be made, and there is no FFmpeg.
    pub fn require_ffmpeg<'a>(&self, mut charts: impl Iterator<Item = &'a Chart>) -> Result<()> {
        ensure!(
            which::which("ffmpeg").is_ok() || charts.all(|chart| self.find(chart).is_some()),
            "the charts are made with FFmpeg, which is not on PATH: install the package `ffmpeg`"
        );
        Ok(())
    }

    /// Puts the clip in `folder`. The error is a [`clip::NoEncoder`] if this FFmpeg cannot make it.
    pub fn provide(&self, chart: &Chart, folder: &Path) -> Result<Clip> {
        let path = folder.join(format!("{}.{}", chart.name, self.extension()));
        if let Some((codec, cached)) = self.find(chart) {
            std::fs::copy(&cached, &path)?;
            return Ok(Clip { path, codec, cached: Some(cached) });
        }
        let recipe = Recipe { seconds: SECONDS, codec: self.codec, needs_siting: chart.held_siting.is_some() };
        let codec = clip::encode(&chart.label, self.extension(), recipe, &path)?;
        let cached = self.place(&self.stem(chart), codec);
        let kept = write_file(&cached, |out| Ok(std::io::copy(&mut std::fs::File::open(&path)?, out).map(drop)?));
        Ok(Clip { path, codec, cached: kept.is_ok().then_some(cached) })
    }

    /// Whoever asks for VP9 or AV1 has a player for the web, and in MP4 VP9 has no tag for siting.
    fn extension(&self) -> &'static str {
        if matches!(self.codec, Some(Codec::Vp9 | Codec::Av1)) { "webm" } else { "mp4" }
    }

    /// A file that was cut short or changed no longer has its mark, and is made again.
    fn find(&self, chart: &Chart) -> Option<(Codec, PathBuf)> {
        let stem = self.stem(chart);
        let mut places = Codec::ALL.iter().map(|&codec| (codec, self.place(&stem, codec)));
        places.find(|(_, path)| clip::is_own(&chart.label, Container::Tagged(self.extension()), path))
    }

    /// It has a digest of how the chart is drawn, since a file from a build that drew it otherwise would accuse the
    /// player. A small copy stands for the picture.
    fn stem(&self, Chart { name, label, .. }: &Chart) -> String {
        let small = Label { size: Size::new(256, 144), ..*label }.draw();
        let codes = [Y, CB, CR].into_iter().flat_map(|channel| small.channel(channel)).flat_map(|it| it.to_le_bytes());
        let recipe = format!("{} {label:?} {:?}", env!("CARGO_PKG_VERSION"), self.codec);
        format!("{name}-{}", Blob::new(Vec::from_iter(recipe.bytes().chain(codes))).short_digest())
    }

    fn place(&self, stem: &str, codec: Codec) -> PathBuf {
        cache_folder().join("charts").join(format!("{stem}.{codec}.{}", self.extension()))
    }
}
