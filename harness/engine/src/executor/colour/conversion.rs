//! Judges a conversion by hand. It passes only once it is shown to be the stream's.

use itertools::Itertools;

use chromacheck_case::Case;
use chromacheck_compilers::Source;
use chromacheck_core::model::{Range, SamplerState};
use chromacheck_oracle::Faults;
use chromacheck_oracle::colour::{Candidate, Effect, Encoding, MOST_OFFSET, Reading, Response, Summary, Weights};
use chromacheck_oracle::reference::{Fault, Rgba};

use super::copies::Copier;
use super::grade::{self, without_faded};
use super::inside::{Bypass, Inside};
use super::measurement::{ColourMeasurement, Concern};
use super::probe::Probe;
use crate::executor::bound_program::Stop;

/// Each colour that is held still takes a pipeline.
const MOST_HELD: usize = 4;

/// `outputs` has, for some of `showing`, the output for each swatch. `None` if it is empty.
pub fn measure(
    probe: &mut Probe,
    copier: Copier,
    showing: &[usize],
    stream: SamplerState,
    outputs: Vec<Vec<Rgba>>,
) -> Result<Option<ColourMeasurement>, Stop> {
    let encoding = &Encoding::new(probe.image().frame.format, stream);
    let responses = outputs.into_iter().dedup().map(|outputs| encoding.response(outputs)).collect_vec();
    let responses = without_faded(responses, Response::is_nearly_flat);
    let mut readings = responses.iter().map(|response| encoding.read(response)).collect_vec();
    let Some(Summary { pixel, .. }) = Summary::of(&readings.iter().map(|(it, _)| kind(it)).collect_vec()) else {
        return Ok(None);
    };
    let ((outside, weights), typical) = (readings.swap_remove(pixel), &responses[pixel]);
    let truth = &format!("{} in {} range", stream.model.title(), stream.range);
    let report = |reading, weights| Ok(Some(described(reading, weights, truth, copier.test.case)));
    if matches!(outside, Reading::Right(_)) && Effect::within(typical, MOST_OFFSET).fault().is_none() {
        return report(outside, None);
    }

    // A grade may hide the conversion, or look like a mistake in it. So seek the colour before the grade.
    let Some(inside) = Inside::trace(probe, copier, showing, &encoding.right)? else {
        return match outside {
            Reading::Right(_) => Ok(graded(responses, truth)),
            // A right conversion and a gain or a bias for each channel give this too.
            _ if !encoding.is_known_mistake(typical) && !typical.mixes_channels() => report(Reading::Unknown, None),
            Reading::Unknown => report(encoding.read_roughly(typical), None),
            _ => report(outside, weights),
        };
    };
    let candidates = inside.candidates();
    let read = candidates.iter().map(|candidate| (candidate, encoding.read_inside(candidate.affine))).collect_vec();
    for (candidate, _) in read.iter().filter(|(_, (reading, _))| matches!(reading, Reading::Right(_))).take(MOST_HELD) {
        let bypass = inside.bypass(candidate, probe, copier, showing)?;
        if bypass == Bypass::Chroma || (bypass == Bypass::Luma && matches!(outside, Reading::Wrong(_))) {
            continue;
        }
        let Some(mut found) = graded(responses, truth) else { return Ok(None) };
        found.raise(grade::second_expansion(&inside, probe, copier, showing)?);
        return Ok(Some(ColourMeasurement { luma_bypasses: bypass == Bypass::Luma, ..found }));
    }
    // A matrix's product is no colour yet, if the shader goes on to add the offsets that keep grey grey.
    let keeps_grey = |it: &Candidate| it.affine.at([0.5; 3]).into_iter().tuple_windows().all(is_alike);
    let is_unfinished = |own: &Candidate| {
        let weights = |it: &Candidate| it.affine.matrix.into_iter().flatten();
        !keeps_grey(own) && candidates.iter().any(|it| keeps_grey(it) && weights(own).zip(weights(it)).all(is_alike))
    };
    // A known mistake is the likeliest account, and then the first colour that is worked out, which no grade has touched.
    let mistaken = read.into_iter().filter(|(candidate, (reading, _))| match reading {
        Reading::Wrong(_) => !is_unfinished(candidate),
        other => matches!(other, Reading::Suspect(_)),
    });
    let mistaken =
        mistaken.sorted_by_key(|(candidate, _)| !encoding.is_known_mistake(&encoding.response_of(candidate.affine)));
    let is_named = encoding.is_known_mistake(typical);
    for (candidate, (reading, weights)) in mistaken.take(if is_named && weights.is_some() { 0 } else { MOST_HELD }) {
        if !matches!(outside, Reading::Right(_)) && inside.bypass(candidate, probe, copier, showing)? != Bypass::Chroma
        {
            // A shader that has worked out the right luma knows the range, and moves black on purpose.
            let has_luma = inside.numbers.iter().any(|(_, signal)| signal.is_some_and(|it| encoding.is_luma(it)));
            // In full range the code itself is that luma, which says nothing of a shader that goes on to stretch it.
            let is_stretched = !is_alike((weights.at([1.0; 3])[1] - weights.at([0.0; 3])[1], 1.0));
            let knows_range = has_luma && !(stream.range == Range::Full && is_stretched);
            if matches!(reading, Reading::Suspect(_)) && weights.moves_black() && knows_range {
                return Ok(graded(responses, truth));
            }
            return report(if is_named { outside } else { reading }, Some(weights));
        }
    }
    match outside {
        Reading::Right(_) => Ok(graded(responses, truth)),
        Reading::Unknown => report(encoding.read_roughly(typical), None),
        _ => report(outside, weights),
    }
}

