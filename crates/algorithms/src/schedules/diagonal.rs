//! AdaGrad's schedule, one coordinate at a time.

use regretless_divergences::Diagonal;
use regretless_geometry::internal::{check, vectorized};
use regretless_geometry::{Error, Result};
use serde::{Deserialize, Serialize};

use super::rate::accumulate;
use super::{Growing, Round, Schedule};
use crate::limits::{checked_offset, checked_scale};
use crate::saved::ROOT_LIMIT;

/// Long enough for the processor to see a stream and load ahead.
const SPAN: usize = 1 << 14;

/// The curvature `(offset + √Σ g_j²)/step` in each coordinate. See
/// [`methods::adagrad`](crate::methods::adagrad) for an example.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct DiagonalSchedule {
    step: f64,
    offset: f64,
    /// `offset + √Σ g_j²`.
    curvatures: Diagonal,
    /// `√Σ g_j²`. With no offset the curvatures are the same, and this stays empty.
    roots: Vec<f64>,
}

impl DiagonalSchedule {
    /// The schedule before any gradient.
    ///
    /// # Errors
    ///
    /// Unless `step` is between `1e-100` and `1e100`, and `offset` between 0 and `1e100`.
    pub fn new(dimension: usize, step: f64, offset: f64) -> Result<Self> {
        Saved { step, offset, roots: vec![0.0; dimension] }.try_into()
    }

    pub(crate) fn offset(&self) -> f64 {
        self.offset
    }

    fn roots(&self) -> &[f64] {
        if self.offset == 0.0 { self.curvatures.curvatures() } else { &self.roots }
    }
}

impl Schedule for DiagonalSchedule {
    type Regularizer = Diagonal;

    #[inline]
    fn regularizer(&self) -> &Diagonal {
        &self.curvatures
    }

    #[inline]
    fn weight(&self) -> f64 {
        self.step.recip()
    }

    fn observe(&mut self, round: &Round<'_, Diagonal>) -> Result<()> {
        let (gradient, curvatures, offset) =
            (round.gradient(), self.curvatures.curvatures_mut(), self.offset);
        check::length("the gradient", curvatures.len(), gradient.len())?;
        vectorized(
            gradient.len(),
            #[inline(always)]
            || {
                if offset == 0.0 {
                    // The loops before and after run forwards, so each starts on what is cached.
                    let spans = curvatures.rchunks_mut(SPAN).zip(gradient.rchunks(SPAN));
                    for (roots, gradient) in spans {
                        for (root, &entry) in roots.iter_mut().zip(gradient) {
                            *root = accumulate(*root, entry);
                        }
                    }
                } else {
                    for ((curvature, root), &entry) in
                        curvatures.iter_mut().zip(&mut self.roots).zip(gradient)
                    {
                        *root = accumulate(*root, entry);
                        *curvature = offset + *root;
                    }
                }
            },
        );
        Ok(())
    }

    #[inline]
    fn is_exact(&self) -> bool {
        true
    }
}

impl Growing for DiagonalSchedule {
    fn grow(&mut self, dimension: usize) {
        let dimension = dimension.max(self.roots().len());
        self.curvatures.curvatures_mut().resize(dimension, self.offset);
        if self.offset != 0.0 {
            self.roots.resize(dimension, 0.0);
        }
    }
}

impl Clone for DiagonalSchedule {
    fn clone(&self) -> Self {
        Self { curvatures: self.curvatures.clone(), roots: self.roots.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.step, self.offset) = (source.step, source.offset);
        self.curvatures.clone_from(&source.curvatures);
        self.roots.clone_from(&source.roots);
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    step: f64,
    offset: f64,
    roots: Vec<f64>,
}

impl From<DiagonalSchedule> for Saved {
    fn from(schedule: DiagonalSchedule) -> Self {
        Self { step: schedule.step, offset: schedule.offset, roots: schedule.roots().to_vec() }
    }
}

impl TryFrom<Saved> for DiagonalSchedule {
    type Error = Error;

    fn try_from(Saved { step, offset, roots }: Saved) -> Result<Self> {
        let (step, offset) =
            (checked_scale("the step size", step)?, checked_offset("the offset", offset)?);
        let holds = |root: f64| (0.0..=ROOT_LIMIT).contains(&root);
        check::entries("the saved sums", "between 0 and 1.3e154", &roots, holds)?;
        let curvatures = Diagonal::new(roots.iter().map(|root| offset + root).collect())?;
        Ok(Self { step, offset, curvatures, roots: if offset == 0.0 { Vec::new() } else { roots } })
    }
}
