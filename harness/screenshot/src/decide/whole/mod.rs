//! Accounts for every part of a video whose colours have been fitted: its window, its edges, its chroma and what covers it.

mod window;

use chromacheck_core::model::Transfer;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::borders::{is_framed, is_outline};
use super::displaced::{self, ChromaPlace, Displacement};
use super::examination::{Doubt, Examination, Fit, Grounds, Undecided, Unseen};
use super::thresholds::{self, Sign};
use super::{chroma, hdr, padding};
use crate::fit::blend;
use crate::fit::colours::Candidates;
use crate::fit::detail::{Detail, FINENESS};
use crate::fit::edges::{Edge, Side, edges};
use crate::fit::management::Management;
use crate::fit::model::{Model, Stream};
use crate::fit::overlays::misfits;
use crate::fit::shift::Gauge;
use crate::grid::{Grid, bounds, distance, is_known, quantile, tint};
use crate::locate::outlines::on_borders;
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// `examined` has the colours of the video in one place.
pub fn account_for<'a>(
    candidates: &Candidates<'_, 'a>,
    screenshot: &Screenshot,
    examined: Examination<'a>,
) -> Examination<'a> {
    let (grounds, likeness) = (examined.grounds, examined.likeness);
    let mut account = Account {
        candidates,
        screenshot,
        likeness,
        detail: detail(&examined),
        aligned: examined.placement,
        is_aligned: false,
        smeared: None,
        examined,
    };
    account.align();
    account.find_window();
    let is_misread = account.examined.explanation.as_ref().is_some_and(Model::misreads_chroma);
    let is_misread = is_misread && !account.examined.is_unexplained();
    // Codes that are shifted turn much of any picture green.
    let padding = if is_misread || account.examined.has(Fault::BitShift) { None } else { account.find_padding() };
    let displacement = if is_misread { None } else { account.find_displacement() };
    // A band of padding, and the rows that displaced chroma has left, are accounted for already.
    if padding.is_none() && displacement.is_none() {
        match account.find_blend() {
            Some(blend) => {
                let (diagnosis, doubt) = (Some(blend), Some(Doubt::PoorFit));
                account.examined =
                    Examination { diagnosis, doubt, undecided: None, grounds: Grounds::Pattern, ..account.examined };
            }
            None => account.look_at_misfits(),
        }
    }

    let Account { mut examined, is_aligned, aligned, smeared, .. } = account;
    if is_aligned && !thresholds::is_misplaced(aligned.area.distance(examined.placement.area), true) {
        examined.placement.area = aligned.area;
    }
    if displacement.is_none() && !examined.is_unexplained() && !examined.has(Fault::PlaneOffset) {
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
    smeared.into_iter().for_each(|it| examined.withhold_pass(Undecided::Faint(it)));
    if examined.is_right() && thresholds::is_too_loose_to_pass(examined.fit, examined.middle_miss) {
        examined.undecided = Some(Undecided::Loose);
    } else if examined.is_right() {
        examined.undecided = examined.slight_error.map(Undecided::Slight);
    }
    Examination { grounds: if examined.grounds > grounds { examined.grounds } else { grounds }, likeness, ..examined }
}

