//! `cargo xtask shards`: what merging costs in held-out loss.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools;

/// Print the held-out loss of eight merged shards, over that of one learner of all their rows
///
/// The loss is logistic for two labels, softmax for up to 50, and otherwise ½(p − y)².
#[derive(clap::Args)]
pub(crate) struct Shards {
    /// A folder of .csv files whose last column is the label, and of .svm files
    folder: PathBuf,
    /// More options for `fit`, after `--`
    #[arg(last = true)]
    options: Vec<String>,
}

impl Shards {
    pub(crate) fn run(self) -> Result<()> {
        let mut python = Command::new(tools::python(&["pip"])?);
        python.args(["-c", include_str!("shards.py")]).arg(tools::regretless()?);
        tools::run(python.arg(self.folder).args(self.options))
    }
}
