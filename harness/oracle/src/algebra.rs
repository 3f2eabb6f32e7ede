//! Small linear systems, and least squares.

pub fn times(matrix: [[f64; 3]; 3], vector: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| (0..3).map(|at| row[at] * vector[at]).sum())
}

/// Solves `matrix * x = values`, for a matrix that needs no pivoting, such as that of normal equations.
pub fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut values: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        let (terms, value) = (matrix[pivot], values[pivot]);
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / terms[pivot];
            matrix[row].iter_mut().zip(terms).for_each(|(own, term)| *own -= factor * term);
            values[row] -= factor * value;
        }
    }
    std::array::from_fn(|row| values[row] / matrix[row][row])
}

/// The normal equations of a least-squares fit.
#[derive(Clone, Copy)]
pub struct LeastSquares<const N: usize> {
    products: [[f64; N]; N],
    sums: [f64; N],
    squares: f64,
}

impl<const N: usize> LeastSquares<N> {
    pub const EMPTY: Self = Self { products: [[0.0; N]; N], sums: [0.0; N], squares: 0.0 };

    pub fn add(&mut self, terms: [f64; N], value: f64) {
        for (row, term) in terms.iter().enumerate() {
            self.products[row].iter_mut().zip(terms).for_each(|(product, other)| *product += term * other);
            self.sums[row] += term * value;
        }
        self.squares += value * value;
    }

    /// Like [`Self::add`] with a weight, for a few terms that are given with their indices. The others are zero.
    pub fn add_few(&mut self, terms: &[(usize, f64)], value: f64, weight: f64) {
        for &(row, term) in terms {
            terms.iter().for_each(|&(column, other)| self.products[row][column] += weight * term * other);
            self.sums[row] += weight * term * value;
        }
        self.squares += weight * value * value;
    }

    pub fn absorb(&mut self, other: &Self, weight: f64) {
        for row in 0..N {
            self.products[row].iter_mut().zip(other.products[row]).for_each(|(own, other)| *own += weight * other);
            self.sums[row] += weight * other.sums[row];
        }
        self.squares += weight * other.squares;
    }

    /// `ridge` is how hard each coefficient is pulled towards its default, which settles one that the data leave open.
    pub fn solve(&self, default: [f64; N], ridge: f64) -> [f64; N] {
        let Self { mut products, mut sums, .. } = *self;
        for row in 0..N {
            let pull = ridge * (1.0 + products[row][row]);
            products[row][row] += pull;
            sums[row] += pull * default[row];
        }
        solve(products, sums)
    }

    /// The sum of the squared misses with these coefficients.
    pub fn miss(&self, coefficients: [f64; N]) -> f64 {
        let dot = |row: &[f64; N]| row.iter().zip(coefficients).map(|(a, b)| a * b).sum::<f64>();
        self.squares - 2.0 * dot(&self.sums) + dot(&self.products.each_ref().map(dot))
    }

    /// The sum of one term's squares.
    pub fn energy(&self, term: usize) -> f64 {
        self.products[term][term]
    }
}
