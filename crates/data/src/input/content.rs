//! From raw bytes to text or record batches.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Progress, Stream, compression::Codec, newlines::UnixNewlines};
use crate::{Error, Format};

/// What a part holds.
pub(crate) enum Content {
    /// Decompressed and decoded, with every line ending in LF.
    Text(Stream),
    #[cfg(feature = "arrow-60")]
    Batches(crate::arrow::RecordBatches),
}

pub(super) enum Raw {
    /// A regular file, which can be read in any order.
    File(File),
    Stream(Stream),
}

/// What the first bytes show.
#[derive(Clone, Copy)]
enum Signature {
    Compressed(Codec),
    Zip,
    Parquet,
}

/// No line of text starts with one of these.
const SIGNATURES: [(&[u8], Signature); 10] = [
    (b"\x1f\x8b", Signature::Compressed(Codec::Gzip)),
    (b"BZh?1AY&SY", Signature::Compressed(Codec::Bzip2)),
    (b"BZh?\x17rE8P\x90", Signature::Compressed(Codec::Bzip2)),
    (b"\xfd7zXZ\0", Signature::Compressed(Codec::Xz)),
    (b"\x28\xb5\x2f\xfd", Signature::Compressed(Codec::Zstd)),
    // A frame to skip, with which `pzstd` starts.
    (b"?\x2a\x4d\x18", Signature::Compressed(Codec::Zstd)),
    (b"PK\x03\x04", Signature::Zip),
    (b"PK\x05\x06", Signature::Zip),
    // A page or the footer follows, so that a column named `PAR1` is not mistaken.
    (b"PAR1\x15", Signature::Parquet),
    (b"PAR1\x19", Signature::Parquet),
];

impl Raw {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(if file.metadata()?.is_file() { Self::File(file) } else { Self::Stream(Box::new(file)) })
    }

    /// The format that the contents show, if any.
    pub(super) fn format(self) -> Option<Format> {
        match self.signed().ok()? {
            (Some(Signature::Parquet), _) => Some(Format::Parquet),
            #[cfg(feature = "compression")]
            (Some(Signature::Zip), Self::File(file)) => {
                let format = Format::of_path(super::archive::only_name(file).ok()?.as_ref());
                Some(format).filter(|&it| it != Format::Libsvm)
            }
            _ => None,
        }
    }

    pub(super) fn into_content(
        self,
        encoding: Option<&'static Encoding>,
        progress: &Progress,
    ) -> Result<Content, Error> {
        let (signature, raw) = self.signed().map_err(Error::read)?;
        let expanded = match signature {
            None => return Ok(text(Box::new(progress.counting(raw.into_stream())), encoding)),
            Some(Signature::Parquet) => return raw.parquet(progress),
            Some(Signature::Zip) => raw.unzipped(progress)?,
            Some(Signature::Compressed(codec)) => {
                codec.decoder(Box::new(progress.counting(raw.into_stream())))?
            }
        };
        match Self::Stream(expanded).signed().map_err(Error::read)? {
            (None, raw) => Ok(text(raw.into_stream(), encoding)),
            (Some(Signature::Parquet), raw) => raw.parquet(&Progress::default()),
            (Some(_), _) => Err(crate::fault::Fault::NestedArchive.into()),
        }
    }

    /// The signature, and the bytes from their start. A pipe is read no further than doubt lasts.
    fn signed(mut self) -> io::Result<(Option<Signature>, Self)> {
        let reader: &mut dyn Read = match &mut self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        };
        let mut start = Vec::new();
        let signature = loop {
            let agrees =
                |magic: &[u8]| magic.iter().zip(&start).all(|(it, byte)| it == byte || *it == b'?');
            match SIGNATURES.iter().find(|(magic, _)| agrees(magic)) {
                Some(&(magic, signature)) if magic.len() <= start.len() => break Some(signature),
                Some(_) if reader.take(1).read_to_end(&mut start)? == 1 => {}
                _ => break None,
            }
        };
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
    #[cfg(any(feature = "compression", feature = "parquet"))]
    fn into_file(self) -> Result<File, Error> {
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

    #[cfg(feature = "compression")]
    fn unzipped(self, progress: &Progress) -> Result<Stream, Error> {
        super::archive::only_file(progress.counting(self.into_file()?))
    }

    #[cfg(not(feature = "compression"))]
    fn unzipped(self, _: &Progress) -> Result<Stream, Error> {
        drop(self);
        Err(crate::fault::Fault::NoFeature { kind: "zip", feature: "compression" }.into())
    }

    #[cfg(feature = "parquet")]
    fn parquet(self, progress: &Progress) -> Result<Content, Error> {
        crate::arrow::parquet::open(self.into_file()?, progress.clone()).map(Content::Batches)
    }

    #[cfg(not(feature = "parquet"))]
    fn parquet(self, _: &Progress) -> Result<Content, Error> {
        drop(self);
        Err(crate::fault::Fault::NoFeature { kind: "Parquet", feature: "parquet" }.into())
    }
}

fn text(bytes: Stream, encoding: Option<&'static Encoding>) -> Content {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    Content::Text(Box::new(UnixNewlines::new(decoder.build(bytes))))
}
