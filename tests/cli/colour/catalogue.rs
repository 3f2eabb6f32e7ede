//! Walks the catalogue: each fault must be named by every judge that its entry lists.

use chromacheck_core::frame::{Format, Pattern};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, SamplerState, Siting, Size, Transfer};
use chromacheck_core::request::{Pixels, SENTINEL};
use chromacheck_oracle::reference::{Expectation, Fault, FaultModel, Judge, Sampling, Tier, View};
use chromacheck_oracle::{Diagnosis, diagnose};
use chromacheck_screenshot::chart::Label;
use chromacheck_screenshot::{Screenshot, Stated, Stream, examine};

use super::{Shader, rows};
use crate::support::lacks;

fn seen_by(judge: Judge) -> impl Iterator<Item = Fault> {
    Fault::ALL.iter().copied().filter(move |fault| fault.entry().seen_by.contains(&judge))
}

fn recoloured(mut pixels: Pixels, change: impl Fn([f64; 3]) -> [f64; 3]) -> Pixels {
    for pixel in &mut pixels.values {
        let changed = change([0, 1, 2].map(|channel| f64::from(pixel[channel])));
        pixel[..3].copy_from_slice(&changed.map(|value| if value.is_nan() { 0.0 } else { value as f32 }));
    }
    pixels
}

fn picture(model: &FaultModel) -> Pixels {
    let view = View::of_centres(model.sampling.picture().size());
    let sampled = Expectation::of_ycbcr(&[model.sampling], view).picture();
    recoloured(sampled, |colour| model.recolouring().map_or(colour, |it| it.apply(colour)))
}

/// A picture of `fault` from each of `tiers` that models it, or one made here for a fault that has no model.
fn pictures(fault: Fault, right: Sampling, tiers: &[Tier]) -> Vec<Pixels> {
    let (size, model) = (right.picture().size(), FaultModel::right(right));
    let pictures = match fault {
        Fault::NotWritten => vec![Pixels { size, values: vec![SENTINEL; size.area()] }],
        Fault::Black => vec![recoloured(picture(&model), |_| [0.0; 3])],
        Fault::Unexplained => vec![recoloured(picture(&model), |[r, g, b]| [r, 0.7 * g, 0.4 * b])],
        Fault::Blended => vec![picture(&model.blended(0.7, [0.8, 0.1, 0.1]))],
        Fault::ChromaDisplaced => vec![picture(&FaultModel::right(right.with_displaced_chroma([[6.0, -4.0]; 2])))],
        // Chroma is read eight rows early, from memory that is zero.
        Fault::PlaneOffset => {
            let moved = picture(&FaultModel::right(right.with_displaced_chroma([[0.0, 16.0]; 2])));
            let empty = picture(&model.with_fault(Fault::ChromaZero, Tier::Likely)[0]);
            let rows = 16 * size.width as usize;
            let modelled = model.with_fault(fault, Tier::Offset).last().map(picture).unwrap();
            vec![Pixels { size, values: [&empty.values[..rows], &moved.values[rows..]].concat() }, modelled]
        }
        Fault::PaddingRead => {
            let mut pixels = picture(&model);
            pixels.values[size.area() - size.width as usize..].fill([0.0, 0.3, 0.0, 1.0]);
            vec![pixels]
        }
        // Its model only widens the bounds, so the picture is drawn a fiftieth of a texel out of place.
        Fault::CoarseFilter => {
            let view = View { uv: [0.0, 1.0].map(|end| end + 0.02 / size.width as f32), ..View::of_centres(size) };
            vec![Expectation::of_ycbcr(&[right], view).picture()]
        }
        _ => tiers.iter().filter_map(|&tier| model.with_fault(fault, tier).first().map(picture)).collect(),
    };
    assert!(!pictures.is_empty(), "nothing draws {fault}");
    pictures
}

#[test]
fn every_fault_has_a_meaning_a_judge_and_a_place_in_the_manual() {
    let manual = include_str!("../../../docs/faults.md");
    for &fault in Fault::ALL {
        assert!(!fault.meaning().is_empty() && manual.contains(&format!("`{fault}`")), "{fault}");
        // `not-converted` is read from a pipeline's statistics, with no picture.
        assert_eq!(fault.entry().seen_by.is_empty(), fault == Fault::NotConverted, "{fault}");
    }
    seen_by(Judge::Screenshot).for_each(|fault| assert!(fault.entry().causes.is_some(), "{fault} has no causes"));
}

