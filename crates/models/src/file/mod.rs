//! Saved models: a header, the model as CBOR, and a checksum.

mod atomic;
mod frame;
mod v1;
mod v2;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

pub use atomic::OutputFile;
use regretless_data::Message;

use crate::{Error, ErrorKind, Model, Result};

impl Model {
    /// Writes the model to `path`. If that fails or is cut short, the old file stays whole.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_to(&OutputFile::new(path)?)
    }

    /// As [`Self::save`], to a path that was tested earlier. A file is written as the model is
    /// encoded, with no copy in memory. A pipe needs the copy, as the header comes last.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_to(&self, file: &OutputFile) -> Result<()> {
        if file.is_stream() {
            return file.write(&self.to_bytes()?);
        }
        file.replace(|file| self.write(file))
    }

    /// Reads a model that this or any earlier release saved.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not a model, or has been cut or altered.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            // A large file that is no model is refused by its first bytes.
            (&mut file).take(frame::HEADER as u64).read_to_end(&mut bytes)?;
            if let Ok((_, length)) = frame::header(&bytes) {
                file.take(length).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes = read().map_err(|error| Error::io("read", path, error))?;
        decode(&bytes).map_err(|error| error.at(path.display()))
    }

    /// The contents of the model's file. Equal runs give equal bytes.
    ///
    /// # Errors
    ///
    /// If the model cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(Cursor::new(&mut bytes)).map_err(|error| {
            Error::new(ErrorKind::SavedModel, "cannot encode the model").caused_by(error)
        })?;
        Ok(bytes)
    }

    /// The model in the contents of a file.
    ///
    /// # Errors
    ///
    /// As [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|error| error.at("the model"))
    }

    fn write(&self, file: impl Write + Seek) -> io::Result<()> {
        frame::write(file, |body| {
            ciborium::into_writer(&v2::Body::from(self), body).map_err(|error| match error {
                ciborium::ser::Error::Io(error) => error,
                ciborium::ser::Error::Value(reason) => io::Error::other(reason),
            })
        })
    }
}

fn decode(bytes: &[u8]) -> Result<Model> {
    let refused = |reason: String| Error::new(ErrorKind::SavedModel, Message::escape(reason));
    let invalid = |cause: String| refused(format!("the model is not valid: {cause}"));
    let body: Result<v2::Body<'_>, _> = match frame::open(bytes).map_err(refused)? {
        (1, body) => ciborium::from_reader::<v1::Body, _>(body).map(Into::into),
        (_, body) => ciborium::from_reader(body),
    };
    body.map_err(|error| invalid(error.to_string()).caused_by(error))?.into_model().map_err(invalid)
}
