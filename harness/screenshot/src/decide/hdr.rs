//! Judges a picture of HDR video. The named faults are tried first, and then any tone mapping is right.

use itertools::Itertools;

use chromacheck_core::model::Transfer;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::curve::{REFERENCE_WHITE, pq};
use chromacheck_oracle::primaries::{BT709, BT2020, Primaries};
use chromacheck_oracle::reference::Fault;

use super::colours;
use super::examination::{Doubt, Examination, Fit, Tones, Undecided, Unseen};
use super::thresholds::{self, Standing};
use crate::fit::colours::{Candidates, Explanation};
use crate::fit::evidence::{Evidence, SAMPLES};
use crate::fit::management::{DISPLAYS, Management};
use crate::fit::model::Model;
use crate::fit::tones::{Light, Method, Norm, ToneMap};
use crate::grid::{Grid, Rgb, channels, dot, in_parallel, is_known, quantile};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

fn not_tone_mapped() -> Diagnosis {
    Diagnosis::of(Fault::NotToneMapped, "PQ's signal is shown as if it were SDR")
}

fn wrong_primaries() -> Diagnosis {
    Diagnosis::of(Fault::WrongPrimaries, "BT.2020's colours are shown as if they were BT.709's")
}

/// The colours of any video: [`colours::explain`] for SDR.
pub fn explain<'a>(candidates: &Candidates<'_, 'a>, screenshot: &Screenshot, placement: Placement) -> Examination<'a> {
    let transfer = candidates.stream.transfer;
    if transfer == Transfer::Sdr {
        let plain = colours::explain(candidates, screenshot, placement);
        let is_open = plain.diagnosis.is_some() && !plain.is_sure();
        return is_open.then(|| sdr_as_pq(candidates, screenshot, placement)).flatten().unwrap_or(plain);
    }
    let as_signal = |plain| as_signal(plain, transfer, screenshot);
    let plain = colours::explain_among(candidates, screenshot, placement);
    let is_exact =
        |it: &Examination| it.is_sure() && matches!(it.fit, Fit::Colours { error, .. } if thresholds::is_exact(error));
    if is_exact(&plain)
        && let Ok(named) = as_signal(plain)
    {
        return named;
    }
    let toned = Toned::new(candidates, screenshot, placement).examine();
    if !toned.is_unexplained() {
        return toned;
    }
    let plain = Some(colours::explain(candidates, screenshot, placement))
        .filter(|it| it.diagnosis.is_some() && !it.is_unexplained());
    plain.map_or(toned, |plain| as_signal(plain).unwrap_or_else(|plain| *plain))
}

/// What it means that the picture is the video's own signal. Gives it back where the tone curve must be fitted to tell.
fn as_signal<'a>(
    mut plain: Examination<'a>,
    video: Transfer,
    screenshot: &Screenshot,
) -> Result<Examination<'a>, Box<Examination<'a>>> {
    let (management, picture) = (plain.management, screenshot.transfer);
    match (video, picture) {
        _ if video == picture => {}
        (Transfer::Pq, Transfer::Sdr) => plain.add(not_tone_mapped()),
        (Transfer::Hlg, Transfer::Sdr) if management.converts_bt2020() && !management.is_fitted() => {}
        (Transfer::Hlg, Transfer::Sdr) if !management.is_any() => {
            let shape = plain.fitting.as_ref().map_or([1; 2], |it| it.shape);
            let signal = plain.explanation.as_ref().expect("colours were fitted").means(shape, 2);
            let (converted, seen) = (Management::FROM_BT2020.apply(&signal), screenshot.view(plain.placement, shape));
            match conversion_shown(&signal, &converted, &seen) {
                Some(share) if thresholds::is_unconverted(share) => plain.add(wrong_primaries()),
                Some(_) => return Err(Box::new(plain)),
                None => plain.unseen.push((Fault::WrongPrimaries, Unseen::Scene)),
            }
        }
        _ => return Err(Box::new(plain)),
    }
    Ok(plain)
}

