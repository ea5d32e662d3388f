//! Where bytes come from, and how they become text.

use std::{
    fmt,
    fs::{self, File},
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::newlines::UnixNewlines;
use crate::{
    Error,
    fault::{Excerpt, Setting},
};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) type Stream = Box<dyn Read + Send>;

/// A file or a stream of text.
///
/// It may be gzipped, which its first bytes show, and its lines may end in LF, CRLF or CR. It is
/// UTF-8 unless a byte-order mark or [`with_encoding`](Self::with_encoding) says otherwise.
pub struct Source {
    name: String,
    origin: Origin,
    encoding: Option<&'static Encoding>,
}

enum Origin {
    Path(PathBuf),
    Stream(Stream),
}

impl Source {
    /// The file at `path`.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self { name: path.display().to_string(), origin: Origin::Path(path.into()), encoding: None }
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self::reader("standard input", io::stdin())
    }

    /// Any stream, under the `name` that errors will give.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Stream(Box::new(reader)), encoding: None }
    }

    /// Names the encoding, such as `windows-1252`. A byte-order mark overrides it.
    ///
    /// # Errors
    ///
    /// If `label` names no encoding of the WHATWG Encoding Standard.
    pub fn with_encoding(self, label: &str) -> Result<Self, Error> {
        match Encoding::for_label_no_replacement(label.as_bytes()) {
            None => Err(Setting::Encoding(Excerpt::of(label)).into()),
            encoding => Ok(Self { encoding, ..self }),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// A fresh count of this source's bytes. Unlike opening a named pipe, it does not block.
    pub(crate) fn progress(&self) -> Result<Progress, Error> {
        let total = match &self.origin {
            Origin::Path(path) => {
                let metadata = fs::metadata(path).map_err(Error::read)?;
                metadata.is_file().then_some(metadata.len())
            }
            Origin::Stream(_) => None,
        };
        Ok(Progress { read: Arc::default(), total })
    }

    /// The text, decompressed and decoded, with every line ending in LF.
    pub(crate) fn open(self, progress: &Progress) -> Result<Stream, Error> {
        let raw = match self.origin {
            Origin::Path(path) => Box::new(File::open(path).map_err(Error::read)?),
            Origin::Stream(stream) => stream,
        };
        let counted = Counted { raw, read: Arc::clone(&progress.read) };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(decompressed(counted).map_err(Error::read)?);
        Ok(Box::new(UnixNewlines::new(text)))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

fn decompressed(mut raw: Counted) -> io::Result<Stream> {
    let mut magic = Vec::new();
    raw.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
    let is_gzip = magic == GZIP_MAGIC;
    let whole = Cursor::new(magic).chain(raw);
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) })
}

/// How far reading has got, in raw bytes.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    read: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    pub(crate) fn bytes_read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }

    pub(crate) fn total_bytes(&self) -> Option<u64> {
        self.total
    }
}

struct Counted {
    raw: Stream,
    read: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        self.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
