//! The arguments that say where rows come from.

use std::path::{Path, PathBuf};

use regretless::data::Format;
use regretless::models::Input;

#[derive(Debug, clap::Args)]
pub(crate) struct Source {
    /// The rows, which may be gzipped; - is standard input
    #[arg(value_name = "FILE", help_heading = None::<&str>)]
    file: PathBuf,
    /// libsvm, csv or vw [default: csv for .csv and .tsv, vw for .vw, else the model's or libsvm]
    #[arg(long, help_heading = "Reading")]
    format: Option<Format>,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a byte-order mark]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    encoding: Option<String>,
}

impl Source {
    /// The file, unless the rows come from standard input.
    pub(crate) fn path(&self) -> Option<&Path> {
        (self.file != Path::new("-")).then_some(&self.file)
    }

    pub(crate) fn input(&self) -> Input {
        self.input_like(&self.file)
    }

    /// Other rows, which are read as these are.
    pub(crate) fn input_like(&self, path: &Path) -> Input {
        let mut input = if path == Path::new("-") { Input::stdin() } else { Input::path(path) };
        if let Some(format) = self.format {
            input = input.with_format(format);
        }
        if let Some(encoding) = &self.encoding {
            input = input.with_encoding(encoding);
        }
        input
    }
}
