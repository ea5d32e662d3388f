//! Step sizes that are given, or that come from the theory.

use std::f64::consts::SQRT_2;

use regretless_geometry::{Bounded, Error, Result, Shape};

use crate::Rate;

/// The step that minimizes the method's regret bound on a bounded set.
///
/// It needs no bound on the gradients and no horizon: the method steps by `√R/√Σ‖g‖²`, where `R` is
/// the largest divergence across the set. Its regret is then at most about `2·√(R·Σ‖g‖²)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tuned;

/// A step size on the set `X`: an `f64`, [`Tuned`] if `X` is bounded, or an `Option<f64>` to choose
/// between the two at run time.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a step size on `{X}`",
    note = "give an `f64`; `Tuned` needs a bounded set"
)]
pub trait StepSize<X>: sealed::Choose<X> {}

impl<X> StepSize<X> for f64 {}
impl<X: Bounded> StepSize<X> for Tuned {}
impl<X: Bounded> StepSize<X> for Option<f64> {}

pub(super) use sealed::Choice;

mod sealed {
    use super::{Bounded, Tuned};

    #[expect(missing_debug_implementations, reason = "users cannot name it")]
    pub enum Choice<'a> {
        Given(f64),
        Tuned(&'a dyn Bounded),
    }

    pub trait Choose<X> {
        fn choose(self, set: &X) -> Choice<'_>;
    }

    impl<X> Choose<X> for f64 {
        fn choose(self, _: &X) -> Choice<'_> {
            Choice::Given(self)
        }
    }

    impl<X: Bounded> Choose<X> for Tuned {
        fn choose(self, set: &X) -> Choice<'_> {
            Choice::Tuned(set)
        }
    }

    impl<X: Bounded> Choose<X> for Option<f64> {
        fn choose(self, set: &X) -> Choice<'_> {
            self.map_or(Choice::Tuned(set), Choice::Given)
        }
    }
}

impl Choice<'_> {
    /// The given step, or the one that `theory` finds for the set.
    pub(super) fn or_theory(self, theory: impl FnOnce(&dyn Bounded) -> Result<f64>) -> Result<f64> {
        match self {
            Self::Given(step) => Ok(step),
            Self::Tuned(set) => match theory(set)? {
                // A set of one point makes every step the same.
                0.0 => Ok(1.0),
                f64::INFINITY => Err(Error::Incompatible("a tuned step needs a bounded set")),
                step => Ok(step),
            },
        }
    }

    /// `fixed` of the given step, or the adaptive rate with the step that `theory` finds.
    pub(super) fn rate(
        self,
        fixed: fn(f64) -> Result<Rate>,
        theory: impl FnOnce(&dyn Bounded) -> Result<f64>,
    ) -> Result<Rate> {
        match self {
            Self::Given(step) => fixed(step),
            Self::Tuned(_) => Rate::adaptive(self.or_theory(theory)?, 0.0),
        }
    }
}

/// `diameter/√2`, the tuned step of Euclidean mirror descent.
pub(super) fn by_diameter(dimension: usize) -> impl FnOnce(&dyn Bounded) -> Result<f64> {
    move |set| Ok(set.diameter(dimension.max(1))? / SQRT_2)
}

/// `width/√2`, where `width` is the set's largest along a coordinate.
pub(super) fn by_width(dimension: usize) -> impl FnOnce(&dyn Bounded) -> Result<f64> {
    move |set| {
        // A set that fits every dimension is taken to be as wide along each coordinate as the first.
        let distinct = set.dimension().unwrap_or(1);
        let (mut axis, mut width) = (vec![0.0; dimension.max(distinct)], 0.0);
        for j in 0..distinct {
            let mut reach = |sign| {
                axis[j] = sign;
                set.support(&axis)
            };
            width = f64::max(
                width,
                match set.shape() {
                    Shape::Box(bounds) => bounds.interval(j).1 - bounds.interval(j).0,
                    _ => reach(1.0)? + reach(-1.0)?,
                },
            );
            axis[j] = 0.0;
        }
        Ok(width / SQRT_2)
    }
}
