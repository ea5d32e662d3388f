//! Changing the size of an engine's point between rounds.

use std::borrow::BorrowMut;

use regretless_divergences::{Minimize, Regularizer};
use regretless_geometry::{Expansion, Kernel, Result, Vector};

use super::{Buffers, Engine};
use crate::{Growing, Schedule};

impl<S: Growing, X, P> Engine<S, X, P> {
    /// Adds coordinates, up to `dimension`, as if they had been there with zero gradients. That
    /// suits a set of any dimension that contains the origin, such as a ball. For any other set,
    /// use [`Self::try_grow`].
    pub fn grow(&mut self, dimension: usize) {
        let state = &mut self.state;
        if dimension > state.iterate.len() {
            state.schedule.grow(dimension);
            let optional = [&mut state.sum, &mut state.hint, &mut self.implicit_gradient];
            for vector in
                optional.into_iter().flatten().chain([&mut state.anchor, &mut state.iterate])
            {
                vector.resize(dimension, 0.0);
            }
            self.buffers = Buffers::default();
        }
    }

    /// As [`Self::grow`], on any set. The longer point is then projected, so that new coordinates
    /// start as near to 0 as the set allows.
    ///
    /// # Errors
    ///
    /// If the set or the penalty fixes the dimension, or the projection fails. The engine is then
    /// as it was.
    pub fn try_grow(&mut self, dimension: usize) -> Result<()>
    where
        S::Regularizer: Minimize<X, P>,
        X: Clone,
        P: Clone,
    {
        if dimension > self.state.iterate.len() {
            let mut grown = self.clone();
            grown.grow(dimension);
            grown.state.check_parts()?;
            grown.state.iterate = grown.state.nearest(&grown.state.iterate)?;
            *self = grown;
        }
        Ok(())
    }
}

impl<S: Schedule, X, P, K: Kernel> Engine<S, X, P>
where
    S::Regularizer: Regularizer<Point = Expansion<K>, Iterate = Expansion<K>> + Minimize<X, P>,
{
    /// Drops all but the largest terms of the point, and forgets their centres everywhere else.
    /// Returns the norm of what was dropped, which is at least how far the point moved.
    pub(crate) fn truncate(&mut self, max_terms: usize) -> Result<f64> {
        let state = &mut self.state;
        let dropped = state.iterate.truncate(max_terms);
        if dropped.terms().len() > 0 {
            for vector in state.sum.iter_mut().chain(&mut state.hint) {
                BorrowMut::<Expansion<K>>::borrow_mut(vector).remove_centres_of(&dropped);
            }
            // The dropped terms may have been cancelling others, so the rest can be longer.
            state.iterate = state.nearest(&state.iterate)?;
        }
        Ok(dropped.length())
    }
}
