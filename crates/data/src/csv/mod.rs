//! CSV and its relatives.
//!
//! The first lines settle how a file is written (`dialect`) and where its table starts (`head`).
//! Quoted cells are read by `csv_core`, in `quotes`.

mod dialect;
mod head;
mod numeral;
mod parser;
mod quotes;
mod row;
mod split;

pub(crate) use dialect::Dialect;
pub(crate) use head::Head;
pub(crate) use numeral::{Decimal, is_missing, resembles_number};
pub(crate) use parser::prepare;
pub(crate) use quotes::Syntax;
pub(crate) use split::{Split, trim};
