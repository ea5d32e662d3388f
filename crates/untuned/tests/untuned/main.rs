//! The default learner, tested from outside.

mod cautious;
mod cost;
mod counts;
mod drift;
mod long_runs;
mod merge;
mod penalties;
mod pooled;
mod rounds;
mod softmax;
mod support;
mod twin;
mod units;
mod wild_values;
