//! What all tables share, whether they come as CSV, Parquet or record batches.
//!
//! A model's first table gives a [`Sample`] of its first rows, from which [`roles`] chooses what each
//! column is for. Every part then gets a [`Binding`] of those columns to its own.

mod advice;
mod binding;
mod cells;
mod kind;
mod names;
mod planner;
mod roles;
mod sample;

pub(crate) use binding::Binding;
pub(crate) use cells::CellRules;
pub(crate) use kind::Kind;
pub(crate) use planner::Planner;
pub(crate) use sample::{Sample, Storage};
