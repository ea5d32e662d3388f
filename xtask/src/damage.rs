//! `cargo xtask damage`: how much the untuned default suffers from one wrong cell and its like.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools;

/// Print the held-out loss after each kind of damage, over the clean loss, for each file in a folder
#[derive(clap::Args)]
pub(crate) struct Damage {
    /// A folder of LIBSVM files, and of CSV files with a header
    folder: PathBuf,
    /// The label column of a CSV file, if it is not the last. May be repeated
    #[arg(long = "label", value_name = "FILE=COLUMN")]
    labels: Vec<String>,
}

impl Damage {
    pub(crate) fn run(self) -> Result<()> {
        let mut script = Command::new(tools::python(&["pandas", "scikit-learn"])?);
        script.args(["-c", include_str!("damage.py")]).arg(tools::regretless()?);
        tools::run(script.arg(self.folder).args(self.labels))
    }
}
