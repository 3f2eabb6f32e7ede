//! Chooses the simplest explanation of a video's colours that the screenshot does not refute.

use itertools::Itertools;

use chromacheck_core::model::ColourModel;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::examination::{Assumption, Doubt, Examination, Fit, Undecided, Unseen};
use super::thresholds::{self, Freedom, Standing};
use crate::fit::blend;
use crate::fit::colours::{Candidates, Explanation, cheapest};
use crate::fit::evidence::{Evidence, SAMPLES};
use crate::fit::management::Management;
use crate::fit::model::{Model, Stream};
use crate::grid::{Grid, Rgb, distance, quantile, shape};
use crate::placement::{Orientation, Placement};
use crate::screenshot::Screenshot;

/// Rare mistakes are tried only when the common ones leave a doubt, or a right picture needs a fitted profile.
/// Some resemble colour management, so one that is in doubt does not accuse a picture that may be right.
pub fn explain<'a>(candidates: &Candidates<'_, 'a>, screenshot: &Screenshot, placement: Placement) -> Examination<'a> {
    let common = explain_among(candidates, screenshot, placement);
    let is_one_fault = common.diagnosis.as_ref().is_some_and(|it| it.second.is_none());
    // Many a rare mistake leaves a dark frame as flat as an empty one.
    if common.is_sure() && (is_one_fault || !common.management.is_fitted()) || common.has(Fault::EmptyFrame) {
        return common;
    }
    let rare =
        explain_among(&candidates.rare().with(blends(candidates.stream, screenshot, placement)), screenshot, placement);
    let is_open = common.is_unexplained() || common.undecided == Some(Undecided::WideGamut);
    let is_rare = rare.explanation.as_ref().is_some_and(Model::is_rare) && !rare.is_unexplained();
    let fits_more = is_rare && thresholds::fits_more(rare.fit.score(), common.fit.score());
    let is_challenged = common.is_right() && rare.undecided.is_some();
    if is_rare && (rare.is_sure() || is_open) || is_challenged || fits_more && common.doubt.is_some() {
        rare
    } else if fits_more && common.is_right() {
        Examination { undecided: rare.diagnosis.map(Undecided::Rival), ..common }
    } else {
        common
    }
}

/// Each reading over the one colour that fits best, if that is a blend at all.
fn blends<'a>(stream: &Stream<'a>, screenshot: &Screenshot, placement: Placement) -> Vec<Model<'a>> {
    let seen = screenshot.view(placement.middle(screenshot.area()), shape(1296.0, stream.aspect()));
    let blended = |reading: usize| {
        let right = stream.right(reading);
        let (alpha, behind) = blend::over_one_colour(&seen, &right.means(seen.shape, 3));
        let colour = behind.map(|level| f64::from(level / 255.0).clamp(0.0, 1.0));
        thresholds::is_blend(alpha, behind).then(|| right.with(right.source.blended(alpha.into(), colour)))
    };
    (0..stream.readings.len()).filter_map(blended).collect()
}