/// How far `seen` lies on the way from `signal` to `converted`, as a share. `None` if those two look alike.
fn conversion_shown(signal: &Grid<Rgb>, converted: &Grid<Rgb>, seen: &Grid<Rgb>) -> Option<f32> {
    let from_signal = |at: usize, picture: &Grid<Rgb>| channels(|it| picture.cells[at][it] - signal.cells[at][it]);
    let cells = (0..seen.cells.len()).filter(|&at| is_known(seen.cells[at]));
    let (moves, shares): (Vec<f32>, Vec<f32>) = cells
        .map(|at| [converted, seen].map(|picture| from_signal(at, picture)))
        .map(|[whole, shown]| (dot(whole, whole).sqrt(), dot(whole, shown) / dot(whole, whole)))
        .unzip();
    let telling = moves.iter().zip(shares).filter(|it| thresholds::is_visible(&[*it.0])).map(|it| it.1);
    thresholds::is_visible(&moves).then(|| quantile(telling.collect(), 0.5))
}

/// SDR video, or a right picture of HDR video, against a picture that has PQ's curve and BT.2020's primaries.
fn sdr_as_pq<'a>(
    candidates: &Candidates<'_, 'a>,
    screenshot: &Screenshot,
    placement: Placement,
) -> Option<Examination<'a>> {
    let toned = Toned::new(candidates, screenshot, placement);
    let mapped = toned.best(&toned.right, &[BT2020]);
    // How bright white is depends on who made the right picture.
    let is_pq = (-6..=8).any(|step| toned.has_pq_curve(&mapped.map, 2f32.powf(step as f32 / 4.0)));
    let mut found = is_pq.then(|| toned.weigh(&mapped)).filter(|it| !it.is_unexplained())?;
    found.add(not_tone_mapped());
    found.doubt = Some(Doubt::PoorFit);
    Some(found)
}

/// A model's signal in the cells of the evidence.
struct Source<'a> {
    model: Model<'a>,
    signal: Grid<Rgb>,
    light: Light,
}

/// A source under the tone mapping that fits it best.
struct Mapped<'s, 'a> {
    source: &'s Source<'a>,
    map: ToneMap,
    picture: Grid<Rgb>,
    cost: f32,
}

struct Toned<'t, 's, 'a> {
    candidates: &'t Candidates<'s, 'a>,
    placement: Placement,
    is_tagged_hdr: bool,
    evidence: Evidence,
    right: Source<'a>,
    /// The light of each cell's brightest channel.
    peaks: Vec<f32>,
}

impl<'t, 's, 'a> Toned<'t, 's, 'a> {
    fn new(candidates: &'t Candidates<'s, 'a>, screenshot: &Screenshot, placement: Placement) -> Self {
        let (stream, right) = (candidates.stream, candidates.stream.right(0));
        let evidence = Evidence::new(screenshot, placement, stream.sides(), &right);
        let right = Source::new(right, stream.transfer, &evidence);
        let (peaks, is_tagged_hdr) = (right.light.peaks(&evidence), screenshot.transfer != Transfer::Sdr);
        Self { candidates, placement, is_tagged_hdr, evidence, right, peaks }
    }