#[test]
fn a_render_names_each_fault_that_it_can_see() {
    for fault in seen_by(Judge::Render) {
        // The slight faults need extreme codes, no matrix or a long frame to show.
        let (pattern, size, model) = match fault {
            Fault::Saturated => (Pattern::Extremes, Size::new(12, 12), ColourModel::Bt709),
            Fault::WrongScale => (Pattern::Extremes, Size::new(12, 12), ColourModel::RgbIdentity),
            Fault::CoarseFilter => (Pattern::Noise, Size::new(2048, 2), ColourModel::RgbIdentity),
            _ => (Pattern::Chart, Size::new(64, 64), ColourModel::Bt709),
        };
        let frame = pattern.draw(Format::NV12, size, 0);
        let right = Sampling::new(&frame, SamplerState { model, ..SamplerState::default() }, false);
        for pixels in pictures(fault, right, &[Tier::Likely, Tier::Pitch, Tier::Slight]) {
            assert_eq!(diagnose(&[right], View::of_centres(size), &pixels).faults().to_string(), fault.to_string());
        }
    }
}

#[test]
fn check_names_each_fault_that_its_probe_can_see() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    for fault in seen_by(Judge::Probe) {
        let row = rows().find(|[expected, ..]| expected.ends_with(&format!(" {fault}")));
        let [_, options, body] = row.unwrap_or_else(|| panic!("table.txt has no shader with {fault}"));
        let shader = Shader::new(body);
        shader.check(options);
        assert_eq!(shader.results()[0]["fault"], fault.name(), "{body}");
    }
}

/// Runs `test` with a small chart, and a function that diagnoses a screenshot of it.
fn on_the_chart(test: impl Fn(Sampling, &dyn Fn(&Pixels) -> Option<Diagnosis>)) {
    // Midpoint, since cosited chroma under a nearest filter has a tie at every other texel.
    let label = Label { size: Size::new(680, 384), siting: [Siting::Midpoint; 2], ..Label::default() };
    let frame = label.draw();
    let right = Sampling::new(&frame, label.state(), false);
    let stream = Stream::new(right, Stated { matrix: true, siting: true, chroma_filter: true, unmanaged: false });
    test(right, &|pixels| {
        let screenshot = Screenshot::of_pixels(pixels);
        examine(&screenshot, &stream, Some(screenshot.area())).unwrap().diagnosis
    });
}

#[test]
fn a_screenshot_names_each_fault_that_it_can_see() {
    on_the_chart(|right, diagnose| {
        assert_eq!(diagnose(&picture(&FaultModel::right(right))), None);
        for fault in seen_by(Judge::Screenshot).filter(|fault| OF_HDR.iter().all(|it| it.1 != *fault)) {
            let tiers = [Tier::Likely, Tier::Upload, Tier::Pitch, Tier::ByHand, Tier::Output, Tier::Display];
            for pixels in pictures(fault, right, &tiers) {
                assert_eq!(diagnose(&pixels).map(|it| it.faults().to_string()), Some(fault.to_string()));
            }
        }
    });
}

/// What it is to show the signal of HDR video as it is.
const OF_HDR: [(Transfer, Fault); 2] = [(Transfer::Pq, Fault::NotToneMapped), (Transfer::Hlg, Fault::WrongPrimaries)];

#[test]
fn a_screenshot_names_each_fault_of_hdr() {
    for (transfer, fault) in OF_HDR {
        let label = Label { size: Size::new(680, 384), model: ColourModel::Bt2020, transfer, ..Label::default() };
        let frame = label.draw();
        let right = Sampling::new(&frame, label.state(), false);
        let stream = Stream { transfer, ..Stream::new(right, Stated { matrix: true, ..Stated::default() }) };
        let screenshot = Screenshot::of_pixels(&picture(&FaultModel::right(right)));
        assert_eq!(examine(&screenshot, &stream, None).unwrap().diagnosis.map(|it| it.fault), Some(fault));
    }
}

#[test]
fn a_screenshot_names_each_wrong_expansion_by_hand() {
    /// From a code to luma, or to chroma.
    type Expand = fn(f64) -> f64;
    let rows: [(Expand, Expand, &str); 5] = [
        (|y| y / 255.0, |c| (c - 128.0) / 224.0, "full range was used for luma where narrow was asked"),
        (|y| (y - 16.0) / 219.0, |c| (c - 128.0) / 255.0, "full range was used for chroma where narrow was asked"),
        (|y| y / 219.0, |c| (c - 128.0) / 224.0, "black's code was not subtracted from luma"),
        (|y| (y - 16.0) / 255.0, |c| (c - 128.0) / 224.0, "luma was not stretched to full range"),
        (|y| (y - 16.0) / 219.0, |c| c / 224.0, "the neutral code was not subtracted from chroma"),
    ];
    on_the_chart(|right, diagnose| {
        let size = right.picture().size();
        let expectation = Expectation::of_ycbcr(&[right], View::of_centres(size));
        for (luma, chroma, particulars) in rows {
            let pixels = Pixels::from_fn(size, |x, y| {
                let [y, cb, cr] = expectation.codes(x, y).unwrap();
                let (y, cb, cr) = (luma(y), chroma(cb), chroma(cr));
                [y + 1.5748 * cr, y - 0.1873 * cb - 0.4681 * cr, y + 1.8556 * cb, 1.0]
            });
            assert_eq!(diagnose(&pixels), Some(Diagnosis::of(Fault::WrongRange, particulars)));
        }
    });
}
