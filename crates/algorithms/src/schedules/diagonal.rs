//! AdaGrad's schedule, one coordinate at a time.

use regretless_divergences::{CoordinateStep, Diagonal};
use regretless_geometry::{Error, Result};
use regretless_numerics::coordinate::step_size_beside_root;
use regretless_numerics::{check, vectorized};
use serde::{Deserialize, Serialize};

use super::rate::accumulate;
use super::{Growing, Round, Schedule};
use crate::limits::{checked_offset, checked_scale};
use crate::saved::ROOT_LIMIT;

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

    pub(crate) fn roots(&self) -> &[f64] {
        if self.offset == 0.0 { self.curvatures.curvatures() } else { &self.roots }
    }

    /// The same schedule, after gradients whose sums of squares have these roots.
    pub(crate) fn with_roots(&self, roots: Vec<f64>) -> Result<Self> {
        Saved { step: self.step, offset: self.offset, roots }.try_into()
    }
}

/// Adds each entry's square under its root, and yields the new root.
#[inline(always)]
fn advance(roots: &mut [f64], gradient: &[f64]) -> impl Iterator<Item = f64> {
    roots.iter_mut().zip(gradient).map(|(root, &entry)| {
        *root = accumulate(*root, entry);
        *root
    })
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
        let gradient = round.gradient();
        check::length("the gradient", self.roots().len(), gradient.len())?;
        let (curvatures, offset) = (self.curvatures.curvatures_mut(), self.offset);
        vectorized(
            gradient.len(),
            #[inline(always)]
            || {
                if offset == 0.0 {
                    advance(curvatures, gradient).for_each(drop);
                } else {
                    for (curvature, root) in
                        curvatures.iter_mut().zip(advance(&mut self.roots, gradient))
                    {
                        *curvature = offset + root;
                    }
                }
            },
        );
        Ok(())
    }

    #[inline]
    fn observe_and_take(
        &mut self,
        gradient: &[f64],
        step: CoordinateStep<'_>,
        point: &mut Vec<f64>,
    ) -> bool {
        if self.offset == 0.0 {
            // The limits on roots and steps keep each curvature below 1e255.
            let roots = advance(self.curvatures.curvatures_mut(), gradient);
            step.take(roots, step_size_beside_root, point);
        }
        self.offset == 0.0
    }

    fn scale_step(&mut self, factor: f64) -> Result<()> {
        self.step = checked_scale("the step size", self.step * factor)?;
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
