//! Why training, predicting, saving or loading failed.

use std::io;
use std::path::Path;

/// The result of an operation on a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, and the place where it arose. A setting is named by its command-line flag.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("{0}")]
    Setting(String),
    #[error(transparent)]
    Data(#[from] regretless_data::Error),
    #[error(transparent)]
    Numerical(#[from] regretless_geometry::Error),
    #[error("{file}, line {line}: {reason}")]
    Row { file: String, line: u64, reason: String },
    #[error("{file}: {reason}")]
    File { file: String, reason: String },
}

impl Error {
    /// Whether the settings are at fault, rather than the data or the device.
    pub fn is_setting(&self) -> bool {
        match &*self.0 {
            Cause::Setting(_) => true,
            Cause::Data(error) => error.is_setting(),
            _ => false,
        }
    }

    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        match &*self.0 {
            Cause::Data(error) => error.line(),
            Cause::Row { line, .. } => Some(*line),
            _ => None,
        }
    }

    pub(crate) fn setting(reason: impl Into<String>) -> Self {
        Self(Box::new(Cause::Setting(reason.into())))
    }

    pub(crate) fn on_line(file: &str, line: u64, reason: impl Into<String>) -> Self {
        Self(Box::new(Cause::Row { file: file.into(), line, reason: reason.into() }))
    }

    pub(crate) fn in_file(file: &str, reason: impl Into<String>) -> Self {
        Self(Box::new(Cause::File { file: file.into(), reason: reason.into() }))
    }

    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        Self::in_file(&path.display().to_string(), format!("cannot {action}: {error}"))
    }
}

impl From<regretless_data::Error> for Error {
    fn from(error: regretless_data::Error) -> Self {
        Self(Box::new(error.into()))
    }
}

impl From<regretless_geometry::Error> for Error {
    fn from(error: regretless_geometry::Error) -> Self {
        Self(Box::new(error.into()))
    }
}
