//! A matrix `Σ weight·vvᵀ` whose latest terms wait, and are then added together.
//!
//! Nothing reads it between two factorings. So the terms can be added many in a pass, and by several threads,
//! each to rows of its own. Every entry gets them in their order, and so has the same bits however that goes.

use std::borrow::Cow;

use super::{blocks::Blocks, triangle::Triangle};

const MOST_WAITING: usize = 256;
/// A thread is started for no fewer products than this, which take several times as long as that does.
const PRODUCTS_PER_THREAD: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Precision {
    settled: Triangle,
    weights: Vec<f64>,
    /// Each is padded as the rows of the matrix are.
    vectors: Blocks,
}

impl PartialEq for Precision {
    fn eq(&self, other: &Self) -> bool {
        self.whole() == other.whole()
    }
}

impl From<Triangle> for Precision {
    fn from(settled: Triangle) -> Self {
        Self { settled, weights: Vec::new(), vectors: Blocks::default() }
    }
}

impl Precision {
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.settled.width()
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.settled.stride()
    }

    /// Adds `weight·vvᵀ` for a padded vector `v`.
    #[inline(always)]
    pub(super) fn add_square(&mut self, weight: f64, vector: &[f64], threads: usize) {
        let start = self.vectors.len();
        self.vectors.resize(start + vector.len());
        self.vectors[start..].copy_from_slice(vector);
        self.weights.push(weight);
        if self.weights.len() == MOST_WAITING {
            self.settle(threads);
        }
    }

    /// The matrix, once up to so many `threads` have added the terms that wait.
    pub(super) fn settle(&mut self, threads: usize) -> &mut Triangle {
        let products = self.weights.len() * self.width().pow(2) / 2;
        self.settled.add_squares(
            &self.weights,
            &self.vectors,
            threads.min(products / PRODUCTS_PER_THREAD),
        );
        self.weights.clear();
        self.vectors.resize(0);
        &mut self.settled
    }

    /// The same, which may be a copy.
    pub(crate) fn whole(&self) -> Cow<'_, Triangle> {
        let mut whole = Cow::Borrowed(&self.settled);
        if !self.weights.is_empty() {
            whole.to_mut().add_squares(&self.weights, &self.vectors, 1);
        }
        whole
    }
}
