//! What the shader makes of flat colours.

use itertools::{Itertools, izip};

use chromacheck_core::request::Pixels;
use chromacheck_oracle::colour::{
    Effect, Encoded, Response, Rgb, Signal, TOLERANCE, TRACED, encoded_as, number, swatches,
};
use chromacheck_oracle::reference::{Fault, Rgba};

use super::copies::Copier;
use super::inside::Inside;
use super::measurement::ColourMeasurement;
use super::probe::{MID_GREY, Probe, is_written, spread};
use super::{conversion, grade};
use crate::executor::bound_program::{BoundProgram, Pass, Stop};
use crate::executor::render_worker::RenderWorker;

/// How many of the pixels that show the video are looked at.
const MOST_PIXELS: usize = 32;
/// A pixel that none of these changes does not show the video.
pub const CONTRASTING: [Rgb; 5] =
    [[0.125; 3], [0.875; 3], [0.875, 0.125, 0.125], [0.125, 0.875, 0.125], [0.125, 0.125, 0.875]];
/// A conversion gives such samples at the edges of saturated colours, and for codes beyond black and white.
pub const OUT_OF_RANGE: [Rgb; 5] = [[-0.07; 3], [1.07; 3], [-0.1, 0.5, 0.5], [0.5, -0.1, 0.5], [0.5, 0.5, -0.1]];

/// Float rounding alone stays below this, and any deliberate change to the sample does not.
const UNCHANGED: f64 = 1e-4;

