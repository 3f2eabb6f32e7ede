//! Judges a picture whose tones are mapped. Any mapping is right, unless one with a fault fits clearly better.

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
use crate::fit::tones::{Light, Method, Norm, ToneMap, as_a_screen_averages};
use crate::grid::{Grid, Rgb, in_parallel, quantile};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

pub fn not_tone_mapped() -> Diagnosis {
    Diagnosis::of(Fault::NotToneMapped, "PQ's signal is shown as if it were SDR")
}

pub fn wrong_primaries() -> Diagnosis {
    Diagnosis::of(Fault::WrongPrimaries, "BT.2020's colours are shown as if they were BT.709's")
}

/// Whether the colours fit as closely as a picture with no freedom of its own does.
pub fn is_exact(fit: Fit) -> bool {
    matches!(fit, Fit::Colours { error, .. } if thresholds::is_exact(error))
}

/// SDR video, or a right picture of HDR video, against a picture that has PQ's curve and BT.2020's primaries.
pub fn sdr_as_pq<'a>(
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

pub struct Toned<'t, 's, 'a> {
    candidates: &'t Candidates<'s, 'a>,
    placement: Placement,
    is_tagged_hdr: bool,
    evidence: Evidence,
    right: Source<'a>,
    /// The light of each cell's brightest channel.
    peaks: Vec<f32>,
}

impl<'t, 's, 'a> Toned<'t, 's, 'a> {
    pub fn new(candidates: &'t Candidates<'s, 'a>, screenshot: &Screenshot, placement: Placement) -> Self {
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
        let light = |share| quantile(self.peaks.clone(), share).max(0.5);
        let highest = if thresholds::is_in_shadow(light(0.8)) { 0.99 } else { 0.8 };
        let lights = [0.05, 0.2, 0.4, 0.6, highest].map(light);
        let misses = lights.map(|nits| (map.grey(nits) - 255.0 * pq::signal((scale * nits).into()) as f32).abs());
        thresholds::is_pq_curve(misses.into_iter().fold(0.0, f32::max), (lights[4] / lights[0]).log2())
    }

    pub fn examine(mut self) -> Examination<'a> {
        self.evidence.learn_noise(&self.best(&self.right, &[self.usual(), BT2020]).picture);
        let right = self.best(&self.right, &[self.usual()]);
        let mut found = self.weigh(&right);
        if !self.keeps_colour(&right) && !found.is_unexplained() {
            found.diagnosis = Some(Diagnosis::UNEXPLAINED);
        }
        let is_managed = !self.is_tagged_hdr && !self.candidates.stream.stated.unmanaged;
        let managed = is_managed.then(|| self.best(&self.right, &DISPLAYS[1..])).filter(|it| self.keeps_colour(it));

        let sources = self.faulty_sources(found.is_unexplained());
        let faulty = self.faulty(&sources, &right);
        let rights = [&right].into_iter().filter(|it| self.keeps_colour(it)).chain(&managed).collect_vec();
        if let Some((standing, wrong)) = self.challenger(&faulty, &right, &rights, &mut found)
            && let Some(mut named) = self.name(wrong)
        {
            if self.is_untouched_pq(&wrong.map) {
                return named;
            } else if standing == Standing::Better || found.is_unexplained() {
                named.doubt_if(!is_exact(named.fit), Doubt::PoorFit);
                let is_pair = named.diagnosis.as_ref().is_some_and(|it| it.second.is_some());
                named.doubt_if(standing != Standing::Better || is_pair, Doubt::Rivals);
                return named;
            }
            found.undecided = named.diagnosis.filter(|_| found.diagnosis.is_none()).map(Undecided::Rival);
        }
        if let Some(managed) = managed.filter(|_| found.is_unexplained()) {
            found = Some(self.weigh(&managed)).filter(|it| !it.is_unexplained()).unwrap_or(found);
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

    /// The primaries that the screenshot should have.
    fn usual(&self) -> Primaries {
        if self.is_tagged_hdr { BT2020 } else { BT709 }
    }

    fn keeps_colour(&self, mapped: &Mapped) -> bool {
        thresholds::keeps_colour(self.saturation(mapped), self.is_tagged_hdr)
    }

    /// The faults that a tone curve cannot take up. Only the two mild ones, unless the right picture does not fit at all.
    fn faulty_sources(&self, is_unexplained: bool) -> Vec<Source<'a>> {
        let is_tried = |model: &&Model| match model.faults[..] {
            [Fault::WrongRange | Fault::SrgbTwice | Fault::SrgbMissing | Fault::BitShift] => false,
            [fault] => fault == Fault::WrongMatrix || fault == Fault::ChromaSwapped || is_unexplained,
            _ => false,
        };
        let models = self.candidates.singles().filter(|it| it.reading == 0).filter(is_tried).collect_vec();
        in_parallel(&models, &|&model| Source::new(model.clone(), self.candidates.stream.transfer, &self.evidence))
    }

