//! The learners, tested from outside the crate.

mod allocation;
mod argmin;
mod conformance;
mod equalities;
mod implicit;
mod numerics;
mod settings;
mod sparse;
mod support;
mod tuned;
mod users_own;
mod wrappers;
