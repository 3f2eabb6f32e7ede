//! Holds a picture against the chart that it should show.

use anyhow::Result;

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Transfer;
use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::Area;
use chromacheck_screenshot::chart::{self, Label, Sighting};
use chromacheck_still::{Encoding, Still};

use super::suite::Chart;
use crate::diagnose::{Capture, Frame, Judged, Shot, Standing};

pub struct Examiner<'a> {
    chart: &'a Chart,
    frame: Frame,
    /// Whether the program wrote the picture itself, so that no screen has made it SDR.
    is_of_files: bool,
}

/// What a picture shows, going by the chart's label.
pub enum Sight {
    /// Holds the verdict on each copy.
    Chart(Vec<Judged>),
    OtherChart(Label),
    /// No label can be read.
    Nothing,
}

impl<'a> Examiner<'a> {
    pub fn new(chart: &'a Chart, is_of_files: bool, is_unmanaged: bool) -> Result<Self> {
        let options = ImageOptions { siting: chart.held_siting.map(|_| chart.label.siting), ..ImageOptions::default() };
        let mut frame = Frame::of_chart(chart.label, &options)?;
        frame.stated.unmanaged = is_unmanaged;
        Ok(Self { chart, frame, is_of_files })
    }

    /// Where a chart is, if its label can be read.
    pub fn locate(&self, picture: &Still) -> Option<Crop> {
        let (_, area) = self.read_label(picture)?;
        Some(area.within(Area::whole(picture.shown_size())).rounded())
    }

    pub fn look(&self, picture: &Still) -> Sight {
        match self.read_label(picture) {
            Some((label, area)) if label == self.chart.label => {
                self.judge(picture, Some(area), None).map_or(Sight::Nothing, Sight::Chart)
            }
            Some((label, _)) => Sight::OtherChart(label),
            None => Sight::Nothing,
        }
    }

    /// Looks for a chart whose label cannot be read, as when it is scrambled or has one colour.
    pub fn search(&self, picture: &Still) -> Option<Vec<Judged>> {
        self.judge(picture, None, None).ok()
    }

    /// Takes the whole picture for the video if none is found in it.
    pub fn insist(&self, picture: &Still) -> Result<Vec<Judged>> {
        if let Some(copies) = self.search(picture) {
            return Ok(copies);
        }
        let mut copies = self.judge(picture, None, Some(Area::whole(picture.shown_size())))?;
        let note = "no chart was recognised, so the whole picture was held against it";
        copies.iter_mut().for_each(|copy| copy.details.insert(0, ("not found", note.to_owned())));
        Ok(copies)
    }

    fn read_label(&self, picture: &Still) -> Option<(Label, Area)> {
        let capture = Capture::of_still(picture.clone(), None);
        match chart::find(&capture.shot(self.chart.label.transfer).ok()?.screenshot, None)? {
            Sighting::Read(label, area) => Some((label, area)),
            _ => None,
        }
    }

    fn judge(&self, picture: &Still, near: Option<Area>, given: Option<Area>) -> Result<Vec<Judged>> {
        let transfer = self.chart.label.transfer;
        let against = |shot: &Shot| shot.against_known_chart(&self.frame, near);
        let judge = |picture| Capture::of_still(picture, given).judge(transfer, &against);
        let mut verdict = judge(picture.clone());
        // A converter need not map tones, and the next program in line may know what the picture holds.
        let may_be_signal = self.is_of_files && transfer != Transfer::Sdr && picture.encoding.transfer == Transfer::Sdr;
        if may_be_signal {
            let mut tagged = picture.clone();
            tagged.encoding = Encoding::of_hdr_signal(transfer, "the clip")?;
            let mut as_signal = judge(tagged);
            let standing = Standing::of(&as_signal);
            let is_kept =
                standing < Standing::Unexplained && !as_signal.iter().flatten().any(|copy| copy.is_tone_mapped);
            if is_kept && standing <= Standing::of(&verdict) {
                let curve = transfer.to_string().to_uppercase();
                let warning =
                    format!("the picture keeps the {curve} transfer and is not tagged so: viewers will show it dull");
                as_signal.iter_mut().flatten().for_each(|copy| copy.warnings.push(warning.clone()));
                verdict = as_signal;
            }
        }
        verdict
            .iter_mut()
            .flatten()
            .for_each(|copy| copy.warnings.extend(self.unusual_guess(copy).or(self.unseen_siting(copy))));
        verdict
    }

    /// No standard says what an untagged video is, so breaking the custom is only a warning.
    fn unusual_guess(&self, copy: &Judged) -> Option<String> {
        let (guess, custom) = (copy.record.assumed_model()?, self.chart.label.model);
        let kind = if self.chart.is_hd() { "HD" } else { "SD" };
        (guess != custom)
            .then(|| format!("untagged {kind} was taken for {}, and is {} by custom", guess.title(), custom.title()))
    }

    /// A chart that is there for its siting does not pass if the picture could not have shown a wrong one.
    fn unseen_siting(&self, copy: &Judged) -> Option<String> {
        let why = match () {
            () if self.chart.held_siting.is_none() || copy.diagnosis.is_some() || copy.is_undecided => return None,
            () if copy.record.assumes_nearest_chroma() => "the program repeats each chroma sample, whatever its siting",
            () if copy.unseen.contains(&Fault::WrongSiting) => "the picture is scaled down, or too blurred",
            () => return None,
        };
        Some(format!("the siting was not judged: {why}"))
    }
}
