//! Judges the colours of a video by its transfer. For HDR the named faults are tried first, and then any tone mapping.

use chromacheck_core::model::Transfer;
use chromacheck_oracle::curve::pq;
use chromacheck_oracle::reference::Fault;

use super::examination::{Doubt, Examination, Undecided, Unseen};
use super::toned::{Toned, is_exact, not_tone_mapped, sdr_as_pq, wrong_primaries};
use super::{colours, thresholds};
use crate::fit::colours::Candidates;
use crate::fit::management::Management;
use crate::fit::model::Stream;
use crate::grid::{Grid, Rgb, channels, dot, is_known, quantile};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The colours of any video: [`colours::explain`] for SDR.
pub fn explain<'a>(candidates: &Candidates<'_, 'a>, screenshot: &Screenshot, placement: Placement) -> Examination<'a> {
    let transfer = candidates.stream.transfer;
    if transfer == Transfer::Sdr {
        let plain = colours::explain(candidates, screenshot, placement);
        let is_open = plain.diagnosis.is_some() && !plain.is_sure();
        // A fitted tone curve can imitate a wrong range, so it must fit more than a fault that has a name.
        let is_better =
            |it: &Examination| plain.is_unexplained() || thresholds::fits_more(it.fit.score(), plain.fit.score());
        return is_open
            .then(|| sdr_as_pq(candidates, screenshot, placement))
            .flatten()
            .filter(is_better)
            .unwrap_or(plain);
    }
    let as_signal = |plain| as_signal(plain, transfer, screenshot);
    let plain = colours::explain_among(candidates, screenshot, placement);
    // A fitted profile, or a fault under colour management, can imitate a tone mapping.
    let is_plain = !plain.management.is_fitted() && (plain.diagnosis.is_none() || !plain.management.is_any());
    if plain.is_sure()
        && is_plain
        && is_exact(plain.fit)
        && let Ok(named) = as_signal(plain)
    {
        let is_dark = named.has(Fault::NotToneMapped) && is_in_shadow(candidates.stream);
        return if is_dark {
            held_against(named, Toned::new(candidates, screenshot, placement).examine())
        } else {
            named
        };
    }
    let toned = Toned::new(candidates, screenshot, placement).examine();
    if !toned.is_unexplained() {
        return toned;
    }
    let plain = Some(colours::explain(candidates, screenshot, placement))
        .filter(|it| it.diagnosis.is_some() && !it.is_unexplained());
    plain.map_or(toned, |plain| as_signal(plain).unwrap_or_else(|plain| *plain))
}

/// A dark scene fits PQ's own signal by chance, so a tone curve that is fitted to its highlights must bear that out.
fn held_against<'a>(mut named: Examination<'a>, toned: Examination<'a>) -> Examination<'a> {
    if toned.diagnosis.is_none() {
        return Examination { undecided: named.diagnosis.map(Undecided::Rival), ..toned };
    }
    named.doubt_if(!toned.has(Fault::NotToneMapped), Doubt::Rivals);
    named
}

/// Whether most of a frame in PQ is so dark that only its highlights tell a tone mapping from none.
fn is_in_shadow(stream: &Stream) -> bool {
    let brightest = stream.right(0).means([32, 32], 2).map(|[r, g, b]| r.max(g).max(b));
    thresholds::is_in_shadow(pq::nits(f64::from(quantile(brightest.cells, 0.8)) / 255.0) as f32)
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
