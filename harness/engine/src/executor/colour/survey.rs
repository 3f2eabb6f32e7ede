//! Puts one video through every probe: its colour, its place and its alpha.

use chromacheck_core::request::Pixels;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::with_nan_where_undefined;

use super::chroma::{self, ChromaPlace};
use super::copies::Copier;
use super::gauge::Gauge;
use super::measurement::{Alpha, ColourMeasurement, Concern};
use super::planes::{SitingSeen, siting};
use super::probe::Probe;
use super::{alpha, extremes, flat, geometry};
use crate::executor::bound_program::Stop;
use crate::executor::program::Access;

/// `own` is the test's own picture, if it can be trusted.
pub fn survey(probe: &mut Probe, copier: Copier, own: Option<&Pixels>) -> Result<ColourMeasurement, Stop> {
    let showing = &flat::showing(probe)?;
    let mut found = match own.and_then(|pixels| flat::not_a_number(pixels, || "this frame".to_owned())) {
        Some(found) => found,
        None => flat::measure(probe, copier, showing)?,
    };
    if found.is(Fault::NotANumber) {
        return Ok(found);
    } else if let Some(undefined) = undefined(probe, copier)? {
        return Ok(ColourMeasurement { concern: Some(undefined), details: Vec::new(), lines: Vec::new(), ..found });
    }
    if showing.is_empty() && probe.by_hand().is_none() && geometry::finds_edges(probe)? {
        let (effect, unseen) =
            ("shows only where the picture changes, as an edge filter does".to_owned(), vec![Fault::ChannelOrder]);
        found = ColourMeasurement { effect, unseen, is_shown: true, ..ColourMeasurement::default() };
    }
    if found.concern.is_none() && probe.is_converted() {
        found.raise(extremes::wrap(probe, showing)?);
        found.raise(extremes::green_bars(probe, showing)?);
    }
    let is_alone = probe.pass.images.len() == 1;
    found.raise(own.and_then(|pixels| geometry::undrawn(pixels, is_alone.then_some(showing.len()))));
    let gauge = &Gauge::of_greys(probe, showing)?;
    let place = geometry::place(probe, gauge)?;
    if let Some(place) = &place {
        let fault = place.fault().filter(|&(fault, _)| fault != Fault::Misplaced || shows_the_frame(probe));
        found.raise(fault.map(|(fault, words)| Concern::of(fault, &format!("shows {words}"), false)));
        let filter = geometry::filter(probe, gauge, place)?.map(|filter| format!(", {filter}"));
        found.place = Some(format!("{place}{}", filter.unwrap_or_default()));
    } else if found.is_shown {
        found.unseen.push(Fault::Misplaced);
    }
    if !found.has_failed() {
        chroma(&mut found, probe, gauge, own)?;
    }
    if own.is_some() && !found.has_failed() {
        found.raise(padding_read(probe)?);
        let displaced =
            place.zip(probe.bound.program.visible).and_then(|(it, visible)| geometry::displacement(&it, visible));
        if found.is(Fault::PaddingRead) {
            found.details.extend(displaced);
        }
    }
    let alpha = alpha::measure(probe, showing, own)?;
    found.raise((alpha == Some(Alpha::Zero)).then(|| Concern::of(Fault::Transparent, "writes 0 as alpha", false)));
    Ok(ColourMeasurement { alpha, ..found })
}

/// Whether the target is to show the frame and no more, so that the shader alone answers for where it looks.
fn shows_the_frame(probe: &Probe) -> bool {
    probe.pass.scenario.target.uv == [0.0, 1.0]
}