pub fn explain_among<'a>(
    candidates: &Candidates<'_, 'a>,
    screenshot: &Screenshot,
    placement: Placement,
) -> Examination<'a> {
    let (stream, (evidence, all)) = (candidates.stream, candidates.fit(screenshot, placement));
    let best = cheapest(all.iter());
    let standing: Vec<_> = all.iter().filter(|it| !refutes(&evidence, &best.picture, &it.picture)).collect();
    let (chosen, challenger) = choose(&evidence, &standing, &all);
    let right = all.iter().find(|it| it.is_right()).expect("the right picture is always tried");
    let mut found = weigh(stream, &evidence, placement, [chosen, best], &right.picture);
    // What shows of a covered video may still prove that it is mirrored.
    if found.may_be_covered && placement.orientation.is_mirrored() && thresholds::fits_without_edges(found.fit.score())
    {
        found.diagnosis = None;
        note_mirror(&mut found, &evidence, &chosen.picture);
        found.doubt = Some(Doubt::PoorFit);
        found.diagnosis.get_or_insert(Diagnosis::UNEXPLAINED);
        return found;
    } else if found.is_unexplained() {
        return mapped_for_wide_display(stream, &evidence, placement, right).unwrap_or(found);
    }
    let rivals = standing.iter().filter(|it| !refutes(&evidence, &chosen.picture, &it.picture));
    let is_far_worse = |it: &Explanation| {
        it.model.faults.len() > chosen.model.faults.len() && thresholds::is_far_worse(it.cost, chosen.cost)
    };
    let rivals = rivals.filter(|it| !is_far_worse(it));
    let (rivals, model): (Vec<_>, _) = (rivals.map(|it| it.model).collect(), chosen.model);
    let doubt = found.doubt.take();
    note_rivals(&mut found, model, &rivals);
    note_better_pair(&mut found, model, best, &standing);
    found.doubt = found.doubt.or(doubt);
    let alike = rivals.iter().filter(|it| it.faults == model.faults).map(|it| it.reading);
    found.readings = [model.reading].into_iter().chain(alike).unique().collect();
    if !stream.stated.matrix && found.readings.len() == 1 {
        found.assumptions.push(Assumption::Matrix(stream.readings[model.reading].state().model));
    }
    match challenger.and_then(|it| it.model.diagnosis(&[])) {
        Some(rival) if chosen.is_right() => found.undecided = Some(Undecided::Rival(rival)),
        _ => {}
    }
    note_mirror(&mut found, &evidence, &chosen.picture);
    found
}

/// A gamut mapping for a wide display fits too much to prove a picture right. But one that it fits is not shown to be wrong.
fn mapped_for_wide_display<'a>(
    stream: &Stream<'a>,
    evidence: &Evidence,
    placement: Placement,
    right: &Explanation<'_, 'a>,
) -> Option<Examination<'a>> {
    // A right picture does not say what its video was, and its own player may have left the gamut alone.
    let readings = if stream.is_of_screenshot { &stream.readings[..] } else { &stream.readings[..1] };
    if stream.stated.unmanaged || readings.iter().all(|it| it.state().model != ColourModel::Bt2020) {
        return None;
    }
    let model = stream.right(0);
    let plain = model.means(evidence.means.shape, SAMPLES);
    let managements = Management::NONE
        .perceptual()
        .on_each_display()
        .skip(usize::from(!stream.is_of_screenshot))
        .flat_map(Management::with_each_curve);
    let all = managements.map(|it| Explanation::new(&model, &plain, it, evidence)).collect_vec();
    let mapped = weigh(stream, evidence, placement, [cheapest(all.iter()); 2], &right.picture);
    mapped.is_right().then_some(Examination { undecided: Some(Undecided::WideGamut), ..mapped })
}

