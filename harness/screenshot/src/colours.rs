//! Chooses the simplest explanation of a video's colours that the screenshot does not refute.

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use crate::evidence::{Evidence, SAMPLES};
use crate::finding::{Assumption, Doubt, Finding, Fit, Unseen};
use crate::grid::{Grid, Rgb, distance, in_parallel, quantile, ranked, shape};
use crate::management::{Management, PROFILE_LIMITS};
use crate::model::{Model, Stream};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

const ROUGH_CELLS: f64 = 220.0;
const SHORTLIST: usize = 20;
/// What is named must itself fit this share, however well a more elaborate explanation does.
const LEAST_SHARE: f32 = 0.45;
/// How much less it may fit than that one, for a right picture and for a fault.
const BEHIND_BEST: [f32; 2] = [0.05, 0.2];
/// An explanation that costs less than this share of another's cost fits better than chance would make it.
const CLEARLY_BETTER: f32 = 0.7;
/// A fitted profile bends a fault towards others that have no model, so with one it must fit within this many levels.
const CLOSE_WHEN_FITTED: f32 = 1.8;
/// A fault is named only if it moves this share of the cells by this many levels, which no player's rounding does.
const VISIBLE: (f32, f32) = (0.02, 5.0);

/// Every model, with a rough picture of it that is the same wherever the video lies.
pub struct Candidates<'s, 'a> {
    stream: &'s Stream<'a>,
    models: Vec<Model<'a>>,
    /// Of each model, as it is and under the colour management that changes it most.
    rough: Vec<Vec<Grid<Rgb>>>,
}

/// A model under some colour management.
struct Explanation<'m, 'a> {
    model: &'m Model<'a>,
    management: Management,
    picture: Grid<Rgb>,
    cost: f32,
}

impl Explanation<'_, '_> {
    /// Lower is simpler.
    fn complexity(&self) -> usize {
        let management = usize::from(self.management != Management::NONE) + usize::from(self.management.is_fitted());
        3 * self.model.faults.len() + management
    }

    fn is_right(&self) -> bool {
        self.model.faults.is_empty()
    }
}

impl<'s, 'a> Candidates<'s, 'a> {
    pub fn new(stream: &'s Stream<'a>) -> Self {
        let (models, shape) = (stream.colour_models(), shape(ROUGH_CELLS, stream.aspect()));
        let rough = |model: &Model| {
            let plain = model.means(shape, if model.faults.len() < 2 { 3 } else { 2 });
            let matrices = [stream.readings[model.reading], model.sampling].map(|it| it.state().model);
            Management::widest(matrices).into_iter().map(|management| management.apply(&plain)).collect()
        };
        Self { stream, rough: in_parallel(&models, &rough), models }
    }

