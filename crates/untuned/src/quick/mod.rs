//! The rounds of a long run with no penalty and no drift, once no member is a filter.
//!
//! They are those of [`ensemble`](crate::ensemble), which are their plain twins, with rough step
//! sizes and a rough logistic step. Each row is two short loops, with no root and no division.
//! [`dense`] rows and [`packed`] slots have a quicker first loop each. The [cautious](crate::cautious) members
//! have loops of their own.

pub(crate) mod dense;
pub(crate) mod packed;
pub(crate) mod sweeps;
pub(crate) mod tally;

/// The lane that holds the scale in a [`packed`] slot.
pub(crate) const SCALE_LANE: usize = 6;
/// The member that the one without a lane repeats.
pub(crate) const STAND_IN: usize = 7;