fn is_alike((one, other): (f64, f64)) -> bool {
    (one - other).abs() <= MOST_OFFSET
}

/// What pixels are grouped by, and whether it keeps the shader from passing.
fn kind(reading: &Reading) -> (Option<Option<Faults>>, bool) {
    match reading {
        Reading::Right(_) => (None, false),
        Reading::Wrong(diagnosis) | Reading::Suspect(diagnosis) => (Some(Some(diagnosis.faults())), true),
        Reading::Unknown => (Some(None), true),
    }
}

/// For a conversion that is proved, what the shader then does to the colour.
fn graded(responses: Vec<Response>, truth: &str) -> Option<ColourMeasurement> {
    let mut found = grade::of_responses(responses, MOST_OFFSET, true)?;
    let then = if found.is_unchanged { String::new() } else { format!(", and then {}", found.effect) };
    // Whoever declares a stream has said that its red, green and blue are meant.
    if let Some(Concern::Suspicion(diagnosis)) = &found.concern
        && matches!(diagnosis.fault, Fault::ChannelOrder | Fault::OneChannel | Fault::LostChannel)
    {
        found.concern = Some(Concern::Fault(diagnosis.clone()));
    }
    Some(ColourMeasurement {
        effect: format!("converts {truth} by hand{then}"),
        is_proved: true,
        swizzle: None,
        ..found
    })
}

fn described(reading: Reading, weights: Option<Weights>, truth: &str, case: &Case) -> ColourMeasurement {
    let (effect, concern) = match reading {
        Reading::Right(then) => {
            let then = then.map(|then| format!(", and then {then}")).unwrap_or_default();
            (format!("converts {truth} by hand{then}"), None)
        }
        Reading::Wrong(diagnosis) => (format!("does not convert {truth} right"), Some(Concern::Fault(diagnosis))),
        Reading::Suspect(diagnosis) => {
            (format!("does not convert {truth} as it is"), Some(Concern::Suspicion(diagnosis)))
        }
        Reading::Unknown => {
            let option =
                if case.recorded.is_of_program() { "" } else { "; --output custom leaves the colours unjudged" };
            let doubt = format!(
                "neither the output nor any value found in the shader is the RGB of {truth}, or a known mistake. Check \
                 the shader with its grade switched off, or the pass that converts{option}"
            );
            (String::new(), Some(Concern::Doubt(doubt)))
        }
    };
    let weights = weights.filter(|_| concern.is_some());
    let lines = weights.iter().flat_map(|weights| lines_of(weights, &case.source)).collect_vec();
    let cited = lines.iter().map(|(line, number)| {
        format!("{}:{number}: {}", case.source.name, line.trim().chars().take(200).collect::<String>())
    });
    let details = weights.iter().join("").lines().map(str::to_owned).chain(cited).collect();
    ColourMeasurement {
        effect,
        is_proved: concern.is_none(),
        concern,
        details,
        lines: lines.iter().map(|(_, number)| *number).collect(),
        is_shown: true,
        ..ColourMeasurement::default()
    }
}

/// The first few lines of the source that have the most of the weights as literals. A comment is no part of a line.
fn lines_of<'a>(weights: &Weights, source: &'a Source) -> Vec<(&'a str, u32)> {
    let constants = weights.constants();
    let count = |line: &str| {
        let code = line.split("//").next().unwrap_or(line);
        let literals = code.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|it| it.len() >= 3);
        let is_weight = |literal: &f64| constants.iter().any(|weight| (literal / weight - 1.0).abs() < 0.006);
        literals
            .filter_map(|literal| literal.parse().ok())
            .filter(|it| ![1.0, 255.0, 256.0].contains(it))
            .filter(is_weight)
            .count()
    };
    let lines = str::from_utf8(&source.contents).unwrap_or_default().lines().zip(1..);
    let lines = lines.filter(|(line, _)| count(line) > 0).max_set_by_key(|(line, _)| count(line));
    lines.into_iter().take(3).collect()
}