    /// How far each model is from the video, in levels.
    fn rough_errors(&self, screenshot: &Screenshot, placement: Placement) -> Vec<f32> {
        let seen = screenshot.view(placement, self.rough[0][0].shape);
        let error = |picture: &Grid<Rgb>| {
            let errors =
                seen.cells.iter().zip(&picture.cells).map(|(&seen, &predicted)| distance(seen, predicted).min(50.0));
            errors.sum::<f32>() / seen.cells.len() as f32
        };
        let least = |(pictures, model): (&Vec<_>, &Model)| {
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

    pub fn explain(&self, screenshot: &Screenshot, placement: Placement) -> Finding<'a> {
        let shortlist = self.shortlist(&self.rough_errors(screenshot, placement));
        let mut evidence = Evidence::new(screenshot, placement, self.stream.sides(), shortlist[0]);
        let mut all = self.fit(&evidence, &shortlist);
        evidence.learn_noise(&cheapest(all.iter()).picture);
        all.iter_mut().for_each(|it| it.cost = evidence.cost(&it.picture));

        let best = cheapest(all.iter());
        let standing: Vec<_> = all.iter().filter(|it| !evidence.refutes(&best.picture, &it.picture)).collect();
        let chosen = choose(&evidence, &standing, &all);
        let (share, error) = (evidence.share(&chosen.picture), evidence.typical_error(&chosen.picture));
        let right = all.iter().find(|it| it.is_right()).expect("the right picture is always tried");
        let is_recoloured = evidence.is_recoloured(&right.picture, &chosen.picture);
        let has_no_model = is_recoloured || evidence.is_strained(&chosen.picture);
        let mut finding = Finding {
            grounds: evidence.grounds(&chosen.picture),
            management: chosen.management,
            is_recoloured,
            right: Some(self.stream.right(chosen.model.reading)),
            explanation: Some(chosen.model.clone()),
            fitting: Some(evidence.fitting(&chosen.picture)),
            ..Finding::new(placement, chosen.model.diagnosis(), Fit::Colours { share, error })
        };
        // The simplest explanation may fit too loosely where a more elaborate one that does not refute it fits well.
        let is_near_best = share >= evidence.share(&best.picture) - BEHIND_BEST[usize::from(!chosen.is_right())];
        let is_explained = share >= LEAST_SHARE
            && (evidence.is_explained_by(&chosen.picture) || is_near_best && evidence.is_explained_by(&best.picture))
            && !(chosen.is_right() && has_no_model);
        if !is_explained {
            finding.nearest = finding.diagnosis.replace(Diagnosis::UNEXPLAINED);
            return finding;
        }
        let rivals: Vec<_> =
            standing.iter().filter(|it| !evidence.refutes(&chosen.picture, &it.picture)).map(|it| it.model).collect();
        note_rivals(&mut finding, chosen.model, &rivals);
        note_better_pair(&mut finding, chosen.model, best, &standing);
        if !self.stream.stated.matrix
            && rivals.iter().all(|it| it.reading == chosen.model.reading || it.faults != chosen.model.faults)
        {
            finding.assumptions.push(Assumption::Matrix(self.stream.readings[chosen.model.reading].state().model));
        }
        if !chosen.is_right() {
            let is_bent = chosen.management.is_fitted() && error >= CLOSE_WHEN_FITTED;
            finding.doubt_if(has_no_model || is_bent || !evidence.is_close_to(&best.picture), Doubt::PoorFit);
            finding.doubt_if(is_crushed(&chosen.picture), Doubt::Crushed);
        }
        self.note_mirror(&mut finding, &evidence, &chosen.picture);
        finding
    }

    /// Each model as it is and under the usual colour management; the best, and the right ones, under a fitted profile.
    fn fit<'m>(&self, evidence: &Evidence, models: &[&'m Model<'a>]) -> Vec<Explanation<'m, 'a>> {
        let plain: Vec<_> = models.iter().map(|model| model.means(evidence.means.shape, SAMPLES)).collect();
        let under = |index: usize, management: Management| {
            let picture = management.apply(&plain[index]);
            Explanation { model: models[index], management, cost: evidence.cost(&picture), picture }
        };
        let best_of = |index: usize, choices: Vec<Management>| {
            let all = choices.into_iter().map(|management| under(index, management));
            all.min_by(|one, other| one.cost.total_cmp(&other.cost)).expect("there is always a choice")
        };
        let usual = |index: usize| {
            let matrices =
                [self.stream.readings[models[index].reading], models[index].sampling].map(|it| it.state().model);
            // Every pair: in a scene of one hue, another gamut can stand in for the true curve and hide it.
            let gamuts = Management::NONE.with_each_gamut(matrices);
            best_of(index, gamuts.into_iter().flat_map(Management::with_each_curve).collect())
        };
        let usual: Vec<_> = (0..models.len()).map(usual).collect();
        let order = ranked(&usual.iter().map(|it| -it.cost).collect::<Vec<_>>());
        let is_worth_fitting = |&(rank, &index): &(usize, &usize)| {
            let is_simpler = models[index].is_part_of(models[order[0]]) || usual[index].is_right();
            rank < 3 || (is_simpler && usual[index].cost < usual[order[0]].cost + 0.4)
        };
        let fitted = order.iter().enumerate().filter(is_worth_fitting).map(|(_, &index)| {
            // Near black a colour moves steeply with the profile, and one start can end far from the best.
            let starts = [usual[index].management, Management::NONE.half_p3()];
            let ends = starts.map(|start| fit_profile(start, |management| under(index, management).cost));
            let fitted = best_of(index, ends.into()).management;
            let curve = best_of(index, fitted.with_each_curve()).management;
            under(index, if curve == fitted { fitted } else { fit_profile(curve, |it| under(index, it).cost) })
        });
        let fitted: Vec<_> = fitted.collect();
        let managed = usual.into_iter().filter(|it| it.management != Management::NONE);
        (0..models.len()).map(|index| under(index, Management::NONE)).chain(managed).chain(fitted).collect()
    }

    /// A mirrored placement is the fault `flipped`, unless the scene looks the same in a mirror.
    fn note_mirror(&self, finding: &mut Finding<'a>, evidence: &Evidence, picture: &Grid<Rgb>) {
        let orientation = &mut finding.placement.orientation;
        let flips = [[false, true], [true, false]]
            .map(|reversed| crate::placement::Orientation { reversed, transposed: false });
        let alike = flips.iter().find(|flip| !evidence.refutes(picture, &flip.shown(picture)));
        if let Some(flip) = alike {
            if orientation.is_mirrored() {
                orientation.reversed = [0, 1].map(|axis| orientation.reversed[axis] ^ flip.reversed[axis]);
            }
            finding.unseen.push((Fault::Flipped, Unseen::Scene));
        } else if orientation.is_mirrored() {
            let how = match (orientation.transposed, orientation.reversed) {
                (true, _) => "mirrored, and turned by a quarter",
                (false, [false, _]) => "upside down",
                (false, [true, _]) => "mirrored left to right",
            };
            finding.add(Diagnosis::of(Fault::Flipped, &format!("the picture is {how}")));
        }
    }
}