/// Whether `chosen` accounts for the picture, and how surely. `best` fits best, and `right` has the right colours.
pub fn weigh<'a>(
    stream: &Stream<'a>,
    evidence: &Evidence,
    placement: Placement,
    [chosen, best]: [&Explanation<'_, 'a>; 2],
    right: &Grid<Rgb>,
) -> Examination<'a> {
    let [fit, best_fit] = [chosen, best].map(|it| evidence.agreement(&it.picture));
    let is_recoloured = thresholds::is_recoloured(evidence.recoloured_share(right, &chosen.picture), fit);
    let has_no_model = is_recoloured || thresholds::is_strained(fit);
    let (patterned, tint) = evidence.distinctness(&chosen.picture);
    let mut found = Examination {
        grounds: thresholds::grounds(patterned, tint),
        management: chosen.management,
        cost: chosen.cost,
        is_recoloured,
        middle_miss: (!chosen.management.is_mapping()).then_some(fit.middle_miss),
        is_discoloured: thresholds::is_discoloured(fit),
        slight_error: thresholds::slight_error(&evidence.errors_of_colour(&chosen.picture), evidence.shown)
            .filter(|_| !fit.is_lossy && !chosen.management.is_mapping()),
        readings: vec![chosen.model.reading],
        right: Some(stream.right(chosen.model.reading)),
        explanation: Some(chosen.model.clone()),
        fitting: Some(evidence.fitting(&chosen.picture)),
        ..Examination::new(placement, chosen.model.diagnosis(&[]), Fit::Colours { share: fit.share, error: fit.error })
    };
    // A gamut mapping of the player's own fits much of any picture, so it must fit more.
    let is_loosely_mapped = chosen.management.maps_gamut() && !thresholds::fits_without_edges(fit.share);
    // A tone mapper may treat the brightness of busy cells in a way that their means cannot foretell.
    let is_of_tones = chosen.management.tones.is_some() && thresholds::keeps_hues(fit) && !thresholds::is_strained(fit);
    // In a wrong layout chroma changes at each texel, so the player's filter moves the means of its cells.
    let is_layout = chosen.model.faults == [Fault::PlaneLayout] && thresholds::has_its_pattern(fit.share, patterned);
    if chosen.is_right() && has_no_model && is_of_tones && thresholds::is_explained(fit, best_fit, true) {
        found.undecided = Some(Undecided::Loose);
    } else if !(thresholds::is_explained(fit, best_fit, chosen.is_right()) || is_layout)
        || chosen.is_right() && is_loosely_mapped
        || chosen.is_right() && has_no_model
    {
        found.nearest = found.diagnosis.replace(Diagnosis::UNEXPLAINED);
        let is_by_place = !is_recoloured || thresholds::is_one_cover(evidence.cover_share(&chosen.picture));
        found.may_be_covered = chosen.is_right() && is_by_place && thresholds::is_right_in_part(fit, patterned);
    } else if !chosen.is_right() {
        let median = quantile(chosen.picture.cells.iter().map(|&cell| distance(cell, [0.0; 3])).collect(), 0.5);
        let is_far_fetched = chosen.management.is_fitted() || chosen.model.is_rare();
        // Two mistakes of which one is rare, and colour management too, can imitate most faults that have no model.
        found.doubt_if(chosen.model.is_rare() && chosen.model.faults.len() > 1 && chosen.is_managed(), Doubt::PoorFit);
        found.doubt_if(has_no_model || !thresholds::is_sure(fit, best_fit, is_far_fetched), Doubt::PoorFit);
        found.doubt_if(thresholds::is_crushed(median), Doubt::Crushed);
    }
    found
}

/// Whether the screenshot shows `first`, and not `second`.
fn refutes(evidence: &Evidence, first: &Grid<Rgb>, second: &Grid<Rgb>) -> bool {
    thresholds::cells_refute(evidence.votes(first, second), evidence.shown)
}

fn freedom(management: Management) -> Freedom {
    match (management.is_fitted(), management.is_any()) {
        _ if management.maps_gamut() => Freedom::Mapped,
        (true, _) => Freedom::Fitted,
        (_, true) => Freedom::Usual,
        _ => Freedom::None,
    }
}

/// Whether two pictures differ enough, where the screenshot shows the video.
pub fn is_visible(evidence: &Evidence, one: &Grid<Rgb>, other: &Grid<Rgb>) -> bool {
    let cells = one.cells.iter().zip(&other.cells).zip(&evidence.means.cells).filter(|it| !it.1[0].is_nan());
    thresholds::is_visible(&cells.map(|((&one, &other), _)| distance(one, other)).collect_vec())
}

