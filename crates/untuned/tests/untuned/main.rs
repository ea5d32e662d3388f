//! The default learner, tested from outside.

mod cost;
mod drift;
mod penalties;
mod rounds;
mod softmax;
mod support;
mod twin;
mod units;
mod wild_values;
