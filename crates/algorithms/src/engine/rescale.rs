//! Changing an engine's step between rounds.

use std::borrow::BorrowMut;

use regretless_divergences::Regularizer;
use regretless_geometry::Result;

use super::{Engine, Point};
use crate::Schedule;

impl<S: Schedule, X, P> Engine<S, X, P> {
    /// Makes every later step `factor` times as long, and leaves the point where it is. FTRL's sum
    /// takes up the change in the regularizer's pull. A certificate stays valid, but no theorem's bound does.
    ///
    /// ```
    /// use regretless_algorithms::{Learner, methods};
    /// use regretless_geometry::Whole;
    ///
    /// let mut learner = methods::dual_averaging(Whole, 1, 1.0)?;
    /// learner.update(&[-4.0])?;
    /// learner.scale_step(0.25)?;
    /// assert_eq!(learner.point(), [4.0]);
    /// # Ok::<(), regretless_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Schedule::scale_step`].
    pub fn scale_step(&mut self, factor: f64) -> Result<()> {
        let state = &mut self.state;
        let mut scaled = state.schedule.clone();
        scaled.scale_step(factor)?;
        if let Some(sum) = state.sum.as_mut().map(BorrowMut::<Point<S>>::borrow_mut) {
            for (schedule, sign) in [(&state.schedule, 1.0), (&scaled, -1.0)] {
                let pull = sign * schedule.weight();
                schedule.regularizer().add_gradient_change(
                    pull,
                    &state.iterate,
                    &state.anchor,
                    sum,
                );
            }
        }
        state.schedule = scaled;
        Ok(())
    }
}
