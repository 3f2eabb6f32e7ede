//! Which standard an OpenGL ES driver converts by.
//!
//! `EGL_EXT_image_dma_buf_import` lets a driver ignore the hints for matrix, range and siting.
//! `GL_OES_EGL_image_external` leaves open how chroma is filtered, and whether that comes before the conversion.

use itertools::iproduct;

use chromacheck_core::frame::Picture;
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Filter, Range, SamplerState, Siting};
use chromacheck_core::request::Pixels;

use crate::reference::{Expectation, Sampling, View};

/// States whose errors differ by less than this share draw the same picture, as all sitings do without subsampling.
const SAME_ERROR: f64 = 1e-6;
/// A picture whose pixels are further than this from a state's, on average over R, G and B together, is not of it.
const FAR: f64 = 0.1;

/// The lawful state whose picture is nearest to `pixels`, a plain sample of `picture`. Of several, it is the one that
/// heeds most of `asked`. Its `force_explicit` says whether the driver converts before it filters.
///
/// It need not fit: a sample that just misses every standard is then wrong by the one that it misses least. A sample
/// that is far from all says nothing of the driver's choice, and gives `asked`.
pub fn nearest_reading(picture: &Picture, asked: SamplerState, view: View, pixels: &Pixels) -> SamplerState {
    let sitings = iproduct!(Siting::ALL, Siting::ALL).map(|(&x, &y)| [x, y]);
    let states = iproduct!(ColourModel::WITH_MATRIX, Range::ALL, sitings, Filter::ALL, [false, true]);
    let states = states.map(|(model, &range, siting, &chroma_filter, force_explicit)| SamplerState {
        model,
        range,
        siting,
        chroma_filter,
        force_explicit,
        ..asked
    });
    let error = |state: SamplerState| {
        let expectation = Expectation::of_ycbcr(&[Sampling::new(picture, state, state.force_explicit)], view);
        let of_pixel = |(y, x)| {
            // A driver may clamp its result.
            let channels = expectation.exact(x, y).into_iter().zip(pixels.at(x, y));
            channels.map(|(exact, drawn)| (exact.clamp(0.0, 1.0) - drawn.clamp(0.0, 1.0)).abs().min(1.0)).sum::<f64>()
        };
        iproduct!(0..view.size.height as usize, 0..view.size.width as usize).map(of_pixel).sum::<f64>()
    };
    let errors: Vec<_> = states.map(|state| (state, error(state))).collect();
    let least = errors.iter().map(|(_, error)| *error).fold(f64::INFINITY, f64::min);
    if least > FAR * view.size.area() as f64 {
        return asked;
    }
    let nearest = errors.into_iter().filter(|(_, error)| *error <= least * (1.0 + SAME_ERROR) + SAME_ERROR);
    nearest
        .map(|(state, _)| state)
        .min_by_key(|&state| (departures(asked, state).len(), state.force_explicit))
        .unwrap_or(asked)
}

/// How a driver's reading differs from what it was asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    Model(ColourModel),
    Range(Range),
    /// Along this axis.
    Siting(usize, Siting),
    ChromaFilter(Filter),
    ConvertsBeforeFiltering,
}

pub fn departures(asked: SamplerState, read: SamplerState) -> Vec<Departure> {
    let all = [
        (read.model != asked.model, Departure::Model(read.model)),
        (read.range != asked.range, Departure::Range(read.range)),
        (read.siting[0] != asked.siting[0], Departure::Siting(0, read.siting[0])),
        (read.siting[1] != asked.siting[1], Departure::Siting(1, read.siting[1])),
        (read.chroma_filter != asked.chroma_filter, Departure::ChromaFilter(read.chroma_filter)),
        (read.force_explicit && read.filter == Filter::Linear, Departure::ConvertsBeforeFiltering),
    ];
    all.into_iter().filter_map(|(differs, departure)| differs.then_some(departure)).collect()
}

/// As what follows "with".
impl std::fmt::Display for Departure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Model(model) => f.write_str(model.title()),
            Self::Range(range) => write!(f, "{range} range"),
            Self::Siting(axis, siting) => write!(f, "{siting} chroma along {}", ["x", "y"][axis]),
            Self::ChromaFilter(filter) => write!(f, "a {filter} chroma filter"),
            Self::ConvertsBeforeFiltering => f.write_str("conversion before filtering"),
        }
    }
}

#[cfg(test)]
mod tests {
    use chromacheck_core::frame::{Format, Pattern};
    use chromacheck_core::model::Size;

    use super::*;
    use crate::{Comparator, Comparison};

    #[test]
    fn a_lawful_reading_is_found_and_no_other_fits() {
        let (asked, view) = (SamplerState::default(), View::of_centres(Size::new(23, 23)));
        let picture = Pattern::Noise.draw(Format::NV12, Size::new(16, 16), 0);
        let expect =
            |state: SamplerState| Expectation::of_ycbcr(&[Sampling::new(&picture, state, state.force_explicit)], view);
        let read = |state| {
            let pixels = expect(state).picture();
            let found = nearest_reading(&picture, asked, view, &pixels);
            (found, Comparison::of(&Comparator { expectation: expect(found), golden: None }, &pixels).is_right())
        };
        for state in [
            asked,
            SamplerState { model: ColourModel::Bt2020, range: Range::Full, ..asked },
            SamplerState { siting: [Siting::Cosited, Siting::Midpoint], ..asked },
            SamplerState { siting: [Siting::Midpoint; 2], chroma_filter: Filter::Nearest, ..asked },
            SamplerState { force_explicit: true, siting: [Siting::Midpoint; 2], ..asked },
        ] {
            assert_eq!(read(state), (state, true));
        }
        for state in [
            SamplerState { swap_chroma: true, ..asked },
            SamplerState { model: ColourModel::RgbIdentity, ..asked },
            SamplerState { filter: Filter::Nearest, ..asked },
        ] {
            assert!(!read(state).1, "{state:?}");
        }
    }
}