    /// Each of `sources`, and the right one with its primaries unconverted. A fault is tried with the kinds of tone mapper
    /// that fit the right picture best.
    fn faulty<'m>(&'m self, sources: &'m [Source<'a>], right: &Mapped) -> Vec<Mapped<'m, 'a>> {
        let (unconverted, method) = (self.best(&self.right, &[BT2020]), right.map.method);
        let methods = [method, Method { norm: Norm::EachChannel, ..method }, unconverted.map.method];
        let faulty = sources.iter().map(|source| self.best_by(source, methods.into_iter().dedup().collect()));
        let faulty = faulty.chain((!self.is_tagged_hdr).then_some(unconverted));
        faulty.filter(|it| thresholds::is_likely_saturation(self.saturation(it), self.saturation(right))).collect()
    }

    /// The visible fault that does best against all of `rights`. Those that would not show are noted in `found`.
    fn challenger<'f, 'm>(
        &self,
        faulty: &'f [Mapped<'m, 'a>],
        right: &Mapped,
        rights: &[&Mapped],
        found: &mut Examination,
    ) -> Option<(Standing, &'f Mapped<'m, 'a>)> {
        let faults = |it: &Mapped| it.source.model.faults.len() + usize::from(it.map.method.display != self.usual());
        let mut challengers = Vec::new();
        for wrong in faulty {
            let against = |right: &&Mapped| {
                let is_plain =
                    right.map.method.display == self.usual() && thresholds::is_plain_saturation(self.saturation(right));
                thresholds::standing_when_mapped(
                    self.evidence.uncovered_costs([&wrong.picture, &right.picture]),
                    !is_plain,
                )
            };
            let without = wrong.map.on(self.usual()).apply(&self.right.signal);
            let fault = wrong.source.model.faults.first().copied().unwrap_or(Fault::WrongPrimaries);
            match rights.iter().map(against).min().unwrap_or(Standing::Better) {
                standing
                    if standing > Standing::Worse && colours::is_visible(&self.evidence, &wrong.picture, &without) =>
                {
                    challengers.push((standing, wrong));
                }
                _ if thresholds::is_clearly_better(right.cost, wrong.cost) || faults(wrong) > 1 => {}
                _ => found.unseen.push((fault, Unseen::Scene)),
            }
        }
        let price = |it: &(Standing, &Mapped)| thresholds::price_when_mapped(it.1.cost, faults(it.1), it.0);
        challengers.into_iter().min_by(|one, other| price(one).total_cmp(&price(other)))
    }

    /// `None` if it does not explain the picture either.
    fn name(&self, wrong: &Mapped<'_, 'a>) -> Option<Examination<'a>> {
        let mut named = Some(self.weigh(wrong)).filter(|it| !it.is_unexplained())?;
        if self.is_untouched_pq(&wrong.map) {
            named.add(not_tone_mapped());
        } else if wrong.map.method.display != self.usual() {
            named.add(wrong_primaries());
        }
        Some(named)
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
        let signal =
            as_a_screen_averages(transfer, &model.means(evidence.means.shape.map(|side| side * SAMPLES), 1), SAMPLES);
        Self { light: Light::of(transfer, &signal), model, signal }
    }
}
