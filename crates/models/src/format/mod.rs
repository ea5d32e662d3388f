//! Saved models: a header, the model as CBOR, and a checksum.

mod atomic;
mod body;
mod frame;
mod model_file;
mod v1;
mod v2;
mod v3;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use regretless_data::Message;

pub use self::atomic::OutputFile;
pub use self::frame::FileKind;
pub use self::model_file::ModelFile;
use crate::model::{Origin, Stamp};
use crate::{Error, ErrorKind, Model, Result};

impl Model {
    /// Writes the model to `path`. If that fails or is cut short, the old file stays whole.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. Or if the model was loaded from it, and another has been saved there
    /// since: that one stays, and this one goes beside it, to `path.conflict-PID`.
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
        let Some(origin) = self.past.origin.as_ref().filter(|origin| origin.is(file.path())) else {
            return file.replace(|file| self.write(file));
        };
        // Two programs take turns from here on, where the file system has locks.
        let (mut known, _turn) =
            (origin.stamp(), File::open(file.path()).inspect(|it| _ = it.lock()));
        if File::open(file.path())
            .and_then(|mut it| stamp_of(&mut it))
            .is_ok_and(|found| found != *known)
        {
            let beside = file.beside(&format!("conflict-{}", std::process::id()))?;
            beside.replace(|file| self.write(file))?;
            let reason = format!(
                "another run has saved it since this model was loaded; this model is in {}",
                beside.path().display()
            );
            return Err(Error::io(
                "replace",
                file.path(),
                io::Error::new(io::ErrorKind::AlreadyExists, reason),
            ));
        }
        let mut written = *known;
        file.replace(|file| {
            self.write(&mut *file).and_then(|()| stamp_of(file)).map(|stamp| written = stamp)
        })?;
        *known = written;
        Ok(())
    }

    /// Reads a model that this or any earlier release saved.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not a model, or has been cut or altered.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let decoded =
            File::open(path).and_then(decode).map_err(|error| Error::io("read", path, error))?;
        let (mut model, stamp) = decoded.map_err(|error| error.at(path.display()))?;
        model.past.origin = Origin::new(path, stamp);
        Ok(model)
    }

    /// The contents of the model's file. Equal runs give equal bytes.
    ///
    /// # Errors
    ///
    /// If the model cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FileKind::Model.encode(&v3::Body::from(self))
    }

    /// The model in the contents of a file.
    ///
    /// # Errors
    ///
    /// As [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let decoded = decode(bytes).unwrap_or_else(|error| Err(refused(error.to_string())));
        decoded.map(|it| it.0).map_err(|error| error.at("the model"))
    }

    fn write(&self, file: impl Write + Seek) -> io::Result<()> {
        FileKind::Model.write(file, &v3::Body::from(self))
    }
}

fn refused(reason: String) -> Error {
    Error::new(ErrorKind::SavedModel, Message::escape(reason))
}

fn invalid(cause: impl Display) -> Error {
    refused(format!("the model is not valid: {cause}"))
}

/// The model in `file`, of which there is never a whole copy in memory.
fn decode(file: impl Read) -> io::Result<Result<(Model, Stamp)>> {
    let read = frame::read(FileKind::Model, file, |version, body| decode_body(version, body))?;
    Ok(read
        .map_err(refused)
        .and_then(|(body, stamp)| Ok((body?.into_model().map_err(invalid)?, stamp))))
}

fn decode_body(version: u32, body: impl Read) -> Result<v3::Body<'static>> {
    let unreadable = |error: ciborium::de::Error<io::Error>| {
        match &error {
            ciborium::de::Error::Semantic(_, cause) => invalid(cause),
            _ => invalid("its body cannot be decoded"),
        }
        .caused_by(error)
    };
    let upgraded = |body: v2::Body| body.upgrade().map_err(invalid);
    match version {
        1 => upgraded(ciborium::from_reader::<v1::Body, _>(body).map_err(unreadable)?.into()),
        2 => upgraded(ciborium::from_reader(body).map_err(unreadable)?),
        _ => ciborium::from_reader(body).map_err(unreadable),
    }
}

fn stamp_of(file: &mut (impl Read + Seek)) -> io::Result<Stamp> {
    let (start, mut checksum) = (file.seek(SeekFrom::End(-4))?, [0; 4]);
    file.read_exact(&mut checksum).map(|()| (start, checksum))
}
