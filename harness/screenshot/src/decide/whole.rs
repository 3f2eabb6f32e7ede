//! Accounts for every part of a video whose colours have been fitted: its window, its edges, its chroma and what covers it.

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::displaced::{self, ChromaPlace, Displacement};
use super::examination::{Doubt, Examination, Undecided, Unseen};
use super::{chroma, hdr, padding, thresholds};
use crate::fit::blend;
use crate::fit::colours::Candidates;
use crate::fit::detail::{Detail, FINENESS};
use crate::fit::edges::edges;
use crate::fit::management::Management;
use crate::fit::model::{Model, Stream};
use crate::fit::overlays::misfits;
use crate::fit::shift::Gauge;
use crate::grid::{Grid, bounds, distance, is_known, quantile, tint};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// `examined` has the colours of the video in one place.
pub fn account_for<'a>(
    candidates: &Candidates<'_, 'a>,
    screenshot: &Screenshot,
    examined: Examination<'a>,
) -> Examination<'a> {
    let (grounds, likeness) = (examined.grounds, examined.likeness);
    let mut account =
        Account { candidates, screenshot, detail: detail(&examined), aligned: examined.placement, examined };
    account.align();
    account.find_window();
    let padding = account.find_padding();
    let displacement = account.find_displacement();
    // A band of padding, and the rows that displaced chroma has left, are accounted for already.
    if padding.is_none() && displacement.is_none() {
        account.look_at_misfits();
    }

    let Account { mut examined, .. } = account;
    if displacement.is_none() && !examined.is_unexplained() {
        chroma::examine(screenshot, candidates.stream, &mut examined);
    }
    // Memory beyond a plane is often zero, so green is a part of a wrong offset.
    let is_offset = displacement.as_ref().is_some_and(|it| it.fault == Fault::PlaneOffset);
    for diagnosis in displacement.into_iter().chain(padding.filter(|_| !is_offset)) {
        if examined.is_unexplained() {
            (examined.diagnosis, examined.doubt) = (None, (!examined.may_be_covered).then_some(Doubt::PoorFit));
        }
        examined.add(diagnosis);
    }
    Examination { grounds: if examined.grounds > grounds { examined.grounds } else { grounds }, likeness, ..examined }
}

struct Account<'c, 's, 'a> {
    candidates: &'c Candidates<'s, 'a>,
    screenshot: &'c Screenshot,
    examined: Examination<'a>,
    /// What [`likeliest`] predicts.
    detail: Detail,
    /// The video's place, to a fraction of a pixel.
    aligned: Placement,
}

/// The explanation, or the right picture where that fits too little to mean anything.
fn likeliest<'e, 'a>(examined: &'e Examination<'a>) -> (&'e Model<'a>, Management) {
    let is_junk =
        examined.is_unexplained() && examined.nearest.is_some() && !thresholds::is_worth_keeping(examined.fit.score());
    let model = if is_junk { &examined.right } else { &examined.explanation };
    (model.as_ref().expect("colours were fitted"), if is_junk { Management::NONE } else { examined.management })
}

fn detail(examined: &Examination) -> Detail {
    let (model, management) = likeliest(examined);
    Detail::new(model, management, examined.fitting.as_ref().expect("colours were fitted").shape)
}

