//! Whether one picture is another in any colours. It needs no edges, so it serves for gradients and bars, and for a
//! fault that has clipped the detail away.

use chromacheck_oracle::algebra::LeastSquares;

use crate::grid::{Grid, Moments, Rgb, channels, distance, is_known, quantile, shape};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The pictures are compared in about this many cells, which is coarse enough to average stripes and text away.
const CELLS: f64 = 200.0;
/// The share of the cells that count. The rest may be covered.
const UNCOVERED: f32 = 0.75;
/// A picture that varies by fewer levels than this is like any other.
const LEAST_SPREAD: f32 = 5.0;

/// The columns and rows in which a picture of this aspect is compared.
pub fn cells(aspect: f64) -> [usize; 2] {
    shape(CELLS, aspect)
}

/// The share of what varies at `placement` that some mixing of the channels of `own` accounts for, from 0 to 1.
pub fn kinship(own: &Grid<Rgb>, screenshot: &Screenshot, placement: Placement) -> f32 {
    of_cells(&own.cells, screenshot.view(placement, own.shape).cells)
}

/// The same for any samples of the two pictures.
pub fn of_cells(own: &[Rgb], seen: Vec<Rgb>) -> f32 {
    let all: Vec<_> = own.iter().copied().zip(seen).filter(|it| is_known(it.0) && is_known(it.1)).collect();
    let terms = |[r, g, b]: Rgb| [r, g, b, 1.0].map(f64::from);
    let (mut kept, mut missed) = (all.clone(), 0.0);
    for _ in 0..3 {
        let mixes = [0, 1, 2].map(|at| {
            let mut fit = LeastSquares::<4>::EMPTY;
            kept.iter().for_each(|&(own, seen)| fit.add(terms(own), seen[at].into()));
            fit.solve([0.0; 4], 1e-5)
        });
        let miss = |&(own, seen): &(Rgb, Rgb)| {
            let mixed = |at: usize| mixes[at].iter().zip(terms(own)).map(|(factor, term)| factor * term).sum::<f64>();
            distance(seen, channels(|at| mixed(at) as f32))
        };
        let worst = quantile(all.iter().map(miss).collect(), UNCOVERED);
        kept = all.iter().copied().filter(|it| miss(it) <= worst).collect();
        missed = kept.iter().map(|it| miss(it).powi(2)).sum::<f32>() / kept.len() as f32;
    }
    let [own, seen] = [Moments::of(kept.iter().map(|it| it.0)), Moments::of(kept.iter().map(|it| it.1))];
    if own.spread().min(seen.spread()) >= LEAST_SPREAD { (1.0 - missed / seen.spread().powi(2)).max(0.0) } else { 0.0 }
}

#[test]
fn a_picture_is_kin_to_itself_in_other_colours_and_under_controls_and_not_to_its_mirror_image() {
    let picture = |x: usize, y: usize| {
        [(x * x * 7 + y * 31) % 200, (x * y * 13) % 250, (x * 71 + y * y * 53) % 240].map(|it| it as f32)
    };
    let own = Grid::from_fn([20, 10], picture);
    let of = |seen: &dyn Fn(usize, usize) -> Rgb| {
        let screenshot = Screenshot::of_colours(&Grid::from_fn(own.shape, seen));
        kinship(&own, &screenshot, Placement::upright(screenshot.area()))
    };
    assert!(of(&|x, y| if y > 8 { [30.0; 3] } else { [0.0, 255.0 - picture(x, y)[0], picture(x, y)[1]] }) > 0.99);
    assert!(of(&|x, y| picture(19 - x, y)) < 0.7);
    assert_eq!(of(&|_, _| [90.0; 3]), 0.0);
}