    fn best<'m>(&self, source: &'m Source<'a>, displays: &[Primaries]) -> Mapped<'m, 'a> {
        self.best_by(source, displays.iter().flat_map(|&display| Method::each(display)).collect())
    }

    fn best_by<'m>(&self, source: &'m Source<'a>, methods: Vec<Method>) -> Mapped<'m, 'a> {
        let all = in_parallel(&methods, &|&method| {
            let map = source.light.fit(method, &self.evidence);
            let picture = map.apply(&source.signal);
            Mapped { source, map, cost: self.evidence.cost(&picture), picture }
        });
        all.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost)).expect("there is always a method")
    }

    fn saturation(&self, mapped: &Mapped) -> f32 {
        if mapped.map.method.norm == Norm::EachChannel { 1.0 } else { mapped.map.saturation(&self.peaks) }
    }

    fn weigh(&self, mapped: &Mapped<'_, 'a>) -> Examination<'a> {
        let Mapped { source, map, .. } = *mapped;
        let eased = Explanation::new(&source.model, &source.signal, Management::of_tones(map), &self.evidence);
        let mut found =
            colours::weigh(self.candidates.stream, &self.evidence, self.placement, [&eased; 2], &self.right.signal);
        found.fit = Fit::Colours { share: found.fit.score(), error: self.evidence.agreement(&mapped.picture).error };
        if !found.is_unexplained() {
            colours::note_mirror(&mut found, &self.evidence, &eased.picture);
        }
        found
    }

    /// Whether the curve is PQ's own, for light that is `scale` times the video's, in all but the frame's highlights.
    fn has_pq_curve(&self, map: &ToneMap, scale: f32) -> bool {
        let lights = [0.05, 0.2, 0.4, 0.6, 0.8].map(|share| quantile(self.peaks.clone(), share).max(0.5));
        let misses = lights.map(|nits| (map.grey(nits) - 255.0 * pq::signal((scale * nits).into()) as f32).abs());
        thresholds::is_pq_curve(misses.into_iter().fold(0.0, f32::max), (lights[4] / lights[0]).log2())
    }

    fn examine(mut self) -> Examination<'a> {
        let usual = if self.is_tagged_hdr { BT2020 } else { BT709 };
        self.evidence.learn_noise(&self.best(&self.right, &[usual, BT2020]).picture);
        let right = self.best(&self.right, &[usual]);
        let mut found = self.weigh(&right);
        if !thresholds::keeps_colour(self.saturation(&right), self.is_tagged_hdr) && !found.is_unexplained() {
            found.diagnosis = Some(Diagnosis::UNEXPLAINED);
        }
        let is_managed = !self.is_tagged_hdr && !self.candidates.stream.stated.unmanaged;
        let managed = is_managed.then(|| self.best(&self.right, &DISPLAYS[1..]));

        // A fault is tried with the kinds of tone mapper that fit the right picture best, converted or not.
        let unconverted = self.best(&self.right, &[BT2020]);
        let is_tried = |model: &&Model| match model.faults[..] {
            [] | [Fault::WrongRange | Fault::SrgbTwice | Fault::SrgbMissing | Fault::BitShift] => false,
            [fault] => fault == Fault::WrongMatrix || fault == Fault::ChromaSwapped || found.is_unexplained(),
            _ => false,
        };
        let models = self.candidates.singles().filter(|it| it.reading == 0).filter(is_tried).collect_vec();
        let sources =
            in_parallel(&models, &|&model| Source::new(model.clone(), self.candidates.stream.transfer, &self.evidence));
        let methods =
            [right.map.method, Method { norm: Norm::EachChannel, ..right.map.method }, unconverted.map.method];
        let faulty = sources.iter().map(|source| self.best_by(source, methods.into_iter().dedup().collect()));
        let mut faulty = faulty.chain((!self.is_tagged_hdr).then_some(unconverted)).collect_vec();
        faulty.retain(|it| thresholds::is_plain_saturation(self.saturation(it)));

        let rights = [&right]
            .into_iter()
            .chain(&managed)
            .filter(|it| thresholds::keeps_colour(self.saturation(it), self.is_tagged_hdr));
        let against_rights = |wrong: &Mapped| {
            let against = |right: &Mapped| {
                let is_strained =
                    right.map.method.display != usual || !thresholds::is_plain_saturation(self.saturation(right));
                let costs = self.evidence.uncovered_costs([&wrong.picture, &right.picture]);
                thresholds::standing_when_mapped(costs, is_strained)
            };
            rights.clone().map(against).min().unwrap_or(Standing::Better)
        };
        let faults = |it: &Mapped| it.source.model.faults.len() + usize::from(it.map.method.display != usual);
        let mut challengers = Vec::new();
        for wrong in &faulty {
            let is_visible =
                colours::is_visible(&self.evidence, &wrong.picture, &wrong.map.on(usual).apply(&self.right.signal));
            let fault = wrong.source.model.faults.first().copied().unwrap_or(Fault::WrongPrimaries);
            match against_rights(wrong) {
                standing if is_visible && standing > Standing::Worse => challengers.push((standing, wrong)),
                _ if thresholds::is_clearly_better(right.cost, wrong.cost) || faults(wrong) > 1 => {}
                _ => found.unseen.push((fault, Unseen::Scene)),
            }
        }
        let rank = |it: &(Standing, &Mapped)| {
            (it.1.cost + 0.02) * (1.0 + 0.15 * faults(it.1) as f32) / (1 + it.0 as u8) as f32
        };
        let challenger = challengers.into_iter().min_by(|one, other| rank(one).total_cmp(&rank(other)));
        if let Some((standing, wrong)) = challenger {
            let mut named = self.weigh(wrong);
            if !named.is_unexplained() {
                if self.is_untouched_pq(&wrong.map) {
                    named.add(not_tone_mapped());
                    return named;
                } else if wrong.map.method.display != usual {
                    named.add(wrong_primaries());
                }
                if standing == Standing::Better || found.is_unexplained() {
                    named.doubt_if(
                        !matches!(named.fit, Fit::Colours { error, .. } if thresholds::is_exact(error)),
                        Doubt::PoorFit,
                    );
                    named.doubt_if(standing != Standing::Better, Doubt::Rivals);
                    return named;
                } else if found.diagnosis.is_none() {
                    found.undecided = named.diagnosis.map(Undecided::Rival);
                }
            }
        }
        if let Some(managed) = managed
            .as_ref()
            .filter(|_| found.is_unexplained())
            .filter(|it| thresholds::keeps_colour(self.saturation(it), false))
        {
            found = Some(self.weigh(managed)).filter(|it| !it.is_unexplained()).unwrap_or(found);
        }
        if found.is_unexplained() {
            found.unseen.clear();
        } else if self.is_untouched_pq(&right.map) {
            found.add(not_tone_mapped());
        } else {
            found.unseen.push((Fault::WrongRange, Unseen::ToneMapped));
            found.unseen = found.unseen.into_iter().unique_by(|it| it.0).collect();
            found.tones = (!self.is_tagged_hdr).then(|| self.tones(&right.map));
        }
        found
    }

    fn is_untouched_pq(&self, map: &ToneMap) -> bool {
        self.candidates.stream.transfer == Transfer::Pq && !self.is_tagged_hdr && self.has_pq_curve(map, 1.0)
    }

    fn tones(&self, map: &ToneMap) -> Tones {
        let (white, peak) = (REFERENCE_WHITE as f32, quantile(self.peaks.clone(), 0.997));
        let darker = (0..80).map(|step| peak * 0.9f32.powi(step));
        let knee = darker
            .take_while(|&nits| thresholds::is_level_with_peak(map.grey(nits), map.grey(peak)))
            .last()
            .unwrap_or(peak);
        Tones {
            white: (peak > 0.85 * white).then(|| map.grey(white)),
            peak: [peak, map.grey(peak)],
            clipped_from: thresholds::is_clipped(knee, &self.peaks).then_some(knee),
        }
    }
}

impl<'a> Source<'a> {
    fn new(model: Model<'a>, transfer: Transfer, evidence: &Evidence) -> Self {
        let signal = model.means(evidence.means.shape, SAMPLES);
        Self { light: Light::of(transfer, &signal), model, signal }
    }
}