fn cheapest<'e, 'm, 'a>(explanations: impl Iterator<Item = &'e Explanation<'m, 'a>>) -> &'e Explanation<'m, 'a> {
    explanations.min_by(|one, other| one.cost.total_cmp(&other.cost)).expect("the right picture is always tried")
}

/// The simplest of those that stand. Among equals, the cheapest; and in a tie the commoner fault.
fn choose<'e, 'm, 'a>(
    evidence: &Evidence,
    standing: &[&'e Explanation<'m, 'a>],
    all: &'e [Explanation<'m, 'a>],
) -> &'e Explanation<'m, 'a> {
    let simplest = |among: &[&'e Explanation<'m, 'a>]| {
        let least = among.iter().map(|it| it.complexity()).min()?;
        let equals = || among.iter().copied().filter(|it| it.complexity() == least);
        let tied = equals().filter(|it| it.cost <= cheapest(equals()).cost + 0.002);
        tied.min_by_key(|it| (!it.model.faults.contains(&Fault::WrongRange), it.model.reading, &it.model.faults))
    };
    let first = simplest(standing).expect("the best explanation stands");
    // A fitted profile bends to many things. A fault that fits as well with nothing fitted is no coincidence.
    let is_plainer = |it: &&Explanation| {
        let [own, fitted] = evidence.uncovered_costs([&it.picture, &first.picture]);
        !it.management.is_fitted()
            && it.model.faults.len() == first.model.faults.len() + 1
            && own <= fitted * if it.management == Management::NONE { 1.0 } else { CLEARLY_BETTER }
    };
    let plainer: Vec<_> =
        standing.iter().copied().filter(|_| first.management.is_fitted()).filter(is_plainer).collect();
    let chosen = simplest(&plainer).unwrap_or(first);

    let rights = || all.iter().filter(|it| it.is_right());
    let is_visible = |right: &Explanation| {
        let right = chosen.management.apply(&right.picture);
        let moved = right.cells.iter().zip(&chosen.picture.cells).filter(|&(&a, &b)| distance(a, b) >= VISIBLE.1);
        moved.count() as f32 >= VISIBLE.0 * right.cells.len() as f32
    };
    let is_named = chosen.is_right() || rights().filter(|it| it.management == Management::NONE).all(is_visible);
    if is_named { chosen } else { cheapest(rights()) }
}

/// Whether most of it cannot be told from black.
fn is_crushed(picture: &Grid<Rgb>) -> bool {
    quantile(picture.cells.iter().map(|&cell| distance(cell, [0.0; 3])).collect(), 0.5) < VISIBLE.1
}

/// One fault is named before two others. But in a dull scene few cells refute anything, so a pair that fits better
/// all over is a rival.
fn note_better_pair(finding: &mut Finding, chosen: &Model, best: &Explanation, standing: &[&Explanation]) {
    let (Some(diagnosis), &[own], &[first, second]) =
        (&mut finding.diagnosis, &chosen.faults[..], &best.model.faults[..])
    else {
        return;
    };
    if standing.iter().filter(|it| it.model.faults.contains(&own)).all(|it| best.cost < CLEARLY_BETTER * it.cost) {
        diagnosis.also.retain(|fault| ![first, second].contains(fault));
        diagnosis.also.extend([first, second]);
        finding.doubt = Some(Doubt::Rivals);
    }
}

/// Says which other faults fit in place of the chosen ones, and which could be there as well without showing.
fn note_rivals(finding: &mut Finding, chosen: &Model, rivals: &[&Model]) {
    let mut alternatives: Vec<&str> = Vec::new();
    for rival in rivals.iter().filter(|rival| !rival.faults.is_empty()) {
        let extra: Vec<Fault> = rival.faults.iter().copied().filter(|fault| !chosen.faults.contains(fault)).collect();
        match (&mut finding.diagnosis, &extra[..], rival.faults.len() as isize - chosen.faults.len() as isize) {
            (_, &[fault], 1) if !finding.unseen.contains(&(fault, Unseen::Scene)) => {
                finding.unseen.push((fault, Unseen::Scene))
            }
            (Some(_), [], 0)
                if rival.particulars != chosen.particulars && !alternatives.contains(&&*rival.particulars) =>
            {
                alternatives.push(&rival.particulars);
            }
            (Some(diagnosis), [fault, ..], ..=0) => {
                finding.doubt = Some(Doubt::Rivals);
                if !diagnosis.also.contains(fault) {
                    diagnosis.also.push(*fault);
                }
            }
            _ => {}
        }
    }
    if let Some(particulars) = finding.diagnosis.as_mut().and_then(|it| it.particulars.as_mut()) {
        alternatives.iter().take(2).for_each(|other| *particulars += &format!("; or else {other}"));
    }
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