/// The simplest of those that stand. Among equals, the cheapest; and in a tie the commoner fault. Also gives an
/// explanation with one more fault that fits as well, if there is one.
fn choose<'e, 'm, 'a>(
    evidence: &Evidence,
    standing: &[&'e Explanation<'m, 'a>],
    all: &'e [Explanation<'m, 'a>],
) -> (&'e Explanation<'m, 'a>, Option<&'e Explanation<'m, 'a>>) {
    let complexity = |it: &Explanation| (it.model.faults.len(), freedom(it.management));
    let simplest = |among: &[&'e Explanation<'m, 'a>]| {
        let least = among.iter().map(|it| complexity(it)).min()?;
        let equals = || among.iter().copied().filter(|it| complexity(it) == least);
        let tied = equals().filter(|it| thresholds::is_tied(it.cost, cheapest(equals()).cost));
        tied.min_by_key(|it| (!it.model.faults.contains(&Fault::WrongRange), it.model.reading, &it.model.faults))
    };
    let first = simplest(standing).expect("the best explanation stands");
    let rights = || all.iter().filter(|it| it.is_right());
    let shows = |faulty: &Explanation| {
        let (management, shape) = (faulty.management, faulty.picture.shape);
        let unmanaged = rights().filter(|it| !it.is_managed());
        let own = management.apply(&faulty.model.means(shape, 2));
        { unmanaged }.all(|right| is_visible(evidence, &management.apply(&right.model.means(shape, 2)), &own))
    };

    // Colour management can imitate a fault, so one more fault is held against each way to do without it.
    let peers = || standing.iter().filter(|it| it.model.faults.len() == first.model.faults.len());
    let against_peers = |it: &Explanation| {
        let against = |peer: &&Explanation| {
            let costs = evidence.uncovered_costs([&it.picture, &peer.picture]);
            thresholds::standing(costs, [it, peer].map(|it| freedom(it.management)), it.model.is_rare())
        };
        peers().map(against).min().unwrap_or(Standing::Worse)
    };
    let more = standing.iter().copied().filter(|it| it.model.faults.len() == first.model.faults.len() + 1);
    let more = more.map(|it| (it, against_peers(it))).filter(|it| it.1 > Standing::Worse && shows(it.0)).collect_vec();
    let with = |standing| simplest(&more.iter().filter(|it| it.1 == standing).map(|it| it.0).collect_vec());
    let chosen = with(Standing::Better).unwrap_or(first);
    if chosen.is_right() || shows(chosen) { (chosen, with(Standing::AsGood)) } else { (cheapest(rights()), None) }
}

/// One fault is named in preference to two others. But in a dull scene few cells refute anything, so a pair that
/// fits clearly better overall is listed as a rival.
fn note_better_pair(found: &mut Examination, chosen: &Model, best: &Explanation, standing: &[&Explanation]) {
    if let (Some(diagnosis), [own], pair @ [_, _]) = (&mut found.diagnosis, &chosen.faults[..], &best.model.faults[..])
        && standing.iter().all(|it| !it.model.faults.contains(own) || thresholds::is_clearly_better(best.cost, it.cost))
    {
        diagnosis.also.retain(|fault| !pair.contains(fault));
        diagnosis.also.extend(pair);
        found.doubt = Some(Doubt::Rivals);
    }
}

/// Says which other faults fit in place of the chosen ones, and which could be there as well without showing.
fn note_rivals(found: &mut Examination, chosen: &Model, rivals: &[&Model]) {
    let (mut variants, mut also) = (Vec::new(), Vec::new());
    for &rival in rivals {
        let extra: Vec<Fault> = rival.faults.iter().copied().filter(|fault| !chosen.faults.contains(fault)).collect();
        match (&extra[..], rival.faults.len() as isize - chosen.faults.len() as isize) {
            (&[fault], 1) if !found.unseen.contains(&(fault, Unseen::Scene)) => {
                found.unseen.push((fault, Unseen::Scene))
            }
            ([], 0) if !chosen.faults.contains(&Fault::Blended) => variants.push(rival),
            (&[fault, ..], ..=0) if !also.contains(&fault) => also.push(fault),
            _ => {}
        }
    }
    found.doubt_if(!also.is_empty(), Doubt::Rivals);
    found.diagnosis = chosen.diagnosis(&variants).map(|diagnosis| Diagnosis { also, ..diagnosis });
}

/// A mirrored placement is the fault `flipped`, unless the scene looks the same in a mirror.
pub fn note_mirror(found: &mut Examination, evidence: &Evidence, picture: &Grid<Rgb>) {
    let orientation = &mut found.placement.orientation;
    let flips = [[false, true], [true, false]].map(|reversed| Orientation { reversed, transposed: false });
    if let Some(flip) = flips.iter().find(|flip| !refutes(evidence, picture, &flip.shown(picture))) {
        if orientation.is_mirrored() {
            orientation.reversed = [0, 1].map(|axis| orientation.reversed[axis] ^ flip.reversed[axis]);
        }
        found.unseen.push((Fault::Flipped, Unseen::Scene));
    } else if orientation.is_mirrored() {
        let how = match (orientation.transposed, orientation.reversed) {
            (true, _) => "mirrored, and turned by a quarter",
            (false, [false, _]) => "upside down",
            (false, [true, _]) => "mirrored left to right",
        };
        found.add(Diagnosis::of(Fault::Flipped, &format!("the picture is {how}")));
    }
}