struct Account<'c, 's, 'a> {
    candidates: &'c Candidates<'s, 'a>,
    screenshot: &'c Screenshot,
    examined: Examination<'a>,
    /// Of the video's edges, as it was first found.
    likeness: f32,
    /// What [`likeliest`] predicts.
    detail: Detail,
    /// The video's place, to a fraction of a pixel.
    aligned: Placement,
    /// Whether luma's own detail gave that place.
    is_aligned: bool,
    /// Padding that is too faint to name.
    smeared: Option<Diagnosis>,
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

    fn adopt(&mut self, examined: Examination<'a>) {
        (self.detail, self.examined) = (detail(&examined), examined);
    }

    /// Fits the colours again at another place, and keeps that if it fits no worse.
    fn try_at(&mut self, placement: Placement) {
        let other = hdr::explain(self.candidates, self.screenshot, placement);
        let rank = |it: &Examination| f32::from(!it.is_unexplained()) + it.fit.score();
        if !thresholds::fits_less(rank(&other), rank(&self.examined)) {
            self.adopt(other);
        }
    }

    fn align(&mut self) {
        let placement = self.examined.placement;
        let is_on_outline = is_outline(self.screenshot, placement, self.candidates.stream.aspect());
        // In saturated colours luma is clipped, and its detail follows chroma that is displaced. The borders do not.
        let leaves_outline = |it: &Placement| is_on_outline && thresholds::is_slid(it.area, placement.area);
        let aligned = self.gauge().aligned(placement);
        let aligned =
            aligned.filter(|it| thresholds::is_a_nudge(it.area.overlap(placement.area)) && !leaves_outline(it));
        (self.aligned, self.is_aligned) = (aligned.unwrap_or(placement), aligned.is_some());
        if thresholds::is_misplaced(self.aligned.area.distance(placement.area), self.examined.is_settled()) {
            self.try_at(self.aligned);
        }
    }

    fn find_padding(&mut self) -> Option<Diagnosis> {
        let ((model, management), stream) = (likeliest(&self.examined), self.candidates.stream);
        let error = match self.examined.fit {
            // A right picture may have been taken on the same display, and then fits it as it is.
            Fit::Colours { error, .. } if self.examined.is_right() && !stream.is_of_screenshot => Some(error),
            _ => None,
        };
        let edges_at = |placement: Placement| {
            // What lies at a side that is cropped off is not the video's, unless it is a band that reaches the window.
            let shares = placement.orientation.axes(placement.area.shares_of(placement.shown(self.screenshot.area())));
            let is_shown = |&Edge { side: Side { axis, end }, inside, goes_on, .. }: &Edge| {
                let [from, to] = shares[axis];
                let cut = [from, 1.0 - to][end ^ usize::from(placement.orientation.reversed[axis])];
                !thresholds::is_cut(cut - if goes_on { 0.0 } else { inside as f64 / placement.sides()[axis] })
            };
            let mut edges = edges(self.screenshot, placement, model, management, error);
            edges.retain(|edge| is_shown(edge) && !self.is_foretold(edge, placement));
            edges
        };
        let (edges, is_lossy) = (edges_at(self.aligned), self.screenshot.is_lossy);
        // A smooth scene may be placed a few pixels out, which would miss a thin line.
        let found = padding::examine(&edges, self.aligned, stream.sides(), is_lossy).or_else(|| {
            let placement = on_borders(self.screenshot, self.aligned, stream.aspect())?;
            padding::examine(&edges_at(placement), placement, stream.sides(), is_lossy)
        });
        self.smeared = padding::smeared(&edges, is_lossy).filter(|_| !stream.is_of_screenshot);
        let found = found?;
        let is_rest = thresholds::is_window(found.rest.shown_share(self.screenshot.area()));
        if !self.examined.is_settled()
            && is_rest
            && !thresholds::is_same_place(found.rest.shown(self.screenshot.area()).overlap(self.aligned.area))
        {
            self.try_at(found.rest);
        }
        // A fault that has no model may turn an edge green too, so the rest must be mostly explained.
        (!self.examined.is_unexplained() || thresholds::fits_without_edges(self.examined.fit.score()))
            .then_some(found.diagnosis)
    }

    /// Whether a band lies in cells that fit. A fault of colour can turn a dark caption green.
    fn is_foretold(
        &self,
        &Edge { side: Side { axis, end }, inside, outside, .. }: &Edge,
        placement: Placement,
    ) -> bool {
        let fitting = self.examined.fitting.as_ref().expect("colours were fitted");
        let cells = inside as f64 / placement.sides()[axis] * fitting.shape[axis] as f64;
        let outermost = (0..fitting.shape[1 - axis]).filter_map(|along| {
            let across = [0, fitting.shape[axis] - 1][end];
            if axis == 0 { fitting.at(across, along) } else { fitting.at(along, across) }
        });
        let (fit, all) = outermost.fold((0.0, 0.0), |(fit, all), fits| (fit + f32::from(fits), all + 1.0));
        !self.examined.is_unexplained() && outside == 0 && cells >= 1.0 && thresholds::fits_without_edges(fit / all)
    }

    fn find_displacement(&mut self) -> Option<Diagnosis> {
        let stream = self.candidates.stream;
        if likeliest(&self.examined).0.ignores_chroma() && !self.examined.is_unexplained() {
            return None;
        }
        let place = displaced::examine(self.gauge().chroma(self.aligned), self.aligned, stream);
        let named = match place {
            ChromaPlace::InPlace | ChromaPlace::Unknown | ChromaPlace::Astray(_) => None,
            // Where luma's place is a guess too, chroma that moves may only make up for that.
            ChromaPlace::Displaced { sign: Sign::Hint, .. } if !self.is_aligned => None,
            // Nor does it show anything to lie apart from a place that neither luma nor borders prove.
            ChromaPlace::Displaced { .. } if !self.is_place_proved() => {
                self.examined.withhold_pass(Undecided::Unplaced);
                None
            }
            ChromaPlace::Displaced { by, sign, .. } => self.try_displacement(by, sign),
        };
        if let ChromaPlace::Astray(by) | ChromaPlace::Displaced { by, is_agreed: true, .. } = place
            && named.is_none()
            && self.is_aligned
            && !thresholds::should_show_in_cells(by.share(stream.sides()))
        {
            self.examined.withhold_pass(Undecided::Faint(by.diagnosis(false)));
        }
        let is_unmeasured = matches!(place, ChromaPlace::Unknown | ChromaPlace::Displaced { sign: Sign::Hint, .. });
        if named.is_none() && is_unmeasured && self.examined.is_right() {
            self.examined.unseen.push((Fault::ChromaDisplaced, Unseen::NoDetail));
        }
        named
    }

    fn is_place_proved(&self) -> bool {
        let (Self { screenshot, aligned, .. }, aspect) = (self, self.candidates.stream.aspect());
        let may_be_there =
            thresholds::has_shape(aligned.stretch(aspect)) || is_framed(screenshot, aligned.shown(screenshot.area()));
        self.is_aligned && may_be_there || is_outline(screenshot, *aligned, aspect)
    }

    /// Fits the colours with chroma moved, and keeps that unless they speak against it.
    fn try_displacement(&mut self, by: Displacement, sign: Sign) -> Option<Diagnosis> {
        let stream = self.candidates.stream;
        let readings = stream.readings.iter().map(|reading| reading.with_displaced_chroma(by.0)).collect();
        let moved = Stream { readings, ..stream.clone() };
        // What chroma has left may show any memory.
        let kept = self.aligned.part(by.kept(stream.sides())).area.within(self.aligned.shown(self.screenshot.area()));
        let kept = Placement { window: Some(kept), ..self.aligned };
        if kept.shown(self.screenshot.area()).sides().iter().any(|&side| side < crate::SMALLEST as f64) {
            return None;
        }
        let mut other = hdr::explain(&Candidates::new(&moved), self.screenshot, kept);
        // The same window, or the move would gain by leaving out an overlay at the edge.
        let in_place = hdr::explain(self.candidates, self.screenshot, kept);
        let mends =
            |has_sign| !other.is_unexplained() && thresholds::mends_colours(other.cost, in_place.cost, has_sign);
        let fits_worse = other.is_unexplained() || thresholds::fits_less(other.fit.score(), in_place.fit.score());
        // Along a straight edge or a gradient any move fits, so one of several cells must mend the colours.
        let is_idle = in_place.is_sure() && thresholds::should_show_in_cells(by.share(stream.sides()));
        // A flat picture has no detail to be displaced, and what is measured there is noise.
        let is_flat = self.examined.is_right()
            && self.examined.grounds < Grounds::Pattern
            && !thresholds::is_found_if_flat(self.likeness);
        let stands = match sign {
            _ if is_idle => mends(false),
            Sign::Plain => !fits_worse || thresholds::is_worth_keeping(other.fit.score()),
            _ if is_flat => false,
            Sign::Clear => !other.is_unexplained(),
            Sign::Faint => !fits_worse && mends(true),
            Sign::Hint => mends(false) && thresholds::fits_without_edges(other.fit.score()),
        };
        if !stands {
            return None;
        }
        // Where only one plane was found, the other's place is a guess, and so is any fault of the colours.
        if !other.is_sure() && other.diagnosis.is_some() {
            (other.diagnosis, other.doubt) = (None, Some(Doubt::PoorFit));
        }
        (other.right, other.placement) = (other.right.map(|it| stream.right(it.reading)), self.aligned);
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

    /// A blend with something that varies has no model, and a part of it may pass for another fault.
    fn find_blend(&self) -> Option<Diagnosis> {
        let examined = &self.examined;
        let is_loose = examined.doubt.is_some() && !thresholds::fits_without_edges(examined.fit.score());
        let is_open = examined.is_unexplained() || examined.undecided == Some(Undecided::WideGamut);
        if !(is_open || is_loose) || examined.management.tones.is_some() {
            return None;
        }
        let shape = self.detail.predicted.shape.map(|side| side / 2);
        let right = examined.right.as_ref().expect("colours were fitted").means(shape, 3);
        let through =
            blend::over_anything(&self.screenshot.view(self.aligned.middle(self.screenshot.area()), shape), &right);
        let particulars =
            format!("the video has an alpha of about {:.1}, over something that varies", through.alphas[1]);
        let is_narrow = examined.has(Fault::WrongRange) && thresholds::may_be_narrow(through.alphas[1]);
        (thresholds::is_see_through(through) && !is_narrow).then(|| Diagnosis::of(Fault::Blended, &particulars))
    }

    /// Decides what the parts that do not fit are. Those outside a window count too: a fault may have passed for a crop.
    fn look_at_misfits(&mut self) {
        let (examined, screen) = (&mut self.examined, self.screenshot.area());
        let whole = Placement { window: Some(screen), ..self.aligned };
        let (seen, fitting) =
            (self.detail.seen(self.screenshot, whole), examined.fitting.as_ref().expect("colours were fitted"));
        // A cell beside the window's edge may hold some of each.
        let cell = self.aligned.sides()[0] / fitting.shape[0] as f64;
        let near = examined.placement.window.map(|it| it.grown(1.5 * cell));
        let is_outside = |x: usize, y: usize| {
            let shares = [0, 1].map(|axis| [0, 1].map(|end| ([x, y][axis] + end) as f64 / fitting.shape[axis] as f64));
            near.is_some_and(|near| whole.part(shares).area.share_under(&[near]) < 0.5)
                && is_known(seen.at(x * FINENESS, y * FINENESS))
        };
        let fitting = Grid::from_fn(fitting.shape, |x, y| fitting.at(x, y).or(is_outside(x, y).then_some(false)));
        let judged = fitting.cells.iter().flatten().count();
        let mut stains = misfits(&fitting, &seen, &self.detail.predicted);
        // A player's own mapping may give the most saturated colours any hue, and HDR always has one.
        let is_mapped = examined.management.is_mapping() || self.candidates.stream.transfer != Transfer::Sdr;
        for stain in stains.iter_mut().filter(|it| !is_mapped && thresholds::follows_the_video(it.hues.kinship)) {
            stain.stained = stain.stained.max(stain.hues.cells);
        }
        // The outermost cells take in some of what surrounds the video, unless its place is exact.
        let is_inner = |cell: &[usize; 2]| (0..2).all(|axis| (1..fitting.shape[axis] - 1).contains(&cell[axis]));
        stains.retain(|it| thresholds::is_stain(it.stained, it.cells.len()) && it.cells.iter().any(is_inner));
        // A window is found only to a cell or two, and the edge of what lies round it may follow an edge of the frame.
        let is_strip = |cells: &[[usize; 2]]| bounds(cells).iter().any(|[from, to]| thresholds::is_strip(to - from));
        stains.retain(|it| !examined.placement.is_cropped() || !is_strip(&it.cells));
        let is_lenient = is_mapped || self.candidates.stream.is_of_screenshot;
        let is_stained = thresholds::is_stained(stains.iter().map(|it| it.stained).sum(), judged, is_lenient);

        let is_wrong = examined.diagnosis.is_some();
        let shows_all_over =
            examined.is_discoloured && thresholds::shows_where_it_does_not_fit(self.likeness, examined.fit.score());
        if examined.is_unexplained() {
            if examined.may_be_covered && !is_stained && !shows_all_over {
                (examined.diagnosis, examined.undecided) = (None, Some(Undecided::Covered));
            }
        } else if is_wrong {
            examined.doubt_if(is_stained, Doubt::PoorFit);
        }
        if is_stained && (!is_wrong || examined.may_be_covered) {
            let cells: Vec<_> = stains.into_iter().flat_map(|it| it.cells).collect();
            let shares = [0, 1].map(|axis| bounds(&cells)[axis].map(|cell| cell as f64 / fitting.shape[axis] as f64));
            examined.stain = Some(whole.part(shares).area.within(screen));
            (examined.diagnosis, examined.undecided) = (Some(Diagnosis::UNEXPLAINED), None);
        }
    }
}
