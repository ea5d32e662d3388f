//! A quadratic step that leaves each coordinate to itself.

use regretless_geometry::{BoxSet, ConvexSet, Shape};
use regretless_numerics::coordinate::{clamp, descend, descend_penalized};
use regretless_numerics::vectorized;

use super::Step;
use crate::Penalty;

/// A step over a box, with at most an elastic net for its penalty. Not public API.
#[derive(Clone, Copy, Debug)]
pub struct CoordinateStep<'a> {
    pub(super) bounds: &'a BoxSet,
    pub(super) linear: &'a [f64],
    pub(super) size: f64,
    pub(super) l1: f64,
    pub(super) l2: f64,
}

impl<'a> CoordinateStep<'a> {
    /// The step, unless the set or the penalty ties coordinates together.
    #[inline(always)]
    pub(super) fn of(
        set: &'a impl ConvexSet,
        step: &Step<'a, [f64], impl Penalty>,
    ) -> Option<Self> {
        let bounds = match set.shape() {
            Shape::Whole => &BoxSet::UNBOUNDED,
            Shape::Box(bounds) => bounds,
            _ => return None,
        };
        let (l1, l2) = step.elastic_net()?;
        Some(Self { bounds, linear: step.linear(), size: step.size(), l1, l2 })
    }

    /// Takes the step with a curvature of 1 in each coordinate.
    #[inline(always)]
    pub(super) fn take_uniform(self, point: &mut [f64]) {
        let size = if self.l2 == 0.0 { self.size } else { self.size / (1.0 + self.size * self.l2) };
        self.take_sized(self.linear.iter().map(|_| size), point);
    }

    /// Takes the step. Each curvature is drawn once, in order, so it may be worked out on the way.
    /// `step_size` is [that function](regretless_numerics::coordinate::step_size), or its twin for such a loop.
    #[inline(always)]
    pub fn take(
        self,
        curvatures: impl Iterator<Item = f64>,
        step_size: impl Fn(f64) -> f64,
        point: &mut [f64],
    ) {
        let (scale, l2) = (self.size.recip(), self.l2);
        self.take_sized(curvatures.map(move |curvature| step_size(scale * curvature + l2)), point);
    }

    /// The cases are split outside the loop, so that each loop vectorizes.
    #[inline(always)]
    fn take_sized(self, sizes: impl Iterator<Item = f64>, point: &mut [f64]) {
        let Self { l1, l2, .. } = self;
        if l1 == 0.0 && l2 == 0.0 {
            self.sweep(sizes, point, descend);
        } else {
            let penalized = |anchor, linear, size| descend_penalized(anchor, linear, size, l1, l2);
            self.sweep(sizes, point, penalized);
        }
    }

    #[inline(always)]
    fn sweep(
        self,
        sizes: impl Iterator<Item = f64>,
        point: &mut [f64],
        minimizer: impl Fn(f64, f64, f64) -> f64,
    ) {
        let Self { bounds, linear, .. } = self;
        vectorized(
            point.len(),
            #[inline(always)]
            move || {
                let coordinates = point.iter_mut().zip(linear).zip(sizes);
                if let Some(interval) = bounds.uniform_interval() {
                    for ((entry, &linear), size) in coordinates {
                        *entry = clamp(minimizer(*entry, linear, size), interval);
                    }
                } else {
                    for (j, ((entry, &linear), size)) in coordinates.enumerate() {
                        *entry = clamp(minimizer(*entry, linear, size), bounds.interval(j));
                    }
                }
            },
        );
    }
}
