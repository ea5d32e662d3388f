//! `cargo xtask tables`: held-out loss and time on raw tables, beside scikit-learn's.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools;

/// Print the held-out loss of plain, --expand and --trees models beside scikit-learn's
///
/// The last column of each file is the label. The loss is logistic if that is 0 or 1, and otherwise
/// ½(p − y)². The last fifth of the rows is held out, after they have been shuffled.
#[derive(clap::Args)]
pub(crate) struct Tables {
    /// A folder of CSV files [default: one generated table of a million rows]
    folder: Option<PathBuf>,
    /// Do not shuffle, as for files in time order
    #[arg(long)]
    ordered: bool,
}

impl Tables {
    pub(crate) fn run(self) -> Result<()> {
        let mut python = Command::new(tools::python(&["pandas", "scikit-learn"])?);
        python.args(["-c", include_str!("tables.py")]).arg(tools::regretless()?);
        tools::run(python.args(self.folder).args(self.ordered.then_some("--ordered")))
    }
}
