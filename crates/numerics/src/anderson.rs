//! Anderson's acceleration of the iteration `z ← z + r(z)`.
//!
//! It fits a linear model to the latest changes of `r`, and leaps to where the model's residual is
//! least. On a linear map that is GMRES, which a slow mode does not slow down.

use crate::reduce::{dot, lp_norm};
use crate::{Scratch, add_scaled};

/// The changes that the model holds before it starts afresh.
const MEMORY: usize = 16;
/// A change of the residual below this share of it is mostly rounding.
const LEAST_CHANGE: f64 = 1e-9;

pub(crate) struct Anderson {
    /// Orthonormal changes of the residual, end to end.
    basis: Scratch,
    /// The change of `z + r` that goes with each.
    responses: Scratch,
    /// The last accepted `r`, or nothing.
    residual: Scratch,
    /// The `z + r` that went with it.
    plain_step: Scratch,
    len: usize,
}

impl Anderson {
    pub(crate) fn new(len: usize) -> Self {
        let [basis, responses, residual, plain_step] =
            [(); 4].map(|()| Scratch::with_capacity(len));
        Self { basis, responses, residual, plain_step, len }
    }

    /// Drops the model, as when the map has changed.
    pub(crate) fn forget(&mut self) {
        self.basis.clear();
        self.responses.clear();
        self.residual.clear();
    }

    /// If the last leap made the residual grow, takes the plain step instead and says so.
    pub(crate) fn retract(&mut self, residual: &[f64], state: &mut [f64]) -> bool {
        let failed =
            !self.basis.is_empty() && lp_norm(residual, 2.0) >= lp_norm(&self.residual, 2.0);
        if failed {
            state.copy_from_slice(&self.plain_step);
            self.basis.clear();
            self.responses.clear();
        }
        failed
    }

    /// Moves `state`, whose residual is given, to the next point to try.
    pub(crate) fn advance(&mut self, residual: &[f64], state: &mut [f64]) {
        add_scaled(state, 1.0, residual);
        if !self.residual.is_empty() {
            self.learn(residual, state);
        }
        residual.clone_into(&mut self.residual);
        state.as_ref().clone_into(&mut self.plain_step);
        for (change, response) in self.basis.chunks(self.len).zip(self.responses.chunks(self.len)) {
            add_scaled(state, -dot(change, residual), response);
        }
    }

    /// Adds the latest change to the model. One that tells nothing new ends the model instead.
    fn learn(&mut self, residual: &[f64], plain_step: &[f64]) {
        let (mut change, mut response) = (Scratch::copy_of(residual), Scratch::copy_of(plain_step));
        add_scaled(&mut change, -1.0, &self.residual);
        add_scaled(&mut response, -1.0, &self.plain_step);
        let before = lp_norm(&change, 2.0).max(lp_norm(residual, 2.0));
        for (known, its_response) in
            self.basis.chunks(self.len).zip(self.responses.chunks(self.len))
        {
            let overlap = dot(known, &change);
            add_scaled(&mut change, -overlap, known);
            add_scaled(&mut response, -overlap, its_response);
        }
        let remainder = lp_norm(&change, 2.0);
        if remainder > LEAST_CHANGE * before && self.basis.len() < MEMORY * self.len {
            self.basis.extend(change.iter().map(|entry| entry / remainder));
            self.responses.extend(response.iter().map(|entry| entry / remainder));
        } else {
            self.forget();
        }
    }
}
