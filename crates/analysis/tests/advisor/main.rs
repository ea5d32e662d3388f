//! The advisor's promises, tested by playing its learners.

mod choices;
mod guarantees;
mod lower_bounds;
mod numerical;
mod refusals;
mod samples;
mod separations;
mod support;
