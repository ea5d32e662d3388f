//! The certificate, the ledger, the search in hindsight and the stopping rule, on live runs.

mod assumptions;
mod certificate;
mod experiments;
mod faults;
mod floors;
mod hindsight;
mod parallel;
mod random_runs;
mod rates;
mod rows;
mod stopping;
mod support;
