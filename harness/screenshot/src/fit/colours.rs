//! Predicts a video's colours under each model and colour management, and scores each prediction.

use std::sync::{Arc, OnceLock};

use chromacheck_core::model::ColourModel;
use chromacheck_oracle::reference::Fault;

use super::evidence::{Evidence, SAMPLES, thinned};
use super::management::{Management, PROFILE_LIMITS};
use super::model::{Model, Stream, means_of_each};
use super::predictions::{Predicted, Set};
use crate::grid::{Grid, Rgb, distance, in_parallel, is_known, ranked, shape};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// Every model is first compared in this many cells, and about this many of the nearest are then fitted in full.
const ROUGH_CELLS: f64 = 220.0;
const SHORTLIST: usize = 20;

/// Every model, with a rough picture of it that is the same wherever the video lies.
pub struct Candidates<'s, 'a> {
    pub stream: &'s Stream<'a>,
    models: Vec<Model<'a>>,
    /// Of each model, as it is and under the colour management that changes it most.
    rough: Predicted,
    rare: OnceLock<Box<Self>>,
    offsets: OnceLock<Box<Self>>,
}

/// A model under some colour management.
pub struct Explanation<'m, 'a> {
    pub model: &'m Model<'a>,
    pub management: Management,
    pub picture: Grid<Rgb>,
    pub cost: f32,
}

impl Explanation<'_, '_> {
    pub fn is_managed(&self) -> bool {
        self.management.is_any()
    }

    pub fn is_right(&self) -> bool {
        self.model.faults.is_empty()
    }
}

impl<'m, 'a> Explanation<'m, 'a> {
    /// `plain` is the model's own picture, in the cells of `evidence`.
    pub fn new(model: &'m Model<'a>, plain: &Grid<Rgb>, management: Management, evidence: &Evidence) -> Self {
        let picture = management.apply(plain);
        let picture = management.slack(plain, &picture).map_or(picture.clone(), |it| evidence.eased(&picture, &it));
        Self { model, management, cost: evidence.cost(&picture), picture }
    }
}

impl<'s, 'a> Candidates<'s, 'a> {
    pub fn new(stream: &'s Stream<'a>) -> Self {
        Self::of(stream, stream.colour_models(false), Some(Set::Common))
    }

    /// With the rare mistakes too.
    pub fn rare(&self) -> &Self {
        self.rare.get_or_init(|| {
            let rare = self.stream.colour_models(true).into_iter().filter(Model::is_rare);
            Box::new(self.and(Self::of(self.stream, rare.collect(), Some(Set::Rare))))
        })
    }

    /// The right pictures and the wrong offsets of a plane, in place of these.
    pub fn offsets(&self) -> &Self {
        self.offsets.get_or_init(|| Box::new(Self::of(self.stream, self.stream.offset_models(), Some(Set::Offsets))))
    }

    /// These, and `models` too.
    pub fn with(&self, models: Vec<Model<'a>>) -> Self {
        self.and(Self::of(self.stream, models, None))
    }

    fn and(&self, more: Self) -> Self {
        let (models, rough) = ([&self.models[..], &more.models].concat(), [&self.rough[..], &more.rough].concat());
        Self { models, rough, ..more }
    }

