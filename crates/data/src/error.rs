//! The public error: a cause and where it arose.

use std::{fmt, io};

use crate::fault::{Fault, Setting};

/// A bad setting, bad data or a failed read. It prints as `file, line 3: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{place}{cause}")]
pub struct Error {
    place: Place,
    cause: Box<Cause>,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Setting(Setting),
    #[error(transparent)]
    Data(Fault),
    #[error("cannot read: {0}")]
    Read(io::Error),
}

#[derive(Debug, Default)]
struct Place {
    file: Option<String>,
    line: Option<u64>,
}

impl Error {
    /// Whether the settings are at fault, rather than the data or the device.
    pub fn is_setting(&self) -> bool {
        matches!(*self.cause, Cause::Setting(_))
    }

    /// The name of the source, unless the error arose before there was one.
    pub fn file(&self) -> Option<&str> {
        self.place.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.place.line
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.place.file = Some(file.to_owned());
        self
    }

    pub(crate) fn on_line(line: u64, fault: Fault) -> Self {
        let mut error = Self::from(fault);
        error.place.line = Some(line);
        error
    }

    pub(crate) fn read(error: io::Error) -> Self {
        Self::new(Cause::Read(error))
    }

    fn new(cause: Cause) -> Self {
        Self { place: Place::default(), cause: Box::new(cause) }
    }
}

impl From<Setting> for Error {
    fn from(setting: Setting) -> Self {
        Self::new(Cause::Setting(setting))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(Cause::Data(fault))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{file}, line {line}: "),
            (Some(file), None) => write!(formatter, "{file}: "),
            (None, _) => Ok(()),
        }
    }
}
