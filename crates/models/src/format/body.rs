//! Reading and writing the body of a saved file.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek, Write},
    path::Path,
};

use regretless_data::Message;
use serde::Serialize;

use super::frame::{self, FileKind};
use crate::{Error, ErrorKind, Result};

impl FileKind {
    /// The contents of the file at `path`, or only its first bytes if it is not of this kind.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn read(self, path: &Path) -> Result<Vec<u8>> {
        let read = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            (&mut file).take(frame::HEADER as u64).read_to_end(&mut bytes)?;
            if let Ok((_, length)) = frame::header(self, &bytes) {
                file.take(length).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        read().map_err(|error| Error::io("read", path, error))
    }

    /// The contents of a file that has this `body`.
    ///
    /// # Errors
    ///
    /// If the body cannot be encoded.
    pub fn encode(self, body: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(Cursor::new(&mut bytes), body).map_err(|error| {
            Error::new(ErrorKind::SavedModel, format!("cannot encode the {self}")).caused_by(error)
        })?;
        Ok(bytes)
    }

    /// The body in the contents of a file.
    ///
    /// # Errors
    ///
    /// If it is of another kind or a later format, or has been cut or altered.
    pub fn body(self, bytes: &[u8]) -> Result<&[u8]> {
        frame::open(self, bytes)
            .map_err(|cause| Error::new(ErrorKind::SavedModel, Message::escape(cause)))
    }

    pub(super) fn write(self, file: impl Write + Seek, body: &impl Serialize) -> io::Result<()> {
        frame::write(self, file, |output| {
            ciborium::into_writer(body, output).map_err(|error| match error {
                ciborium::ser::Error::Io(error) => error,
                ciborium::ser::Error::Value(reason) => io::Error::other(reason),
            })
        })
    }
}