impl<'a> Account<'_, '_, 'a> {
    fn gauge(&self) -> Gauge<'_> {
        let model = likeliest(&self.examined).0.source.sampling.state().model;
        Gauge { screenshot: self.screenshot, detail: &self.detail, model }
    }

    fn is_settled(&self) -> bool {
        self.examined.is_sure() && thresholds::is_mostly_fitted(self.examined.fit.score())
    }

    fn adopt(&mut self, examined: Examination<'a>) {
        (self.detail, self.examined) = (detail(&examined), examined);
    }

    /// Fits the colours again at another place, and keeps that if it fits no worse.
    fn try_at(&mut self, placement: Placement) {
        let other = hdr::explain(self.candidates, self.screenshot, placement);
        let rank = |it: &Examination| f32::from(!it.is_unexplained()) + it.fit.score();
        if rank(&other) >= rank(&self.examined) - 0.01 {
            self.adopt(other);
        }
    }

    fn align(&mut self) {
        let placement = self.examined.placement;
        self.aligned =
            self.gauge().aligned(placement).filter(|it| it.area.overlap(placement.area) > 0.9).unwrap_or(placement);
        let moves = self.aligned.area.0.into_iter().flatten().zip(placement.area.0.into_iter().flatten());
        let moved = moves.map(|(one, other)| (one - other).abs()).fold(0.0, f64::max);
        if thresholds::is_misplaced(moved, self.is_settled()) {
            self.try_at(self.aligned);
        }
    }

    fn find_window(&mut self) {
        let (screen, seed) = (self.screenshot.area(), self.aligned.window);
        if seed.is_none() && self.is_settled() {
            return;
        }
        let shown = self.detail.window(self.screenshot, self.aligned);
        // The rectangle that matched is a part of the window, unless its colours are too wrong to find the rest by.
        let window = seed.filter(|seed| seed.pixels() > shown.pixels()).unwrap_or(shown);
        let cropped = Placement { window: Some(window), ..self.aligned };
        let (is_crop, share) = (self.is_crop(window), cropped.shown_share(screen));
        if is_crop && seed.is_some() {
            self.aligned = cropped;
            self.adopt(hdr::explain(self.candidates, self.screenshot, cropped));
        } else if is_crop && thresholds::is_window(share) {
            self.try_at(cropped);
            self.aligned.window = self.examined.placement.window;
        } else if seed.is_some() {
            self.aligned.window = None;
            self.adopt(hdr::explain(self.candidates, self.screenshot, self.aligned));
        }
    }

    /// A player crops both sides alike, or the video ends where its window or the screen does. If the rest of the frame's
    /// own rectangle can still be made out, that rest is covered or wrong.
    fn is_crop(&self, window: Area) -> bool {
        let (screen, whole) = (self.screenshot.area(), self.aligned.area);
        let shares = whole.shares_of(window);
        let is_enclosed = |axis: usize, end: usize| {
            let (edge, last) = (whole.0[axis][end].round(), screen.0[axis][1]);
            let along = window.within(screen).0[1 - axis].map(|at| at as usize);
            let lines = (-2..=2).map(|by| edge + f64::from(by)).filter(|line| (0.0..=last).contains(line));
            let support = lines.map(|line| self.screenshot.borders().support(axis, line as usize, along));
            thresholds::is_border(support.fold(0.0, f32::max))
        };
        window.sides().iter().all(|&side| side >= crate::SMALLEST as f64)
            && (0..2).all(|axis| {
                let cuts = [shares[axis][0], 1.0 - shares[axis][1]];
                thresholds::is_centred(cuts)
                    || (0..2).all(|end| !thresholds::is_cut(cuts[end]) || !is_enclosed(axis, end))
            })
    }

    fn find_padding(&mut self) -> Option<Diagnosis> {
        let (model, management) = likeliest(&self.examined);
        let edges = edges(self.screenshot, self.aligned, model, management);
        let found = padding::examine(&edges, self.aligned, self.candidates.stream.sides())?;
        let is_rest = thresholds::is_window(found.rest.shown_share(self.screenshot.area()));
        if !self.is_settled() && is_rest && found.rest.shown(self.screenshot.area()).overlap(self.aligned.area) < 0.97 {
            self.try_at(found.rest);
        }
        // A fault that has no model may turn much of a picture green.
        (!self.examined.is_unexplained()
            || self.examined.may_be_covered
            || self.aligned.window.is_none() && found.diagnosis.fault == Fault::PaddingRead)
            .then_some(found.diagnosis)
    }

    fn find_displacement(&mut self) -> Option<Diagnosis> {
        let stream = self.candidates.stream;
        let by = match displaced::examine(self.gauge().chroma(self.aligned), self.aligned, stream.sides()) {
            ChromaPlace::InPlace => return None,
            ChromaPlace::Unknown => {
                self.examined
                    .unseen
                    .extend(self.examined.is_right().then_some((Fault::ChromaDisplaced, Unseen::NoDetail)));
                return None;
            }
            ChromaPlace::Displaced(by) => by,
        };
        let readings = stream.readings.iter().map(|reading| reading.with_displaced_chroma(by.0)).collect();
        let moved = Stream { readings, ..stream.clone() };
        let mut other = hdr::explain(&Candidates::new(&moved), self.screenshot, self.aligned);
        let fits_worse = other.is_unexplained() || other.fit.score() < self.examined.fit.score() - 0.02;
        if fits_worse {
            return None;
        }
        other.right = other.right.map(|it| stream.right(it.reading));
        self.adopt(other);
        Some(by.diagnosis(by.is_of_rows() && self.shows_other_memory(by)))
    }

    /// Whether the rows that chroma has moved away from have other colours than the plane's edge would give them.
    fn shows_other_memory(&self, Displacement(by): Displacement) -> bool {
        let (seen, predicted) = (self.detail.seen(self.screenshot, self.aligned), &self.detail.predicted);
        let row = if by[0][1] + by[1][1] > 0.0 { 0 } else { seen.shape[1] - 1 };
        let misses = seen
            .row(row)
            .iter()
            .zip(predicted.row(row))
            .map(|(&seen, &predicted)| distance(tint(seen), tint(predicted)));
        thresholds::is_other_memory(quantile(misses.filter(|it| !it.is_nan()).collect(), 0.5))
    }

    /// Decides what the parts that do not fit are. Those outside a window count too: a fault may have passed for a crop.
    fn look_at_misfits(&mut self) {
        let (examined, screen) = (&mut self.examined, self.screenshot.area());
        let whole = Placement { window: Some(screen), ..self.aligned };
        let (seen, fitting) =
            (self.detail.seen(self.screenshot, whole), examined.fitting.as_ref().expect("colours were fitted"));
        let is_outside =
            |x: usize, y: usize| examined.placement.window.is_some() && is_known(seen.at(x * FINENESS, y * FINENESS));
        let fitting = Grid::from_fn(fitting.shape, |x, y| fitting.at(x, y).or(is_outside(x, y).then_some(false)));
        let judged = fitting.cells.iter().flatten().count();
        let mut stains = misfits(&fitting, &seen, &self.detail.predicted);
        stains.retain(|it| thresholds::is_stain(it.stained, it.cells.len()));
        let is_stained = thresholds::is_stained(stains.iter().map(|it| it.stained).sum(), judged);

        if examined.is_unexplained() {
            let [seen, right] = [&seen, &self.detail.predicted].map(|grid| grid.reduced(2));
            let through = blend::over_anything(&seen, &right);
            if examined.management.tones.is_none() && thresholds::is_see_through(through, examined.fit.score()) {
                let particulars =
                    format!("the video has an alpha of about {:.1}, over something that varies", through.alphas[1]);
                (examined.diagnosis, examined.doubt) =
                    (Some(Diagnosis::of(Fault::Blended, &particulars)), Some(Doubt::PoorFit));
            } else if examined.may_be_covered && !is_stained {
                (examined.diagnosis, examined.undecided) = (None, Some(Undecided::Covered));
            }
        } else if is_stained && examined.diagnosis.is_some() {
            examined.doubt_if(true, Doubt::PoorFit);
        } else if is_stained {
            let cells: Vec<_> = stains.into_iter().flat_map(|it| it.cells).collect();
            let shares = [0, 1].map(|axis| bounds(&cells)[axis].map(|cell| cell as f64 / fitting.shape[axis] as f64));
            examined.stain = Some(whole.part(shares).area.within(screen));
            (examined.diagnosis, examined.undecided) = (Some(Diagnosis::UNEXPLAINED), None);
        }
    }
}
