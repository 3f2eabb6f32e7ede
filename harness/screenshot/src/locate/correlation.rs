//! Slides a small grid over a large one. A search of a whole desktop spends most of its time here.

use itertools::iproduct;
use multiversion::multiversion;

use crate::grid::Grid;

/// This many windows are summed at once, so that their sums stay in registers.
const RUN: usize = 16;
/// This many kernels share each read of the planes.
const KERNELS: usize = 4;

/// The dot product of each kernel with each window of the two planes, which are the two parts of its cells.
pub fn correlate(planes: &[Grid<f32>; 2], kernels: &[Grid<[f32; 2]>; KERNELS]) -> [Grid<f32>; KERNELS] {
    let (pitch, window) = (planes[0].shape[0], kernels[0].shape);
    let shape = [0, 1].map(|axis| planes[0].shape[axis] - window[axis] + 1);
    // A run that passes the end of a row reads on into the next, and those sums are dropped.
    let padded = planes.each_ref().map(|plane| [&plane.cells[..], &[0.0; RUN]].concat());
    let weights = [0, 1].map(|part| Grid::from_fn(window, |x, y| kernels.each_ref().map(|it| it.at(x, y)[part])));
    let mut products = [(); KERNELS].map(|()| Grid { shape, cells: Vec::with_capacity(shape[0] * shape[1]) });
    for (y, x) in iproduct!(0..shape[1], (0..shape[0]).step_by(RUN)) {
        let sums = correlate_run(padded.each_ref().map(|plane| &plane[y * pitch + x..]), pitch, &weights);
        for (product, sums) in products.iter_mut().zip(&sums) {
            product.cells.extend_from_slice(&sums[..RUN.min(shape[0] - x)]);
        }
    }
    products
}

#[multiversion(targets("x86_64+avx2"))]
fn correlate_run(planes: [&[f32]; 2], pitch: usize, weights: &[Grid<[f32; KERNELS]>; 2]) -> [[f32; RUN]; KERNELS] {
    let mut sums = [[0.0; RUN]; KERNELS];
    for (plane, weights) in planes.into_iter().zip(weights) {
        for down in 0..weights.shape[1] {
            for (weights, values) in weights.row(down).iter().zip(plane[down * pitch..].windows(RUN)) {
                for kernel in 0..KERNELS {
                    for at in 0..RUN {
                        sums[kernel][at] += weights[kernel] * values[at];
                    }
                }
            }
        }
    }
    sums
}

/// The sum of each window of these columns and rows.
pub fn window_sums(plane: &Grid<f32>, window: [usize; 2]) -> Grid<f32> {
    let shape = [0, 1].map(|axis| plane.shape[axis] - window[axis] + 1);
    let total = |lines: &mut dyn Iterator<Item = &[f32]>, length: usize| {
        let mut sums = vec![0.0; length];
        lines.for_each(|line| sums.iter_mut().zip(line).for_each(|(sum, value)| *sum += value));
        sums
    };
    let row = |y: usize| {
        let columns = total(&mut (y..y + window[1]).map(|y| plane.row(y)), plane.shape[0]);
        total(&mut columns.windows(shape[0]), shape[0])
    };
    Grid { shape, cells: (0..shape[1]).flat_map(row).collect() }
}

#[test]
fn each_window_gets_its_own_sum_and_its_product_with_each_kernel() {
    let planes = [1, 2].map(|step| Grid::from_fn([21, 4], |x, y| ((step * x + 5 * y) % 7) as f32));
    let kernels = [0, 1, 2, 3].map(|nth| Grid::from_fn([3, 2], |x, y| [(x + nth) as f32, (y * nth) as f32]));
    let (products, sums) = (correlate(&planes, &kernels), window_sums(&planes[0], [3, 2]));
    for (x, y) in iproduct!(0..19, 0..3) {
        assert_eq!(sums.at(x, y), iproduct!(0..3, 0..2).map(|it| planes[0].at(x + it.0, y + it.1)).sum::<f32>());
        for (kernel, product) in kernels.iter().zip(&products) {
            let term = |(across, down, part): (_, _, usize)| {
                kernel.at(across, down)[part] * planes[part].at(x + across, y + down)
            };
            assert_eq!(product.at(x, y), iproduct!(0..3, 0..2, 0..2).map(term).sum::<f32>());
        }
    }
}
