//! A symmetric matrix, and its factors `UᵀDU`.
//!
//! A library's factors depend on the processor's vector width, and a model must not. Here each sum
//! has one order.

use std::{sync::Mutex, thread};

use super::blocks::{BLOCK, Blocks, dot, subtract};
use crate::lanes::vectorized;

/// So many squares are added in one pass over some rows.
const TERMS_AT_ONCE: usize = 8;

/// The entries of a square matrix on and above its diagonal. Those below have no meaning.
#[derive(Clone, Debug, Default)]
pub(crate) struct Triangle {
    width: usize,
    /// The rows, each padded with zeros to whole blocks.
    entries: Blocks,
}

/// `UᵀDU`, where `U` is upper triangular with ones on its diagonal.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Factors {
    /// `U − I`, with zeros below the diagonal.
    pub(crate) upper: Triangle,
    /// The diagonal of `D`.
    pub(crate) pivots: Vec<f64>,
}

impl PartialEq for Triangle {
    fn eq(&self, other: &Self) -> bool {
        self.packed().eq(other.packed())
    }
}

impl Triangle {
    /// The one that has `entry(row, column)` on and above its diagonal, asked for row by row.
    pub(crate) fn from_fn(width: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        let mut triangle = Self { width, entries: Blocks::default() };
        triangle.entries.resize(width * triangle.stride());
        for row in 0..width {
            (row..width).for_each(|column| triangle.row_mut(row)[column] = entry(row, column));
        }
        triangle
    }

    /// Its entries, in the order of [`Self::from_fn`].
    pub(crate) fn packed(&self) -> impl Iterator<Item = f64> {
        (0..self.width).flat_map(|row| &self.row(row)[row..self.width]).copied()
    }

    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.width.next_multiple_of(BLOCK)
    }

    /// An entry of the symmetric matrix.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        self.row(row.min(column))[row.max(column)]
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [f64] {
        let stride = self.stride();
        &mut self.entries[row * stride..][..stride]
    }

    #[inline(always)]
    pub(super) fn diagonal_mut(&mut self, at: usize) -> &mut f64 {
        &mut self.row_mut(at)[at]
    }

    /// Adds a row and a column that are 0 but for their `corner`.
    pub(super) fn grow(&mut self, corner: f64) {
        let last = self.width;
        if last == self.stride() {
            *self =
                Self::from_fn(last + 1, |row, at| if at < last { self.get(row, at) } else { 0.0 });
        }
        self.width = last + 1;
        self.entries.resize(self.width * self.stride());
        *self.diagonal_mut(last) = corner;
    }

    /// Multiplies one row, and that column.
    pub(super) fn scale(&mut self, at: usize, factor: f64) {
        (0..=at).for_each(|row| self.row_mut(row)[at] *= factor);
        self.row_mut(at)[at..].iter_mut().for_each(|entry| *entry *= factor);
    }

    /// Adds `weight·vvᵀ` for each weight and padded vector `v`, in their order, on up to so many `threads`.
    pub(super) fn add_squares(&mut self, weights: &[f64], vectors: &[f64], threads: usize) {
        if weights.is_empty() {
            return;
        }
        let stride = self.stride();
        let bands = Mutex::new(self.entries.chunks_mut(BLOCK * stride).zip((0..).step_by(BLOCK)));
        let work = || {
            while let Some((band, first)) = bands.lock().ok().and_then(|mut it| it.next()) {
                vectorized(
                    #[inline(always)]
                    || {
                        let (groups, rest) = weights.as_chunks::<TERMS_AT_ONCE>();
                        let (grouped, last) =
                            vectors.split_at(groups.len() * TERMS_AT_ONCE * stride);
                        for (&weights, vectors) in
                            groups.iter().zip(grouped.chunks(TERMS_AT_ONCE * stride))
                        {
                            add_to_band(band, first, weights, vectors);
                        }
                        for (&weight, vector) in rest.iter().zip(last.chunks(stride)) {
                            add_to_band(band, first, [weight], vector);
                        }
                    },
                );
            }
        };
        if threads <= 1 {
            return work();
        }
        thread::scope(|scope| {
            // Fewer threads give the same entries, so failing to start one is no error.
            (1..threads).for_each(|_| {
                _ = thread::Builder::new().name("matrix".into()).spawn_scoped(scope, work)
            });
            work();
        });
    }
}

/// Adds the squares of `N` `vectors` to a block's worth of rows, from row `first` on.
#[inline(always)]
fn add_to_band<const N: usize>(band: &mut [f64], first: usize, weights: [f64; N], vectors: &[f64]) {
    let stride = vectors.len() / N;
    let parts: [_; N] = std::array::from_fn(|term| &vectors[term * stride..][first..stride]);
    for (row, entries) in band.chunks_exact_mut(stride).enumerate() {
        let factors: [f64; N] = std::array::from_fn(|term| weights[term] * parts[term][row]);
        for (at, block) in entries[first..].as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut sums = *block;
            for (factor, part) in factors.iter().zip(parts) {
                let part = &part.as_chunks::<BLOCK>().0[at];
                sums = std::array::from_fn(|lane| sums[lane] + factor * part[lane]);
            }
            *block = sums;
        }
    }
}

/// `block` less each of the `sizes` times its row's block of number `at`. It stays in registers meanwhile.
#[inline(always)]
fn less_rows(
    mut block: [f64; BLOCK],
    sizes: &[f64],
    rows: &[f64],
    (at, stride): (usize, usize),
) -> [f64; BLOCK] {
    for (size, row) in sizes.iter().zip(rows.chunks_exact(stride)) {
        let part = &row.as_chunks::<BLOCK>().0[at];
        block = std::array::from_fn(|lane| block[lane] - size * part[lane]);
    }
    block
}

