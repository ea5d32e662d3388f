//! Projections in a matrix metric.

mod active_set;
mod l1_ball;
mod round_ball;

pub(super) use active_set::project_with_fixed_sum;
pub(super) use l1_ball::project_on_l1_ball;
pub(super) use round_ball::project_on_round_ball;
