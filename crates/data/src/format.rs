//! The file formats, and how to tell them apart.

use std::{fmt, path::Path, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Error,
    fault::{Excerpt, Setting},
};

/// A text format for rows of features. It prints and parses as `libsvm`, `csv` or `vw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// `label index:value index:value …`
    Libsvm,
    /// Cells between commas, semicolons, tabs or bars, under a header.
    Csv,
    /// Vowpal Wabbit's `label weight initial tag|namespace feature:value …`
    Vw,
}

impl Format {
    /// The format that a file's extension suggests, in any letter case and looking through `.gz`:
    /// `.csv` and `.tsv` are CSV, `.vw` is Vowpal Wabbit, and the rest is LIBSVM.
    pub fn of_path(path: &Path) -> Self {
        let name = path.to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        match name.rsplit_once('.') {
            Some((_, "csv" | "tsv")) => Self::Csv,
            Some((_, "vw")) => Self::Vw,
            _ => Self::Libsvm,
        }
    }

    /// The format that a line resembles, as a hint for when reading it has failed.
    pub(crate) fn of_line(line: &[u8]) -> Option<Self> {
        let is_pair = |word: &[u8]| {
            let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
            digits > 0 && word.get(digits) == Some(&b':')
        };
        let line = line.split(|&byte| byte == b'#').next()?;
        if line.contains(&b'|') {
            Some(Self::Vw)
        } else if line.split(u8::is_ascii_whitespace).any(is_pair) {
            Some(Self::Libsvm)
        } else {
            memchr::memchr3(b',', b';', b'\t', line).map(|_| Self::Csv)
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Libsvm => "libsvm",
            Self::Csv => "csv",
            Self::Vw => "vw",
        })
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_lowercase().as_str() {
            "libsvm" => Ok(Self::Libsvm),
            "csv" | "tsv" => Ok(Self::Csv),
            "vw" => Ok(Self::Vw),
            _ => Err(Setting::Format(Excerpt::of(name)).into()),
        }
    }
}