impl Factors {
    /// Becomes the factors of `matrix`, with the entry at each place of its diagonal raised to
    /// `least(place)`. No pivot is below `least_pivot`, as if the diagonal were larger still.
    #[inline(always)]
    pub(super) fn factor(
        &mut self,
        matrix: &Triangle,
        least: impl Fn(usize) -> f64,
        least_pivot: f64,
    ) {
        /// A pivot below this share of its entry is rounding.
        const NOISE: f64 = 1e-12;
        let (Self { upper, pivots }, width, stride) = (self, matrix.width, matrix.stride());
        upper.width = width;
        upper.entries.resize(width * stride);
        pivots.clear();
        let mut sizes = Vec::with_capacity(width);
        for row in 0..width {
            let (done, rest) = upper.entries.split_at_mut(row * stride);
            let (own, first) = (&mut rest[..stride], row / BLOCK * BLOCK);
            own.copy_from_slice(matrix.row(row));
            own[row] = own[row].max(least(row));
            let least_pivot = least_pivot.max(NOISE * own[row]);
            sizes.clear();
            sizes.extend(
                done.chunks_exact(stride)
                    .zip(&*pivots)
                    .map(|(earlier, pivot)| pivot * earlier[row]),
            );
            for (at, block) in own.as_chunks_mut().0.iter_mut().enumerate().skip(first / BLOCK) {
                *block = less_rows(*block, &sizes, done, (at, stride));
            }
            let pivot = own[row].max(least_pivot);
            own[..=row].fill(0.0);
            own[row..].iter_mut().for_each(|entry| *entry /= pivot);
            pivots.push(pivot);
        }
    }

    /// Adds a row and a column that are 0 but for their `corner`.
    pub(super) fn grow(&mut self, corner: f64) {
        self.upper.grow(0.0);
        self.pivots.push(corner);
    }

    /// Replaces a padded vector `b` with the `x` that solves `UᵀDU·x = b`, and gives `bᵀx`.
    #[inline(always)]
    pub(super) fn solve(&self, vector: &mut [f64]) -> f64 {
        let (stride, mut product) = (self.upper.stride(), 0.0);
        let bands = self.upper.entries.chunks(BLOCK * stride.max(1)).enumerate();
        for (at, band) in bands.clone() {
            let (done, rest) = vector.split_at_mut(at * BLOCK);
            let own = rest.first_chunk_mut().expect("the vector is padded");
            *own = less_rows(*own, done, &self.upper.entries, (at, stride));
            for (place, row) in band.chunks_exact(stride).enumerate() {
                let size = own[place];
                subtract(own, size, &row[at * BLOCK..]);
            }
        }
        for (entry, pivot) in vector.iter_mut().zip(&self.pivots) {
            (product, *entry) = (product + *entry * *entry / pivot, *entry / pivot);
        }
        for (at, band) in bands.rev() {
            let (own, later) = vector[at * BLOCK..].split_at_mut(BLOCK);
            // These do not wait for one another, as those within the block must.
            for (entry, row) in own.iter_mut().zip(band.chunks_exact(stride)) {
                *entry -= dot(&row[(at + 1) * BLOCK..], later);
            }
            for (place, row) in band.chunks_exact(stride).enumerate().rev() {
                let terms = row[at * BLOCK..].iter().zip(&*own).skip(place + 1).rev();
                own[place] = terms.fold(own[place], |rest, (factor, known)| rest - factor * known);
            }
        }
        product
    }

    /// The inverse of the matrix.
    #[inline(always)]
    pub(super) fn inverse(&self) -> Triangle {
        let mut inverse = Triangle::from_fn(self.pivots.len(), |row, at| f64::from(row == at));
        for row in 0..inverse.width {
            self.solve(inverse.row_mut(row));
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use super::{Blocks, Factors, Triangle};

    #[test]
    fn a_solution_meets_its_equations_at_awkward_widths() {
        for width in [1, 2, 15, 16, 17, 33, 50] {
            let (mut matrix, mut vector) = (Triangle::default(), Blocks::default());
            (0..width).for_each(|_| matrix.grow(0.5));
            vector.resize(width);
            let entry =
                |term: usize, at: usize| ((term * term + 3 * at * at + at * term) as f64).sin();
            for term in 0..7 {
                (0..width).for_each(|at| vector[at] = entry(term, at));
                matrix.add_squares(
                    &[0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 1.0],
                    &vector.repeat(9),
                    term,
                );
            }
            let plain = |row, at| {
                0.5 * f64::from(row == at)
                    + (0..7).map(|it| 3.0 * entry(it, row) * entry(it, at)).sum::<f64>()
            };
            let mut factors = Factors::default();
            factors.factor(&matrix, |_| 0.0, 0.0);
            (0..width).for_each(|at| vector[at] = entry(9, at));
            let (product, inverse) = (factors.solve(&mut vector), factors.inverse());
            let sum = |term: &dyn Fn(usize) -> f64| (0..width).map(term).sum::<f64>();
            assert!((product - sum(&|at| entry(9, at) * vector[at])).abs() < 1e-10);
            for row in 0..width {
                assert!((sum(&|at| plain(row, at) * vector[at]) - entry(9, row)).abs() < 1e-10);
                assert!(
                    (sum(&|at| plain(row, at) * inverse.get(at, 0)) - f64::from(row == 0)).abs()
                        < 1e-10
                );
            }
        }
    }
}
