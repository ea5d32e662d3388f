//! Checks that every saved learner shares.

use std::borrow::{Borrow, BorrowMut};

use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::check;

/// Sums and points can outgrow the limit on one gradient, but no run takes them this far.
pub(crate) const STATE_LIMIT: f64 = 1e280;

/// The largest root of a sum of squares whose square is finite.
pub(crate) const ROOT_LIMIT: f64 = 1.3e154;

/// Requires `saved` to be of the space of `point`, and within [`STATE_LIMIT`].
pub(crate) fn check_vector<V: Vector + ?Sized>(point: &V, saved: &V) -> Result<()> {
    let mut shrunk = saved.to_owned();
    shrunk.borrow_mut().scale(check::SIZE_LIMIT / STATE_LIMIT);
    require(
        point.check("a saved vector", shrunk.borrow()).is_ok(),
        "a saved vector has the wrong length, or an entry that is too large",
    )
}

/// Requires a count that can go on rising.
pub(crate) fn check_rounds(rounds: u64) -> Result<()> {
    require(rounds < u64::MAX / 2, "the saved number of rounds is too large")
}

/// Requires that `holds`, or else reports `fault`.
pub(crate) fn require(holds: bool, fault: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Incompatible(fault)) }
}