/// Whether the shader gives back the flat colour that it is fed, within range or not.
pub fn leaves_flat_colours(bound: BoundProgram, pass: &Pass, renderer: &mut RenderWorker) -> Result<bool, Stop> {
    let mut probe = Probe::new(bound, pass, 0, renderer);
    let overview = probe.overview();
    // Half floats hold these exactly.
    for colour in [[0.875, 0.125, 0.5], [0.03125, 0.75, 0.25], [-0.125, 0.375, 1.125]] {
        let is_unchanged = |pixel: &[f32; 4]| {
            (0..bound.plan.channels().min(3)).all(|at| (f64::from(pixel[at]) - colour[at]).abs() < UNCHANGED)
        };
        if !probe.flat_at(colour, &overview)?.iter().all(is_unchanged) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the shader converts the first video's planes, with any matrix, or hands their codes on as red, green and
/// blue, as it does if its matrix is not set. The video's model must be RGB identity.
pub fn takes_raw_codes(probe: &mut Probe) -> Result<bool, Stop> {
    let showing = showing(probe)?;
    let Ok(outputs) = outputs(probe, &showing)? else { return Ok(false) };
    let effects = outputs.into_iter().map(|outputs| Effect::of(&Response { inputs: swatches(), outputs }));
    Ok({ effects }
        .any(|effect| matches!(effect, Effect::Conversion { luma: 1 } | Effect::Permuted([1, 2, 0] | [1, 0, 2]))))
}

/// Whether the shader takes its first video for RGB, and writes YCbCr.
pub fn writes_ycbcr(probe: &mut Probe, copier: Copier) -> Result<bool, Stop> {
    let (showing, colours) = (some_showing(probe)?, swatches());
    let Some(&pixel) = showing.get(showing.len() / 2) else { return Ok(false) };
    let drawn: Vec<_> = TRACED.iter().map(|&at| probe.flat_at(colours[at], &[pixel]).map(|it| it[0])).try_collect()?;
    let role = |signal: Option<Signal>| encoded_as(signal?.row, signal?.offset);
    let written =
        [0, 1, 2].map(|channel| role(Signal::of(&colours, &std::array::from_fn(|at| drawn[at][channel].into()))));
    if written.contains(&Some(Encoded::Chroma)) || written.contains(&Some(Encoded::NarrowLuma)) {
        return Ok(true);
    }
    // Only the first output is drawn, and luma in full range is just a grey picture. Chroma goes to another.
    if !written.contains(&Some(Encoded::FullLuma)) {
        return Ok(false);
    } else if copier.stores_planes() {
        // Luma may be stored before chroma is worked out, and then no tap shows that.
        return Ok(true);
    }
    let inside = Inside::trace(probe, copier, &showing, &colours)?;
    Ok(inside.is_some_and(|inside| inside.numbers.iter().any(|(_, signal)| role(*signal) == Some(Encoded::Chroma))))
}

/// Whether greys come out grey and red red. It takes three draws, and any right conversion under a mild grade does that.
pub fn looks_converted(probe: &mut Probe) -> Result<bool, Stop> {
    let [dark, light, red] = [0, 1, 2].map(|at| probe.flat(CONTRASTING[at]));
    let is_grey = |&[r, g, b, _]: &[f32; 4]| (r - g).abs().max((b - g).abs()) <= 0.03;
    let looks_right = |(dark, light, red): (&[f32; 4], &[f32; 4], &[f32; 4])| {
        is_grey(dark)
            && is_grey(light)
            && light[1] > dark[1]
            && red[0] > red[1].max(red[2]) + 0.5 * (light[1] - dark[1])
    };
    Ok(izip!(&dark?.values, &light?.values, &red?.values).any(looks_right))
}

/// The pixels whose colour depends on the video.
pub fn showing(probe: &mut Probe) -> Result<Vec<usize>, Stop> {
    let first = probe.flat(CONTRASTING[0])?;
    let mut shows = vec![false; first.values.len()];
    for colour in &CONTRASTING[1..] {
        for ((shows, one), other) in shows.iter_mut().zip(&first.values).zip(&probe.flat(*colour)?.values) {
            *shows |= differs(one, other);
        }
        if !shows.contains(&false) {
            break;
        }
    }
    Ok(shows.into_iter().positions(|shows| shows).collect())
}

/// For a question that any of those can answer. A large target is drawn whole only if none of its overview is one.
fn some_showing(probe: &mut Probe) -> Result<Vec<usize>, Stop> {
    if !probe.is_sampled() {
        return showing(probe);
    }
    let overview = probe.overview();
    let (dark, light) = (probe.flat_at(CONTRASTING[0], &overview)?, probe.flat_at(CONTRASTING[1], &overview)?);
    let some =
        izip!(overview, dark, light).filter(|(_, dark, light)| differs(dark, light)).map(|it| it.0).collect_vec();
    if some.is_empty() { showing(probe) } else { Ok(some) }
}

fn differs(one: &[f32; 4], other: &[f32; 4]) -> bool {
    (0..3).any(|at| (one[at] - other[at]).abs() > 1e-6 || one[at].is_nan() != other[at].is_nan())
}

/// What the shader does, if it writes anything but numbers in `pixels`, which it drew of `input`.
pub fn not_a_number(pixels: &Pixels, input: impl FnOnce() -> String) -> Option<ColourMeasurement> {
    let count = pixels.values.iter().filter(|pixel| pixel.iter().any(|value| !value.is_finite())).count();
    let what = if pixels.values.as_flattened().iter().any(|value| value.is_nan()) { "NaN" } else { "infinity" };
    let effect = || format!("writes {what} in {count} of {} pixels for {}", pixels.values.len(), input());
    (count > 0).then(|| ColourMeasurement::faulty(Fault::NotANumber, effect()))
}

/// The outputs at `places` for each of `colours`; or what the shader does with the first for which it writes anything
/// but numbers.
fn numbers(
    probe: &mut Probe,
    colours: &[Rgb],
    places: &[usize],
) -> Result<Result<Vec<Vec<Rgba>>, ColourMeasurement>, Stop> {
    let (wanted, mut outputs) = ([places, &probe.overview()].concat(), vec![Vec::new(); places.len()]);
    probe.prepare_flats(colours)?;
    for &colour in colours {
        let drawn = probe.flat_at(colour, &wanted)?;
        let input = || format!("a sample of ({})", colour.map(number).join(", "));
        if !drawn.as_flattened().iter().all(|value| value.is_finite())
            && let Some(found) = not_a_number(&*probe.flat(colour)?, input)
        {
            return Ok(Err(found));
        }
        for (outputs, pixel) in outputs.iter_mut().zip(drawn) {
            outputs.push(if is_written(&pixel) { pixel.map(f64::from) } else { [f64::NAN; 4] });
        }
    }
    Ok(Ok(outputs))
}

/// What the shader does if it has numbers for grey, and none for a colour beyond black and white that the video can have.
pub fn out_of_range(probe: &mut Probe) -> Result<Option<ColourMeasurement>, Stop> {
    let can_tell = probe.is_converted() && numbers(probe, &[MID_GREY], &[])?.is_ok();
    Ok(if can_tell { numbers(probe, &OUT_OF_RANGE, &[])?.err() } else { None })
}

/// For some of `showing`, the output for each swatch; or that the shader has no number for one.
fn outputs(probe: &mut Probe, showing: &[usize]) -> Result<Result<Vec<Vec<Rgba>>, ColourMeasurement>, Stop> {
    numbers(probe, &swatches(), &spread(showing, MOST_PIXELS))
}

pub fn measure(probe: &mut Probe, copier: Copier, showing: &[usize]) -> Result<ColourMeasurement, Stop> {
    let (by_hand, is_converted) = (probe.by_hand(), probe.is_converted());
    let outputs = match (outputs(probe, showing)?, out_of_range(probe)?) {
        (Ok(outputs), None) => outputs,
        (Err(found), _) | (_, Some(found)) => return Ok(found),
    };
    let found = match by_hand {
        Some(stream) => conversion::measure(probe, copier, showing, stream, outputs)?,
        None => {
            let responses = outputs.into_iter().map(|outputs| Response { inputs: swatches(), outputs }).collect_vec();
            let may_expand =
                is_converted && 2 * responses.iter().filter(|it| it.crushes_black()).count() > responses.len();
            let mut found = grade::of_responses(responses, TOLERANCE, is_converted);
            if let Some(found) = found.as_mut().filter(|found| may_expand && !found.has_failed())
                && let Some(inside) = Inside::trace(probe, copier, showing, &swatches())?
            {
                found.raise(grade::second_expansion(&inside, probe, copier, showing)?);
            }
            found
        }
    };
    Ok(found.unwrap_or(ColourMeasurement {
        is_shown: false,
        ..ColourMeasurement::faulty(Fault::NearlyFlat, Effect::Flat(None).to_string())
    }))
}
