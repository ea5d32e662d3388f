//! CSV and its relatives.
//!
//! A sample of the first lines settles how a file is written (`dialect`), where its table starts
//! (`sample`) and, for a schema's first file, what its columns hold (`columns`, `kind`).

mod columns;
mod dialect;
mod kind;
mod names;
mod numeral;
mod parser;
mod sample;
mod split;

pub(crate) use kind::Kind;
pub(crate) use numeral::{Decimal, is_missing};
pub(crate) use parser::prepare;
pub(crate) use sample::Sample;
pub(crate) use split::{Split, trim};
