//! The file formats, and how to tell them apart.

use std::{fmt, path::Path, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Error,
    fault::{Excerpt, Setting},
};

/// A format for rows of features. It prints and parses as `libsvm`, `csv`, `vw` or `parquet`.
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
    /// Typed columns. Contents tell it from CSV, so either format reads both, with one schema.
    Parquet,
}

impl Format {
    /// The format that a file's extension suggests, in any letter case and looking through that of a
    /// compression: `.csv` and `.tsv` are CSV, `.parquet` and `.pq` are Parquet, `.vw` is Vowpal
    /// Wabbit, and the rest is LIBSVM.
    pub fn of_path(path: &Path) -> Self {
        let name = path.to_string_lossy().to_lowercase();
        let name = [".gz", ".bz2", ".xz", ".zst", ".zstd", ".zip"]
            .iter()
            .find_map(|it| name.strip_suffix(it))
            .unwrap_or(&name);
        match name.rsplit_once('.') {
            Some((_, "csv" | "tsv")) => Self::Csv,
            Some((_, "vw")) => Self::Vw,
            Some((_, "parquet" | "pq")) => Self::Parquet,
            _ => Self::Libsvm,
        }
    }

    /// The format that a schema has after reading this one. All tables are alike to it.
    pub(crate) fn in_schema(self) -> Self {
        if self == Self::Parquet { Self::Csv } else { self }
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
            Self::Parquet => "parquet",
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
            "parquet" => Ok(Self::Parquet),
            _ => Err(Setting::Format(Excerpt::of(name)).into()),
        }
    }
}
