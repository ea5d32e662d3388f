//! From raw bytes to text or record batches.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    Chunker, Stream,
    newlines::UnixNewlines,
    signature::{self, Signature},
};
use crate::{Conventions, Error, Format, Progress, Result, cells::Edition, fault};

/// What a part holds.
#[non_exhaustive]
pub enum Content {
    /// Text, whatever its format.
    Text {
        /// Decompressed and decoded, with every line ending in LF.
        text: Chunker,
        /// Whether it is a workbook's sheet, exported as CSV.
        is_sheet: bool,
    },
    #[cfg(feature = "arrow-60")]
    /// Parquet, or Arrow's own batches.
    Batches(crate::arrow::Slices),
}

impl Content {
    /// `conventions`, with what is certain about how this is written.
    pub fn written_as(&self, conventions: &Conventions) -> Conventions {
        let decimal_comma = Some(conventions.decimal_comma == Some(true));
        let of_sheet = Conventions {
            delimiter: Some(','),
            quotes: Some(true),
            decimal_comma,
            ..Conventions::default()
        };
        if matches!(self, Self::Text { is_sheet: true, .. }) {
            of_sheet.or(conventions)
        } else {
            conventions.clone()
        }
    }
}

/// What a part is opened for.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// Counts the bytes that are read.
    pub progress: &'a Progress,
    /// How the user has said that it is written.
    pub conventions: &'a Conventions,
    /// Whose reading of cells it follows.
    pub edition: Edition,
    /// Says which of the columns with these names are worth decoding.
    pub wanted: &'a dyn Fn(&[String]) -> Vec<bool>,
    /// The most threads that may decode them.
    pub threads: usize,
}

/// How the user has said that a part is to be decoded.
#[derive(Clone, Default)]
pub(super) struct Decoding {
    pub(super) encoding: Option<&'static Encoding>,
    #[cfg_attr(
        not(feature = "workbooks"),
        allow(dead_code, reason = "only a workbook has sheets")
    )]
    pub(super) sheet: Option<String>,
}

pub(super) enum Raw {
    /// A regular file, which can be read in any order.
    File(File),
    Stream(Stream),
}

impl Raw {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(if file.metadata()?.is_file() { Self::File(file) } else { Self::Stream(Box::new(file)) })
    }

    /// The format that the first bytes show, if any.
    pub(super) fn format(self) -> Option<Format> {
        match self.signed().ok()? {
            (Some(Signature::Parquet), _) => Some(Format::Parquet),
            (Some(Signature::Compound), _) => Some(Format::Workbook),
            #[cfg(feature = "compression")]
            (Some(Signature::Zip), Self::File(file)) => super::archive::format(file),
            _ => None,
        }
    }

    pub(super) fn into_content(self, decoding: &Decoding, opening: Opening<'_>) -> Result<Content> {
        let (signature, raw) = self.signed().map_err(Error::read)?;
        let expanded = match signature {
            Some(Signature::Compressed(codec)) => {
                codec.decoder(Box::new(opening.progress.counting(raw.into_stream())))?
            }
            #[cfg(feature = "compression")]
            Some(Signature::Zip) => match super::archive::open(raw.into_file()?, opening.progress)?
            {
                super::archive::Zipped::File(stream) => stream,
                super::archive::Zipped::Workbook(file, entry) => {
                    return workbook(file, Some(entry), decoding, opening);
                }
            },
            #[cfg(not(feature = "compression"))]
            Some(Signature::Zip) => {
                return Err(fault::no_feature("zip", "compression"));
            }
            _ => return raw.unpacked(signature, decoding, opening),
        };
        let (signature, raw) = Self::Stream(expanded).signed().map_err(Error::read)?;
        raw.unpacked(signature, decoding, Opening { progress: &Progress::default(), ..opening })
    }

    fn unpacked(
        self,
        signature: Option<Signature>,
        decoding: &Decoding,
        opening: Opening<'_>,
    ) -> Result<Content> {
        match signature {
            None => {
                Ok(text(Box::new(opening.progress.counting(self.into_stream())), decoding.encoding))
            }
            #[cfg(feature = "parquet")]
            Some(Signature::Parquet) => {
                let Opening { progress, edition, wanted, threads, .. } = opening;
                crate::arrow::parquet::open(self.into_file()?, progress, edition, wanted, threads)
                    .map(Content::Batches)
            }
            #[cfg(not(feature = "parquet"))]
            Some(Signature::Parquet) => Err(fault::no_feature("Parquet", "parquet")),
            Some(Signature::Compound) => workbook(self.into_file()?, None, decoding, opening),
            Some(Signature::Foreign(kind)) => Err(kind.into()),
            Some(Signature::Compressed(_) | Signature::Zip) => Err(fault::nested_archive()),
        }
    }

    /// The signature, and the bytes from their start. A pipe is waited on no longer than doubt lasts.
    fn signed(mut self) -> io::Result<(Option<Signature>, Self)> {
        let reader: &mut dyn Read = match &mut self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        };
        let (mut start, mut length) = (vec![0; signature::LONGEST], 0);
        let signature = loop {
            match reader.read(&mut start[length..]) {
                Ok(0) => break None,
                Ok(count) => length += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            }
            if let Ok(signature) = Signature::of(&start[..length]) {
                break signature;
            }
        };
        start.truncate(length);
        let whole = match self {
            Self::File(mut file) => file.rewind().map(|()| Self::File(file))?,
            Self::Stream(rest) => Self::Stream(Box::new(Cursor::new(start).chain(rest))),
        };
        Ok((signature, whole))
    }

    fn into_stream(self) -> Stream {
        match self {
            Self::File(file) => Box::new(file),
            Self::Stream(stream) => stream,
        }
    }

    /// Zip and Parquet list their contents at the end, so a stream goes to a temporary file first.
    fn into_file(self) -> Result<File> {
        match self {
            Self::File(file) => Ok(file),
            Self::Stream(mut stream) => {
                let mut file = tempfile::tempfile().map_err(Error::temporary)?;
                io::copy(&mut stream, &mut file)
                    .and_then(|_| file.rewind())
                    .map_err(Error::read)?;
                Ok(file)
            }
        }
    }
}

fn text(bytes: Stream, encoding: Option<&'static Encoding>) -> Content {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Content::Text {
        text: Chunker::new(Box::new(UnixNewlines::new(decoder.build(bytes)))),
        is_sheet: false,
    }
}

/// The sheet of a workbook that is a zip with this main `entry`, or else is of the older kind.
#[cfg(feature = "workbooks")]
fn workbook(
    file: File,
    entry: Option<&str>,
    decoding: &Decoding,
    opening: Opening<'_>,
) -> Result<Content> {
    use super::workbook::{Kind, export};

    let bytes = file.metadata().map_err(Error::read)?.len();
    let decimal_comma = opening.conventions.decimal_comma == Some(true);
    let csv = export(file, Kind::with_entry(entry), decoding.sheet.as_deref(), decimal_comma)?;
    opening.progress.advance(bytes);
    Ok(Content::Text { text: Chunker::new(Box::new(Cursor::new(csv))), is_sheet: true })
}

#[cfg(not(feature = "workbooks"))]
fn workbook(_: File, _: Option<&str>, _: &Decoding, _: Opening<'_>) -> Result<Content> {
    Err(fault::no_feature("a workbook", "workbooks"))
}
