//! Holds a decoded screenshot against what it should show. Each way gives one verdict for each copy of the video.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, iproduct};

use chromacheck_case::ImageOptions;
use chromacheck_core::model::{ColourModel, Range};
use chromacheck_screenshot::chart::{self, Label, Sighting};
use chromacheck_screenshot::{
    Area, Examination, GoodPicture, Grounds, Pairing, Screenshot, examine, examine_scrambled, examine_unaided, pairings,
};

use super::account::Reference;
use super::frame::Frame;
use super::outcome::Judged;

const MORE: &str = "Play the chart of `chromacheck clip --out chart.mp4` and take another screenshot, or give the video \
    with --frame, or a right picture of it with --good";

pub struct Shot<'a> {
    /// Its name in messages.
    pub path: &'a Path,
    pub screenshot: Screenshot,
    /// Where the user says that the video is.
    pub given: Option<Area>,
    /// Whether the user says that nothing between the player and the screenshot manages colour.
    pub is_unmanaged: bool,
}

impl Shot<'_> {
    fn conclude(&self, finding: &Examination, reference: &Reference) -> Vec<Judged> {
        vec![Judged::new(&self.screenshot, finding, reference)]
    }

    pub fn against_frame(&self, frame: &Frame) -> Result<Vec<Judged>> {
        let finding = examine(&self.screenshot, &frame.stream(), self.given).with_context(|| {
            format!(
                "{} was not found in {}. Is it the frame that is shown (--index)? If so, give its place with --rect",
                frame.title,
                self.path.display()
            )
        })?;
        Ok(self.conclude(&finding, &Reference::Frame(frame)))
    }

    /// For a caller who knows which chart is played, and may have seen it `near` some place.
    pub fn against_known_chart(&self, frame: &Frame, near: Option<Area>) -> Result<Vec<Judged>> {
        let finding =
            examine(&self.screenshot, &frame.stream(), self.given.or(near)).context("the chart was not found")?;
        Ok(vec![Judged::new(&self.screenshot, &finding, &Reference::Chart(frame))])
    }

    pub fn against_chart(&self, options: &ImageOptions) -> Result<Vec<Judged>> {
        let sighting = chart::find(&self.screenshot, self.given);
        if let Some(Sighting::Read(label, area)) = sighting {
            let frame = Frame::of_chart(label, options)?;
            let finding = examine(&self.screenshot, &frame.stream(), Some(area));
            return Ok(
                self.conclude(&finding.context("the chart was found, and lost again")?, &Reference::Chart(&frame))
            );
        }
        // A wrong pitch scrambles the label too, so the options must stand in for it.
        let usual = Label::default();
        let label = Label {
            format: options.format.unwrap_or(usual.format),
            size: options.size.unwrap_or(usual.size),
            model: options.model.unwrap_or(usual.model),
            range: options.range.unwrap_or(usual.range),
            ..usual
        };
        let frame = Frame::of_chart(label, options)?;
        let (stream, is_told) = (frame.stream(), options.model.is_some() && options.range.is_some());
        let area = if let Some(Sighting::Unreadable(area)) = sighting { Some(area) } else { None };
        let finding = match area {
            Some(area) if is_told => examine(&self.screenshot, &stream, Some(area)),
            _ => examine_scrambled(&self.screenshot, &stream, self.given),
        };
        match (finding, area) {
            (Some(finding), _) => Ok(self.conclude(&finding, &Reference::UnreadChart(&frame))),
            (None, Some(area)) => bail!(
                "the chart is at {}, but its rows of squares are covered or too small to read. Give the --model and \
                 --range that its caption names, or take a clearer screenshot",
                area.within(self.screenshot.area()).rounded()
            ),
            (None, None) => {
                let finding = examine_unaided(&self.screenshot, self.given).with_context(|| {
                    format!("{} has no chart in it, and proves no fault by itself. {MORE}", self.path.display())
                })?;
                Ok(self.conclude(&finding, &Reference::Nothing))
            }
        }
    }

    pub fn against_good(&self, good: &Shot, options: &ImageOptions) -> Result<Vec<Judged>> {
        let models = options.model.map_or(vec![ColourModel::Bt709, ColourModel::Bt601], |model| vec![model]);
        let ranges = options.range.map_or(vec![Range::Narrow, Range::Full], |range| vec![range]);
        let mut streams = iproduct!(ranges, models).map(|(range, model)| (model, range)).collect_vec();
        streams.extend(options.model.is_none().then_some((ColourModel::Bt2020, streams[0].1)));
        ensure!(streams[0].0.has_matrix(), "a stream's model is bt601, bt709 or bt2020, and not {}", streams[0].0);

        let pairings = match good.given {
            Some(area) => vec![Pairing { good: area, near: None }],
            None => pairings(&good.screenshot, &self.screenshot, self.given),
        };
        let mut best: Option<(f32, Vec<Judged>)> = None;
        for (rank, Pairing { good: area, near }) in pairings.into_iter().enumerate() {
            let picture = GoodPicture::new(&good.screenshot, area, &streams);
            let finding = picture.examine(&self.screenshot, near, self.given);
            let Some(finding) = finding.filter(|it| rank == 0 || it.grounds == Grounds::Edges) else { continue };
            // Any two rectangles differ. A guess that fits in one place and not in another is only partly the video.
            let is_one_picture =
                finding.grounds == Grounds::Edges && (finding.is_recoloured || finding.fit.score() < 0.3);
            if finding.is_unexplained() && good.given.is_none() && !is_one_picture {
                continue;
            }
            let outcome = || self.conclude(&finding, &Reference::Good { path: good.path, area });
            // Two screenshots may share more than the video, so a plain fault in any pairing outweighs a pass.
            let is_settled = match &finding.diagnosis {
                None => 2.0 * area.pixels() > good.screenshot.area().pixels() && finding.fit.score() > 0.7,
                Some(_) => finding.doubt.is_none() && !finding.is_unexplained(),
            };
            if is_settled {
                return Ok(outcome());
            }
            // A later pairing must fit much better.
            let score = if finding.is_unexplained() { 0.0 } else { finding.fit.score() };
            if best.as_ref().is_none_or(|(best, _)| score > best + 0.2) {
                best = Some((score, outcome()));
            }
        }
        best.map(|(_, outcome)| outcome).with_context(|| {
            let [good, own] = [good.path, self.path].map(Path::display);
            format!("the video of {good} was not found in {own}. Give its places with --good-rect and --rect")
        })
    }
}
