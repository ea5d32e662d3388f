//! One suite for each trait. To test a new implementation, add a line to its suite's list.

mod definition;
mod function;
mod minimize;
mod penalty;
mod regularizer;
#[path = "../../../geometry/tests/support/sample.rs"]
mod sample;
mod saved;
mod users_own;
