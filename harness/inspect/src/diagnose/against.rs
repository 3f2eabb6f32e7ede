//! Holds a decoded screenshot against what it should show. Each way gives one verdict for each copy of the video.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, iproduct};

use chromacheck_case::ImageOptions;
use chromacheck_core::model::{ColourModel, Range};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::chart::{self, Label, Sighting};
use chromacheck_screenshot::good::{
    is_better_pairing, is_left_open, is_one_video, is_part_of, settles_pairing, worth_of_pairing,
};
use chromacheck_screenshot::{
    Area, Examination, GoodPicture, Grounds, Pairing, Screenshot, Undecided, examine, examine_copies, examine_empty,
    examine_scrambled, examine_unaided, pairings, twins,
};

use super::account::Reference;
use super::frame::Frame;
use super::outcome::Judged;

const MORE: &str = "Play the chart of `chromacheck clip --out chart.mp4` and take another screenshot, or give the video \
    with --frame, or a right picture of it with --good";

/// What green along a video's edge is named, by its depth.
const GREEN: [Fault; 3] = [Fault::PaddingRead, Fault::ChromaZero, Fault::EmptyFrame];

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
    fn judged(&self, examined: &Examination, reference: &Reference) -> Judged {
        Judged::new(&self.screenshot, examined, reference)
    }

    pub fn against_frame(&self, frame: &Frame) -> Result<Vec<Judged>> {
        let copies = examine_copies(&self.screenshot, &frame.stream(), None, self.given);
        ensure!(
            !copies.is_empty(),
            "{} was not found in {}. Is it the frame that is shown (--index)? If so, give its place with --rect. A video \
             that is curved, in perspective, or zoomed over four times cannot be judged",
            frame.title,
            self.path.display()
        );
        Ok(copies.iter().map(|examined| self.judged(examined, &Reference::Frame(frame))).collect())
    }

    fn chart(&self, label: Label, options: &ImageOptions) -> Result<Frame> {
        let mut frame = Frame::of_chart(label, options)?;
        frame.stated.unmanaged = self.is_unmanaged;
        Ok(frame)
    }

    /// For a caller who knows which chart is played, and may have seen it `near` some place.
    pub fn against_known_chart(&self, frame: &Frame, near: Option<Area>) -> Result<Vec<Judged>> {
        let copies = examine_copies(&self.screenshot, &frame.stream(), near, self.given);
        ensure!(!copies.is_empty(), "the chart was not found");
        Ok(copies.iter().map(|examined| self.judged(examined, &Reference::Chart(frame))).collect())
    }

    pub fn against_chart(&self, options: &ImageOptions) -> Result<Vec<Judged>> {
        let (screenshot, finder) = (&self.screenshot, chart::Finder::new(&self.screenshot));
        let (mut copies, mut taken, mut first) = (Vec::new(), Vec::new(), None::<Frame>);
        let mut note = |examined: &Examination, reference: &Reference, taken: &mut Vec<Area>| {
            let shown = examined.placement.shown(screenshot.area());
            taken.push(shown);
            // A part of the chart can read as a chart, and then fits nothing. It is no copy beside the one round it.
            let around = examined.is_sure().then_some(shown);
            copies.retain(|(part, _): &(Option<Area>, _)| {
                part.zip(around).is_none_or(|(it, around)| it.share_under(&[around]) < 0.5)
            });
            let unexplained = examined.is_unexplained().then_some(shown);
            copies.push((unexplained, self.judged(examined, reference)));
        };
        while let Some(sighting) =
            (self.given.is_none() || taken.is_empty()).then(|| finder.next(self.given, &taken)).flatten()
        {
            match sighting {
                Sighting::Read(label, area) => {
                    let frame = self.chart(label, options)?;
                    let examined = examine(screenshot, &frame.stream(), Some(area));
                    note(
                        &examined.context("the chart was found, and lost again")?,
                        &Reference::Chart(&frame),
                        &mut taken,
                    );
                    // The place that is taken must hide this sighting, or it would be seen again.
                    taken.extend((area.share_under(&taken) < 0.5).then_some(area));
                    first.get_or_insert(frame);
                }
                Sighting::Unreadable(area, _) if taken.is_empty() => {
                    return self.against_unread_chart(Some(area), options);
                }
                Sighting::Unreadable(area, likeness) => {
                    note(
                        &Examination::unjudged(area, likeness, Undecided::UnreadLabel),
                        &Reference::Nothing,
                        &mut taken,
                    );
                }
                Sighting::Slanted(area, likeness) => {
                    note(&Examination::unjudged(area, likeness, Undecided::Slanted), &Reference::Nothing, &mut taken);
                }
            }
        }
        if taken.is_empty() {
            return self.against_unread_chart(None, options);
        }
        // A copy that is scrambled or empty has neither edges nor a label.
        if let Some(frame) = first.filter(|_| self.given.is_none()) {
            let scrambled = examine_scrambled(screenshot, &frame.stream(), None, &taken).filter(Examination::is_sure);
            scrambled.inspect(|it| note(it, &Reference::UnreadChart(&frame), &mut taken));
            examine_empty(screenshot, &taken).inspect(|it| note(it, &Reference::Nothing, &mut taken));
        }
        Ok(copies.into_iter().map(|(_, judged)| judged).collect())
    }

    /// `area` is where a chart is whose label cannot be read. A wrong pitch scrambles the label too, so the options stand in for it.
    fn against_unread_chart(&self, area: Option<Area>, options: &ImageOptions) -> Result<Vec<Judged>> {
        let usual = Label::default();
        let label = Label {
            format: options.format.unwrap_or(usual.format),
            size: options.size.unwrap_or(usual.size),
            model: options.model.unwrap_or(usual.model),
            range: options.range.unwrap_or(usual.range),
            ..usual
        };
        let frame = self.chart(label, options)?;
        let (stream, is_told) = (frame.stream(), options.model.is_some() && options.range.is_some());
        let examined = match area {
            Some(area) if is_told => examine(&self.screenshot, &stream, Some(area)),
            _ => examine_scrambled(&self.screenshot, &stream, self.given, &[]),
        };
        match (examined, area) {
            (Some(examined), _) => Ok(vec![self.judged(&examined, &Reference::UnreadChart(&frame))]),
            (None, Some(area)) => self.against_any_chart(area, &frame, options),
            (None, None) => match examine_unaided(&self.screenshot, self.given) {
                Some(examined) => Ok(vec![self.judged(&examined, &Reference::Nothing)]),
                None => {
                    self.refuse_twins()?;
                    bail!("{} has no chart in it, and proves no fault by itself. {MORE}", self.path.display())
                }
            },
        }
    }

    /// Every SDR chart has the same right picture. Without its label a wrong matrix proves nothing, since the chart may be
    /// untagged, and nor does a loose fit, since it may be HDR.
    fn against_any_chart(&self, area: Area, usual: &Frame, options: &ImageOptions) -> Result<Vec<Judged>> {
        let right = chart::right_picture();
        let right = GoodPicture::new(&right, right.area(), &streams(options)?);
        let copies = right.examine(&self.screenshot, None, Some(area), self.is_unmanaged);
        let is_of_matrix = |it: &Diagnosis| it.fault == Fault::WrongMatrix && it.second.is_none();
        let is_proved = |it: &&Examination| it.is_sure() && !it.diagnosis.as_ref().is_some_and(is_of_matrix);
        let examined = copies.first().filter(is_proved).with_context(|| {
            format!(
                "the chart is at {}, but its rows of squares are covered, cropped off or too small to read. Give the \
                 --model and --range that its caption names, or take a clearer screenshot",
                area.within(self.screenshot.area()).rounded()
            )
        })?;
        Ok(vec![self.judged(examined, &Reference::UnreadChart(usual))])
    }

    /// Nothing says which of two copies in one screenshot is the right one.
    fn refuse_twins(&self) -> Result<()> {
        let Some([one, other]) = self.given.is_none().then(|| twins(&self.screenshot)).flatten() else { return Ok(()) };
        let (path, [one, other]) = (self.path.display(), [one, other].map(Area::rounded));
        bail!(
            "{path} has the same picture twice, at {one} and at {other}. To hold one against the other, give \
             `--good {path} --good-rect {one} --rect {other}`, with the right one after --good-rect"
        )
    }

    pub fn against_good(&self, good: &Shot, options: &ImageOptions) -> Result<Vec<Judged>> {
        let streams = streams(options)?;
        if good.given.is_none() && good.screenshot.is_same_as(&self.screenshot) {
            self.refuse_twins()?;
        }
        let pairings = match good.given {
            Some(area) => vec![Pairing { good: area, near: None, is_proved: true }],
            None => pairings(&good.screenshot, &self.screenshot, self.given),
        };
        let (mut best, mut open) = (None::<(f32, Vec<Judged>)>, Vec::new());
        for (rank, Pairing { good: area, near, is_proved }) in pairings.into_iter().enumerate() {
            let picture = GoodPicture::new(&good.screenshot, area, &streams);
            let copies = picture.examine(&self.screenshot, near, self.given, self.is_unmanaged);
            let Some(finding) = copies.first().filter(|it| rank == 0 || it.grounds == Grounds::Edges) else { continue };
            // If only a part of the whole right picture is there, the rest of it is its own desktop.
            if rank > 0 && (near.is_none() || finding.is_unexplained()) && finding.placement.is_cropped() {
                continue;
            }
            let share = area.pixels() / good.screenshot.area().pixels();
            // Green that lies beside the same rectangle of the right picture is no padding.
            let is_padded = |it: &Examination| it.diagnosis.as_ref().is_some_and(|it| GREEN.contains(&it.fault));
            let is_padded_too = || picture.examine(&good.screenshot, None, Some(area), true).iter().any(is_padded);
            if good.given.is_none() && (!is_proved && !is_one_video(finding) || is_padded(finding) && is_padded_too()) {
                continue;
            }
            // A part that is right says nothing of the rest of a video that was not.
            if finding.is_right() && open.iter().any(|&whole| is_part_of(area, whole)) {
                continue;
            }
            open.extend(is_left_open(finding).then_some(area));
            let outcome =
                || copies.iter().map(|it| self.judged(it, &Reference::Good { path: good.path, area })).collect();
            if is_proved && best.is_none() && !finding.placement.is_cropped()
                || settles_pairing(&copies, share, best.is_none())
            {
                return Ok(outcome());
            }
            let score = worth_of_pairing(&copies);
            if best.as_ref().is_none_or(|(best, _)| is_better_pairing(score, *best)) {
                best = Some((score, outcome()));
            }
        }
        best.map(|(_, outcome)| outcome).with_context(|| {
            let [good, own] = [good.path, self.path].map(Path::display);
            format!("the video of {good} was not found in {own}. Give its places with --good-rect and --rect")
        })
    }
}

/// The matrices and ranges that a right picture may have come from, the likeliest first.
fn streams(options: &ImageOptions) -> Result<Vec<(ColourModel, Range)>> {
    let models = options.model.map_or(vec![ColourModel::Bt709, ColourModel::Bt601], |model| vec![model]);
    let ranges = options.range.map_or(vec![Range::Narrow, Range::Full], |range| vec![range]);
    let mut streams = iproduct!(ranges, models).map(|(range, model)| (model, range)).collect_vec();
    streams.extend(options.model.is_none().then_some((ColourModel::Bt2020, streams[0].1)));
    ensure!(streams[0].0.has_matrix(), "a stream's model is bt601, bt709 or bt2020, and not {}", streams[0].0);
    Ok(streams)
}
