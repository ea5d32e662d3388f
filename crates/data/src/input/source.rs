//! Where rows come from.

use std::{
    fmt, fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};

use super::{Content, Progress, Stream, content::Raw, folder};
use crate::{
    Error, Format,
    fault::{Excerpt, Setting},
};

/// A file, a folder of parts, a stream, or several of these in a row.
///
/// Its first bytes show whether it is compressed, or is Parquet. gzip is always read; bzip2, xz, zstd
/// and a zip of one file need the feature `compression`, and Parquet the feature `parquet`.
///
/// Lines of text may end in LF, CRLF or CR. Text is UTF-8 unless a byte-order mark or
/// [`with_encoding`](Self::with_encoding) says otherwise.
pub struct Source {
    name: String,
    parts: Vec<Part>,
}

/// One file or stream. Until the source is listed, it may be a folder.
pub(crate) struct Part {
    pub(crate) name: String,
    origin: Origin,
    encoding: Option<&'static Encoding>,
}

enum Origin {
    Path(PathBuf),
    Stream(Stream),
    #[cfg(feature = "arrow-60")]
    Batches(crate::arrow::RecordBatches),
}

impl Source {
    /// The file at `path`, or the files of a folder in name order. Names that start with `_` or `.`
    /// are left out.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self::new(path.display().to_string(), Origin::Path(path.into()))
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self::reader("standard input", io::stdin())
    }

    /// Any stream, under the `name` that errors will give.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self::new(name.into(), Origin::Stream(Box::new(reader)))
    }

    /// A table in Arrow's record batches, under the `name` that errors will give. It is read as
    /// Parquet is, on other threads, and a row's line is its position counted from 1.
    #[cfg(feature = "arrow-60")]
    pub fn record_batches(
        name: impl Into<String>,
        batches: impl arrow_array::RecordBatchReader + Send + 'static,
    ) -> Self {
        Self::new(name.into(), Origin::Batches(Box::new(batches)))
    }

    fn new(name: String, origin: Origin) -> Self {
        Self { name: name.clone(), parts: vec![Part { name, origin, encoding: None }] }
    }

    /// This source and then `next`, as one stream. Each has its own header and its own lines, and
    /// columns match by name.
    #[must_use]
    pub fn chain(mut self, next: Self) -> Self {
        self.parts.extend(next.parts);
        self
    }

    /// Names the encoding, such as `windows-1252`. A byte-order mark overrides it.
    ///
    /// # Errors
    ///
    /// If `label` names no encoding of the WHATWG Encoding Standard.
    pub fn with_encoding(mut self, label: &str) -> Result<Self, Error> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = encoding.ok_or_else(|| Setting::Encoding(Excerpt::of(label)))?;
        for part in &mut self.parts {
            // A decoder would replace bad bytes, where the parsers refuse them.
            part.encoding = Some(encoding).filter(|&it| it != UTF_8);
        }
        Ok(self)
    }

    /// The format that the first part shows: by its [name](Format::of_path), by that of the file in
    /// a zip, or by being Parquet. LIBSVM has no sign of its own. Nothing is taken from a stream.
    pub fn format(&self) -> Option<Format> {
        let named = |path: &Path| Some(Format::of_path(path)).filter(|&it| it != Format::Libsvm);
        let path = match &self.parts[0].origin {
            Origin::Path(path) if path.is_dir() => folder::parts(path).ok()?.swap_remove(0),
            Origin::Path(path) => path.clone(),
            Origin::Stream(_) => return named(self.name.as_ref()),
            #[cfg(feature = "arrow-60")]
            Origin::Batches(_) => return Some(Format::Parquet),
        };
        let inside = || path.is_file().then(|| Raw::open(&path).ok()?.format()).flatten();
        named(&path).or_else(inside).or_else(|| named(self.name.as_ref()))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The parts, with folders listed, and a fresh count of their bytes. Unlike opening a named
    /// pipe, this does not block.
    pub(crate) fn into_parts(
        self,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Part>, Progress), Error> {
        let mut parts = Vec::new();
        for part in self.parts {
            match &part.origin {
                Origin::Path(path) if path.is_dir() => {
                    let files = folder::parts(path).map_err(|it| part.failure(it))?;
                    warnings.extend(partition_warning(path, &files[0]));
                    parts.extend(files.into_iter().map(|file| part.at(file)));
                }
                _ => parts.push(part),
            }
        }
        let lengths = parts.iter().map(Part::length).collect::<Result<Vec<_>, _>>()?;
        Ok((parts, Progress::of(lengths.into_iter().sum())))
    }
}

/// Spark and Hive keep a column's values in the names of folders, as in `year=2024`.
fn partition_warning(folder: &Path, part: &Path) -> Option<String> {
    let mut names = part.strip_prefix(folder).ok()?.parent()?.iter();
    let name = names.find(|name| name.as_encoded_bytes().contains(&b'='))?;
    let name = Excerpt::of(name.as_encoded_bytes());
    Some(format!("the names of folders, such as {name}, are not read as columns"))
}

impl Part {
    /// The same rows once more, if they are in a regular file.
    pub(crate) fn again(&self) -> Option<Self> {
        match &self.origin {
            Origin::Path(path) if path.is_file() => Some(self.at(path.clone())),
            _ => None,
        }
    }

    pub(crate) fn open(self, progress: &Progress) -> Result<Content, Error> {
        let raw = match self.origin {
            Origin::Path(path) => Raw::open(&path).map_err(Error::read)?,
            Origin::Stream(stream) => Raw::Stream(stream),
            #[cfg(feature = "arrow-60")]
            Origin::Batches(batches) => return Ok(Content::Batches(batches)),
        };
        raw.into_content(self.encoding, progress)
    }

    fn at(&self, path: PathBuf) -> Self {
        Self {
            name: path.display().to_string(),
            origin: Origin::Path(path),
            encoding: self.encoding,
        }
    }

    fn length(&self) -> Result<Option<u64>, Error> {
        let Origin::Path(path) = &self.origin else { return Ok(None) };
        let metadata = fs::metadata(path).map_err(|it| self.failure(it))?;
        Ok(metadata.is_file().then_some(metadata.len()))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::read(error).in_file(&self.name)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
