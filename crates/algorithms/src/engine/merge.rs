//! One engine from those of several shards.

use regretless_divergences::{Minimize, Penalty, Regularizer};
use regretless_geometry::{Error, Result};

use super::Engine;
use crate::portion::Pool;
use crate::{DiagonalSchedule, Growing, Portion, ScalarSchedule};

/// A schedule whose engines can be [merged](Engine::merged): the Euclidean and the diagonal one.
pub trait Mergeable: Growing {
    /// The pooled schedule, its rounds and the mean point. Not public API.
    #[doc(hidden)]
    fn pooled<X, P>(portions: &[Portion<'_, Engine<Self, X, P>>]) -> Result<(Self, u64, Vec<f64>)>;
}

impl Mergeable for ScalarSchedule {
    fn pooled<X, P>(portions: &[Portion<'_, Engine<Self, X, P>>]) -> Result<(Self, u64, Vec<f64>)> {
        let pool = Pool::new(portions, |it| (it.rounds(), it.iterate().len()))?;
        let mut schedule = pool.first().schedule().clone();
        schedule.rate = pool.rate(|it| it.schedule().rate)?;
        Ok((schedule, pool.rounds, pool.mean(|it| it.iterate().clone())))
    }
}

impl Mergeable for DiagonalSchedule {
    fn pooled<X, P>(portions: &[Portion<'_, Engine<Self, X, P>>]) -> Result<(Self, u64, Vec<f64>)> {
        let pool = Pool::new(portions, |it| (it.rounds(), it.iterate().len()))?;
        let (point, roots) = pool.precision_mean(|it| {
            it.iterate().iter().copied().zip(it.schedule().roots().iter().copied()).collect()
        });
        Ok((pool.first().schedule().with_roots(roots)?, pool.rounds, point))
    }
}

impl<S: Mergeable<Regularizer: Minimize<X, P>>, X: Clone, P: Penalty + Clone> Engine<S, X, P> {
    /// As [`SparseLearner::merged`](crate::SparseLearner::merged). The mean is projected on the first
    /// engine's set, and FTRL goes on as if the set had not held it back.
    ///
    /// ```
    /// use regretless_algorithms::{Engine, Learner, Portion, methods};
    /// use regretless_geometry::Whole;
    ///
    /// let mut left = methods::adagrad(Whole, 1, 1.0)?;
    /// let mut right = left.clone();
    /// left.update(&[-2.0])?;
    /// right.update(&[1.0])?;
    /// let merged = Engine::merged(&[Portion::new(&left), Portion::new(&right)])?;
    /// assert!((merged.point()[0] - 0.6).abs() < 1e-12 && merged.rounds() == 2);
    /// # Ok::<(), regretless_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none, their forms differ, the ids are not distinct or do not fit the set, or the
    /// projection fails.
    pub fn merged(portions: &[Portion<'_, Self>]) -> Result<Self> {
        let (schedule, rounds, point) = S::pooled(portions)?;
        let mut state = portions[0].learner.state.clone();
        if portions.iter().any(|it| it.learner.form() != state.form) {
            return Err(Error::Incompatible("the engines to merge have other forms"));
        }
        (state.schedule, state.rounds) = (schedule, rounds);
        state.anchor.resize(point.len(), 0.0);
        for vector in state.sum.iter_mut().chain(&mut state.hint) {
            *vector = vec![0.0; point.len()];
        }
        state.iterate = point;
        state.check_parts()?;
        state.iterate = state.nearest(&state.iterate)?;
        if let Some(sum) = &mut state.sum {
            // The sum of gradients at which FTRL's step would end at this point.
            state.penalty.subgradient(&state.iterate, sum)?;
            let charges = state.form.penalty_weight(state.charge, rounds);
            *sum = sum.iter().map(|entry| -charges * entry).collect();
            let (regularizer, pull) = (state.schedule.regularizer(), -state.schedule.weight());
            regularizer.add_gradient_change(pull, &state.iterate, &state.anchor, sum);
        }
        Ok(Self::from_state(state))
    }
}
