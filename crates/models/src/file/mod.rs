//! Saved models: a header, the model as CBOR, and a checksum.

mod atomic;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use atomic::OutputFile;
use regretless_data::{Message, Schema};
use serde::{Deserialize, Serialize};

use crate::model::State;
use crate::{Error, ErrorKind, Model, Result};

const MAGIC: [u8; 8] = *b"RGRTLESS";
const VERSION: u32 = 1;
/// The magic, the version and the body's length.
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body<'a> {
    model: Cow<'a, State>,
    schema: Cow<'a, Schema>,
}

impl Model {
    /// Writes the model to `path`. If that fails or is cut short, the old file stays whole.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::new(path)?.write(&self.to_bytes()?)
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
            file.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
            if let Ok(length) = whole_length(&bytes) {
                file.take(length).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes = read().map_err(|error| Error::io("read", path, error))?;
        decode(&bytes).map_err(|reason| Error::new(ErrorKind::SavedModel, Message::escape(reason)).at(path.display()))
    }

    /// The contents of the model's file. Equal runs give equal bytes.
    ///
    /// # Errors
    ///
    /// If the model cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = Body { model: Cow::Borrowed(&self.state), schema: Cow::Borrowed(&self.schema) };
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
        ciborium::into_writer(&body, &mut bytes)
            .map_err(|error| Error::new(ErrorKind::SavedModel, "cannot encode the model").caused_by(error))?;
        let length = (bytes.len() - HEADER) as u64;
        bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// The model in the contents of a file.
    ///
    /// # Errors
    ///
    /// As [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|reason| Error::new(ErrorKind::SavedModel, Message::escape(reason)).at("the model"))
    }
}

/// The length that the header gives the whole file.
fn whole_length(bytes: &[u8]) -> Result<u64, String> {
    let cut = || "the model is cut short".to_owned();
    let rest = bytes.strip_prefix(&MAGIC).ok_or("this is not a regretless model")?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let length = u64::from_le_bytes(*rest.first_chunk().ok_or_else(cut)?);
    match u32::from_le_bytes(*version) {
        VERSION => Ok(length.saturating_add((HEADER + CHECKSUM) as u64)),
        other => Err(format!(
            "the model has format version {other}, and this release reads up to {VERSION}: it is \
             damaged, or needs a newer regretless"
        )),
    }
}

fn decode(bytes: &[u8]) -> Result<Model, String> {
    let (expected, actual) = (whole_length(bytes)?, bytes.len() as u64);
    if actual < expected {
        return Err(format!("the model is cut short: it has {actual} of {expected} bytes"));
    }
    let (covered, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if actual > expected || checksum != crc32fast::hash(covered).to_le_bytes() {
        return Err("the model is damaged: its checksum does not match".into());
    }
    let invalid = |cause: &dyn std::fmt::Display| format!("the model is not valid: {cause}");
    let body: Body<'_> = ciborium::from_reader(&covered[HEADER..]).map_err(|it| invalid(&it))?;
    let model = Model { state: body.model.into_owned(), schema: body.schema.into_owned() };
    model.settings().check().map_err(|it| invalid(&it))?;
    if model.settings().layout() != *model.schema.layout() {
        return Err(invalid(&"its settings and its schema disagree"));
    }
    Ok(model)
}