    /// The right pictures, and those with one fault.
    pub fn singles(&self) -> impl Iterator<Item = &Model<'a>> {
        self.models.iter().filter(|model| model.faults.len() < 2)
    }

    /// `set` is which of the stream's own sets they are, if any.
    fn of(stream: &'s Stream<'a>, models: Vec<Model<'a>>, set: Option<Set>) -> Self {
        let predict = || Self::rough_pictures(stream, &models);
        let rough = set.map_or_else(predict, |set| stream.predicted(set, predict));
        Self { stream, rough, models, rare: OnceLock::new(), offsets: OnceLock::new() }
    }

    fn rough_pictures(stream: &Stream, models: &[Model]) -> Predicted {
        let shape = shape(ROUGH_CELLS, stream.aspect());
        let (singles, pairs): (Vec<_>, Vec<_>) = models.iter().partition(|model| model.faults.len() < 2);
        let mut plain = [means_of_each(&singles, shape, 3), means_of_each(&pairs, shape, 2)].map(Vec::into_iter);
        let plain = models.iter().flat_map(|model| Some((model, plain[usize::from(model.faults.len() >= 2)].next()?)));
        let rough = |(model, plain): &(&Model, Grid<Rgb>)| {
            let matrices = [stream.readings[model.reading], model.source.sampling].map(|it| it.state().model);
            let widest = Management::widest(matrices).into_iter();
            widest
                .take(if stream.stated.unmanaged { 1 } else { usize::MAX })
                .map(|management| management.apply(plain))
                .collect()
        };
        in_parallel(&plain.collect::<Vec<_>>(), &rough)
    }

    /// How far each model is from the video, in levels.
    fn rough_errors(&self, screenshot: &Screenshot, placement: Placement) -> Vec<f32> {
        let seen = screenshot.view(placement, self.rough[0][0].shape);
        let shown = seen.cells.iter().filter(|it| is_known(**it)).count().max(1) as f32;
        let error = |picture: &Grid<Rgb>| {
            let pairs = seen.cells.iter().zip(&picture.cells).filter(|it| is_known(*it.0));
            pairs.map(|(&seen, &predicted)| distance(seen, predicted).min(50.0)).sum::<f32>() / shown
        };
        let least = |(pictures, model): (&Arc<[_]>, &Model)| {
            pictures.iter().map(error).fold(f32::MAX, f32::min) + 0.7 * model.faults.len() as f32
        };
        self.rough.iter().zip(&self.models).map(least).collect()
    }

    /// How far the nearest model is from the video, in levels.
    pub fn rough_error(&self, screenshot: &Screenshot, placement: Placement) -> f32 {
        self.rough_errors(screenshot, placement).into_iter().fold(f32::MAX, f32::min)
    }

    /// The nearest models, and then those that colour management could hide.
    fn shortlist(&self, errors: &[f32]) -> Vec<&Model<'a>> {
        let order = ranked(&errors.iter().map(|error| -error).collect::<Vec<_>>());
        let is_subtle = |model: &Model| matches!(model.faults[..], [] | [Fault::WrongMatrix | Fault::WrongRange]);
        let mut chosen: Vec<usize> = Vec::new();
        for &index in &order {
            let is_repeat = |&other: &usize| {
                let mut pairs = self.rough[index][0].cells.iter().zip(&self.rough[other][0].cells);
                self.models[index].faults == self.models[other].faults && pairs.all(|(&a, &b)| distance(a, b) < 0.5)
            };
            let (model, behind) = (&self.models[index], errors[index] - errors[order[0]]);
            let is_near = chosen.len() < SHORTLIST && behind < 9.0 && !chosen.iter().any(is_repeat);
            let is_simpler = model.faults.is_empty() || model.is_part_of(&self.models[order[0]]);
            if is_near || is_simpler || (is_subtle(model) && behind < 15.0) {
                chosen.push(index);
            }
        }
        chosen.into_iter().map(|index| &self.models[index]).collect()
    }

    /// The shortlisted models as they are and under the usual colour management; the best, and the right ones, under a
    /// fitted profile too.
    pub fn fit(&self, screenshot: &Screenshot, placement: Placement) -> (Evidence, Vec<Explanation<'_, 'a>>) {
        let models = self.shortlist(&self.rough_errors(screenshot, placement));
        let mut evidence = Evidence::new(screenshot, placement, self.stream.sides(), models[0]);
        let plain = means_of_each(&models, evidence.means.shape, SAMPLES);
        let under = |index: usize, management| Explanation::new(models[index], &plain[index], management, &evidence);
        let rounded = |index: usize, management: Management| {
            under(index, management.with_rounding(evidence.rounding(&management.apply(&plain[index]))))
        };
        let (thin_evidence, thin) = (evidence.thinned(), plain.iter().map(thinned).collect::<Vec<_>>());
        let cost =
            |index: usize, management| Explanation::new(models[index], &thin[index], management, &thin_evidence).cost;
        let best_of = |index: usize, choices: Vec<Management>| {
            let costs = choices.into_iter().map(|management| (management, cost(index, management)));
            costs.min_by(|one, other| one.1.total_cmp(&other.1)).expect("there is always a choice").0
        };
        let matrices = |index: usize| {
            [self.stream.readings[models[index].reading], models[index].source.sampling].map(|it| it.state().model)
        };
        let indices: Vec<_> = (0..models.len()).collect();
        let mut all: Vec<_> = indices.iter().map(|&index| rounded(index, Management::NONE)).collect();
        if !self.stream.stated.unmanaged {
            let usual = in_parallel(&indices, &|&index| {
                // Every gamut is tried with every curve: in a scene of one hue, a gamut can imitate a curve.
                let gamuts = Management::NONE.with_each_gamut(matrices(index)).into_iter();
                let choices = gamuts.flat_map(Management::with_each_curve).filter(|it| it.is_any());
                rounded(index, best_of(index, choices.collect()))
            });
            let nearest = |index: usize| if usual[index].cost < all[index].cost { &usual[index] } else { &all[index] };
            let order = ranked(&indices.iter().map(|&index| -nearest(index).cost).collect::<Vec<_>>());
            let is_worth_fitting = |&(rank, &index): &(usize, &usize)| {
                let is_simpler = models[index].is_part_of(models[order[0]]) || usual[index].is_right();
                rank < 3 || (is_simpler && nearest(index).cost < nearest(order[0]).cost + 0.4)
            };
            let worth: Vec<_> = order.iter().enumerate().filter(is_worth_fitting).map(|(_, &index)| index).collect();
            let fitted = in_parallel(&worth, &|&index| {
                // Near black a colour moves steeply with the profile, and one start can end far from the best.
                let starts = [nearest(index).management, Management::NONE.half_p3()];
                let fitted = best_of(index, starts.map(|start| fit_profile(start, |it| cost(index, it))).into());
                let curve = best_of(index, fitted.with_each_curve());
                under(index, if curve == fitted { fitted } else { fit_profile(curve, |it| cost(index, it)) })
            });
            // A mapping of the player's own fits nearly anything, so only video that is known to be BT.2020 may have one.
            let is_wide = |&&index: &&usize| {
                let is_bt2020 = models[index].reading == 0 && matrices(index)[0] == ColourModel::Bt2020;
                is_bt2020 && (usual[index].is_right() || worth.contains(&index))
            };
            // On an sRGB display alone: with a wider one too, it would pass a wrong matrix on the chart.
            let perceptual =
                |&index: &usize| under(index, best_of(index, Management::NONE.perceptual().with_each_curve()));
            let perceptual: Vec<_> = indices.iter().filter(is_wide).map(perceptual).collect();
            all.extend(usual.into_iter().chain(fitted).chain(perceptual));
        }
        evidence.learn_noise(&cheapest(all.iter()).picture);
        all.iter_mut().for_each(|it| it.cost = evidence.cost(&it.picture));
        (evidence, all)
    }
}

pub fn cheapest<'e, 'm, 'a>(explanations: impl Iterator<Item = &'e Explanation<'m, 'a>>) -> &'e Explanation<'m, 'a> {
    explanations.min_by(|one, other| one.cost.total_cmp(&other.cost)).expect("the right picture is always tried")
}

/// Descends through the profile's numbers, one at a time.
fn fit_profile(start: Management, cost: impl Fn(Management) -> f32) -> Management {
    let mut profile = start.profile();
    let mut least = cost(start.with_profile(profile));
    for share in [0.25, 0.1, 0.1, 0.04, 0.015] {
        for (at, [low, high]) in PROFILE_LIMITS.into_iter().enumerate() {
            for step in [share * (high - low), share * (low - high)] {
                let before = least;
                loop {
                    let mut tried = profile;
                    tried[at] = (tried[at] + step).clamp(low, high);
                    let cost = if tried == profile { least } else { cost(start.with_profile(tried)) };
                    if cost >= least - 1e-5 {
                        break;
                    }
                    (profile, least) = (tried, cost);
                }
                if least < before {
                    break;
                }
            }
        }
    }
    start.with_profile(profile)
}
