//! A screenshot's file, and each way in which its samples may be read.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{Transfer, text};
use chromacheck_screenshot::chart::{self, Sighting};
use chromacheck_screenshot::{Area, SMALLEST, Screenshot};
use chromacheck_still::{DESKTOP_WHITES, Reading, Rendering, START_BYTES, Still, is_still, light_ratio};

use super::against::Shot;
use super::outcome::Judged;
use super::recording::Recording;
use super::standing::{Standing, most_favourable, noted};

const MOST_BYTES: u64 = 1 << 30;
/// In nits: the white that BT.2408 gives to SDR on an HDR screen.
const USUAL_WHITE: f32 = 203.0;
/// Two whites within this share of each other give the same levels.
const SAME_WHITE: f32 = 0.015;
/// From this share on, transparency is more than a window's shadow.
const MUCH_TRANSPARENCY: f32 = 0.25;

type Against<'a> = dyn Fn(&Shot) -> Result<Vec<Judged>> + 'a;

pub struct Capture {
    pub path: PathBuf,
    pub is_unmanaged: bool,
    pub(super) given: Option<Area>,
    /// Of a recording, its likeliest decoding.
    pub(super) still: Still,
    pub(super) recording: Option<Recording>,
}

impl Capture {
    /// `time` is the moment of a recording.
    pub fn open(path: &Path, time: Option<f64>) -> Result<Self> {
        let mut start = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(START_BYTES as u64).read_to_end(&mut start));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        let decode = || {
            ensure!(!start.is_empty(), "it is empty");
            if is_still(&start) {
                ensure!(time.is_none(), "it is a picture, and --shot-time is for a screen recording");
                return Ok((Still::decode(&text::read_bytes(path, MOST_BYTES)?)?, None));
            }
            let recording = Recording::open(path, time)?;
            Ok((recording.still(path, recording.decodings()[0])?, Some(recording)))
        };
        let (still, recording) = decode().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { path: path.to_owned(), is_unmanaged: false, given: None, still, recording })
    }

    /// Of a picture that is in no file, with the video in `given`.
    pub fn of_still(still: Still, given: Option<Area>) -> Self {
        Self { path: "the picture".into(), is_unmanaged: false, given, still, recording: None }
    }

    /// With the video in `rect`, which `option` gave.
    pub fn confined(self, rect: Option<Crop>, option: &str) -> Result<Self> {
        let (size, name) = (self.still.shown_size(), self.path.display());
        if let Some(rect) = rect {
            ensure!(rect.fits(size), "{option} {rect} does not lie inside {name}, which is {size}");
        }
        let video = rect.map_or(size, |rect| rect.size);
        let is_large_enough = video.width.min(video.height) as usize >= SMALLEST;
        ensure!(is_large_enough, "{video} of {name} is too small: a video needs {SMALLEST} pixels a side");
        Ok(Self { given: rect.map(Area::from), ..self })
    }

    /// What the file is tagged as.
    pub fn transfer(&self) -> Transfer {
        self.still.encoding.transfer
    }

    /// Whether it is a recording that leaves its own matrix or range open.
    pub(super) fn is_in_doubt(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.decodings().len() > 1)
    }

    /// The likeliest reading, as a picture of a video with this transfer.
    pub fn shot(&self, video: Transfer) -> Result<Shot<'_>> {
        let reading = match (self.transfer(), video) {
            (Transfer::Sdr, _) => self.still.encoding.readings()[0],
            (_, Transfer::Sdr) => Reading::Desktop { white: USUAL_WHITE, rendering: Rendering::Luminance },
            _ => Reading::Signal,
        };
        self.read(&self.still, reading)
    }

    fn read(&self, still: &Still, reading: Reading) -> Result<Shot<'_>> {
        let levels = still.levels(reading).with_context(|| format!("cannot use {}", self.path.display()))?;
        let transfer = if reading == Reading::Signal { still.encoding.transfer } else { Transfer::Sdr };
        let screenshot = Screenshot::of_levels(still.shown_size(), levels, still.is_lossy, transfer);
        Ok(Shot { path: &self.path, screenshot, given: self.given, is_unmanaged: self.is_unmanaged })
    }

    pub fn against_chart(&self, options: &ImageOptions) -> Result<Vec<Judged>> {
        // Only an HDR screenshot is read differently for an HDR chart.
        let signal = (self.transfer() != Transfer::Sdr).then(|| self.shot(self.transfer())).transpose()?;
        let video = match signal.and_then(|shot| chart::find(&shot.screenshot, shot.given)) {
            Some(Sighting::Read(label, _)) => label.transfer,
            _ => Transfer::Sdr,
        };
        self.judge(video, &|shot| shot.against_chart(options))
    }

    /// The most favourable verdict of `against` on its readings, as a picture of a video with this transfer.
    pub fn judge(&self, video: Transfer, against: &Against) -> Result<Vec<Judged>> {
        let Some(recording) = &self.recording else {
            return self.with_transparency(self.judge_still(&self.still, video, against));
        };
        let verdicts = recording.decodings().into_iter().enumerate().map(|(rank, decoding)| {
            let other = (rank > 0).then(|| recording.still(&self.path, decoding)).transpose()?;
            let mut copies = self.judge_still(other.as_ref().unwrap_or(&self.still), video, against)?;
            copies.iter_mut().for_each(|copy| recording.annotate(copy, decoding));
            Ok(copies)
        });
        most_favourable(verdicts).map_err(|error| {
            anyhow!("{error:#}. The recording's frame at {} s was taken; --shot-time takes another", recording.time)
        })
    }

    fn judge_still(&self, still: &Still, video: Transfer, against: &Against) -> Result<Vec<Judged>> {
        let judge = |reading| noted(against(&self.read(still, reading)?), "screenshot", describe(still, reading));
        let renderings: &[_] = match (still.encoding.transfer, video) {
            (Transfer::Sdr, _) => return most_favourable(still.encoding.readings().into_iter().map(judge)),
            (_, Transfer::Pq | Transfer::Hlg) => return judge(Reading::Signal),
            (Transfer::Pq, _) => &[Rendering::Luminance],
            (Transfer::Hlg, _) => &[Rendering::Luminance, Rendering::EachChannel],
        };
        most_favourable(renderings.iter().map(|&rendering| {
            // Nothing on the desktop is brighter than its white, so under this first guess nothing is clipped.
            let guess = still.brightest(rendering)?;
            let first = judge(Reading::Desktop { white: guess, rendering });
            let ratio =
                first.iter().flatten().find_map(|copy| light_ratio(&copy.pictures.seen, copy.pictures.right.as_ref()?));
            let fitted = ratio.map(|ratio| (guess * ratio).clamp(*DESKTOP_WHITES.start(), *DESKTOP_WHITES.end()));
            // A fault that changes the video's white would mislead both.
            let is_named = Standing::of(&first) == Standing::OneFault;
            let others = fitted.into_iter().chain((!is_named).then_some(USUAL_WHITE));
            let others = others.filter(|white| (white / guess - 1.0).abs() > SAME_WHITE);
            most_favourable([first].into_iter().chain(others.map(|white| judge(Reading::Desktop { white, rendering }))))
        }))
    }

    fn with_transparency(&self, verdict: Result<Vec<Judged>>) -> Result<Vec<Judged>> {
        let (share, name) = (self.still.transparency(), self.path.display());
        let percent = 100.0 * share;
        match verdict {
            Ok(mut copies) if share == 1.0 => {
                let warning = format!("{name} is wholly transparent, so its colours were judged without its alpha");
                copies.iter_mut().for_each(|copy| copy.warnings.push(warning.clone()));
                Ok(copies)
            }
            verdict if share < MUCH_TRANSPARENCY => verdict,
            Ok(copies) => noted(
                Ok(copies),
                "screenshot",
                Some(format!("{percent:.0}% of it is transparent, and was laid over grey")),
            ),
            Err(error) => Err(anyhow!(
                "{error:#}. {percent:.0}% of {name} is transparent: a video on a hardware overlay leaves such a hole, and so \
                 does a shader that writes an alpha of 0"
            )),
        }
    }
}

/// How the samples were read, unless it was as plain sRGB.
fn describe(still: &Still, reading: Reading) -> Option<String> {
    let (source, curve) = (still.encoding.source, still.encoding.transfer.to_string().to_uppercase());
    match reading {
        Reading::Stored if still.encoding.readings()[0] == reading => None,
        Reading::Stored => Some(format!(
            "its levels fit as they are stored, so the player ignores the display that {source} describes"
        )),
        Reading::Converted => Some(format!("it was converted to sRGB, as {source} asks")),
        Reading::Signal => Some(format!("it is {curve}, as {source} says")),
        Reading::Desktop { white, .. } => Some(format!(
            "it is {curve}, as {source} says, and was converted to sRGB with white taken as {white:.0} nits. It cannot show a \
             video that is only too dim or too bright"
        )),
    }
}