/// Holds a shader that reads planes to where chroma lies.
fn chroma(found: &mut ColourMeasurement, probe: &mut Probe, gauge: &Gauge, own: Option<&Pixels>) -> Result<(), Stop> {
    let Some(stream) = probe.by_hand().filter(|_| matches!(probe.bound.program.access[probe.video], Access::Planes(_)))
    else {
        return Ok(());
    };
    match own.map_or(SitingSeen::Unknown, |pixels| siting(probe.bound, probe.pass, pixels, 1)) {
        SitingSeen::Right => {}
        SitingSeen::Wrong(diagnosis) => found.raise(Some(Concern::Fault(diagnosis))),
        // Luma is then read in two places, and the gauge would give one between them.
        SitingSeen::Unknown if found.luma_bypasses && !gauge.divides => found.unseen.push(Fault::WrongSiting),
        SitingSeen::Unknown => match chroma::place(probe, gauge, stream)? {
            ChromaPlace::Right => {}
            ChromaPlace::Wrong(concern) => found.raise(Some(concern)),
            ChromaPlace::Unknown => found.unseen.push(Fault::WrongSiting),
        },
    }
    Ok(())
}

/// Whether the phase of a wave shows that a shader reads chroma from the wrong place in its planes.
pub fn misplaces_chroma(probe: &mut Probe) -> Result<bool, Stop> {
    let (showing, mut found) = (flat::showing(probe)?, ColourMeasurement::default());
    let gauge = Gauge::of_greys(probe, &showing)?;
    chroma(&mut found, probe, &gauge, None)?;
    Ok(found.concern.is_some())
}

/// Whether the output rests on `pow` or `log` of a negative sample, to which this device gives a number.
fn undefined(probe: &mut Probe, copier: Copier) -> Result<Option<Concern>, Stop> {
    let Some(program) = copier.edited(|module, _| with_nan_where_undefined(module)) else { return Ok(None) };
    let effect = "takes pow or log of a sample below 0; this device gives a number, and others NaN";
    Ok(flat::out_of_range(&mut probe.of_copy(&program)?)?.map(|_| Concern::of(Fault::NotANumber, effect, true)))
}

pub fn padding_read(probe: &mut Probe) -> Result<Option<Concern>, Stop> {
    let program = probe.bound.program;
    // After a broken rule a driver need not sample at all, and a first pass has no sampler of the test's.
    let is_readable = program.broken().is_empty() && program.access[probe.video] != Access::FirstPass;
    program.visible.filter(|_| is_readable).map_or(Ok(None), |visible| geometry::padding_read(probe, visible))
}

/// Whether the shader is shown to convert the stream right by hand, whatever else it does.
pub fn converts_the_stream(probe: &mut Probe, copier: Copier) -> Result<bool, Stop> {
    let showing = flat::showing(probe)?;
    let found = flat::measure(probe, copier, &showing)?;
    Ok(found.is_proved && !found.has_failed())
}

/// The same, or under a control such as brightness, which is only suspected of being a wrong range.
pub fn converts_under_controls(probe: &mut Probe, copier: Copier) -> Result<bool, Stop> {
    let showing = flat::showing(probe)?;
    let found = flat::measure(probe, copier, &showing)?;
    Ok((found.is_proved || found.is(Fault::WrongRange)) && !found.has_failed())
}

/// Whether the shader has this fault with other values too. A value that hides the video says nothing against it,
/// unless it was hidden by NaN.
pub fn has_too(probe: &mut Probe, copier: Copier, diagnosis: &Diagnosis) -> Result<bool, Stop> {
    let own = probe.draw_own_frame()?;
    let found = survey(probe, copier, Some(&own))?;
    let is_hidden = !found.is_shown && diagnosis.fault != Fault::NotANumber;
    // A value that moves the weights themselves could also make them right.
    let is_of_weights = matches!(diagnosis.fault, Fault::WrongMatrix | Fault::WrongRange);
    let is_same = |it: &Diagnosis| if is_of_weights { it == diagnosis } else { it.faults() == diagnosis.faults() };
    Ok(is_hidden || found.diagnosis().is_some_and(is_same))
}

/// Likewise for a place that shows too little of the frame.
pub fn is_misplaced(probe: &mut Probe) -> Result<bool, Stop> {
    let showing = flat::showing(probe)?;
    let gauge = Gauge::of_greys(probe, &showing)?;
    Ok(geometry::place(probe, &gauge)?.is_none_or(|place| place.fault().is_some()))
}
