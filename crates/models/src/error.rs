//! Why training, predicting, saving or loading failed.

use std::path::Path;
use std::{error, fmt, io};

use regretless_data::Message;

/// The result of an operation on a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, and the place where it arose.
///
/// ```
/// use regretless_models::{ErrorKind, Input, Settings, fit};
///
/// let error = fit(Settings::new().with_l1(-1.0), Input::bytes("rows", "1 1:1")).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Setting);
/// assert!(error.to_string().starts_with("`l1` must be"));
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

/// What an [`Error`] blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting is out of range, or does not go with the others or with the input.
    Setting,
    /// A row or a header is malformed, or there is no row.
    Data,
    /// The input is past a limit on its size, or has more features than the model has room for.
    Limit,
    /// A step or a prediction overflowed, or a solver did not converge.
    Numerical,
    /// A saved model is damaged, or is of a later format.
    SavedModel,
    /// Reading or writing failed. An [`io::Error`] is among the error's sources.
    Io,
}

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    line: Option<u64>,
    source: Option<Box<dyn error::Error + Send + Sync>>,
}

impl Error {
    /// What is to blame.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the settings are at fault, rather than the data or the device.
    pub fn is_setting(&self) -> bool {
        self.kind() == ErrorKind::Setting
    }

    /// The line of a file that is at fault, or the row of a batch, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// What the error prints, with the settings that it names marked.
    pub fn message(&self) -> Message {
        self.0.message.clone()
    }

    /// `reason` is the marked text of a [`Message`].
    #[cold]
    pub(crate) fn new(kind: ErrorKind, reason: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: Message::new(reason), line: None, source: None }))
    }

    pub(crate) fn setting(reason: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setting, reason)
    }

    pub(crate) fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let reason = format!("cannot {action}: {}", Message::escape(&error));
        Self::new(ErrorKind::Io, reason).caused_by(error).at(path.display())
    }

    pub(crate) fn caused_by(mut self, source: impl error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }

    /// Puts `place`, such as a file's name, before the cause.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        let place = Message::escape(place);
        self.0.message = Message::new(format!("{place}: {}", self.0.message.marked()));
        self
    }

    /// `reword` gives the marked text of the new message.
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&Message) -> String) -> Self {
        self.0.message = Message::new(reword(&self.0.message));
        self
    }

    pub(crate) fn on_line(mut self, file: &str, line: u64) -> Self {
        self.0.line = Some(line);
        self.at(format_args!("{file}, line {line}"))
    }

    pub(crate) fn on_row(mut self, number: u64) -> Self {
        self.0.line = Some(number);
        self.at(format_args!("row {number}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.message.fmt(formatter)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl From<regretless_data::Error> for Error {
    fn from(source: regretless_data::Error) -> Self {
        let kind = match source.kind() {
            regretless_data::ErrorKind::Setting => ErrorKind::Setting,
            regretless_data::ErrorKind::Limit => ErrorKind::Limit,
            regretless_data::ErrorKind::Io => ErrorKind::Io,
            _ => ErrorKind::Data,
        };
        let mut error = Self::new(kind, source.message().marked());
        error.0.line = source.line();
        error.caused_by(source)
    }
}

impl From<regretless_geometry::Error> for Error {
    fn from(source: regretless_geometry::Error) -> Self {
        Self::new(ErrorKind::Numerical, Message::escape(&source)).caused_by(source)
    }
}
