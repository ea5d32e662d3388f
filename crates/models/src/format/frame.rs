//! What every version of the file has around its body: a header and a checksum.

use std::fmt;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use crc32fast::Hasher;

/// The version that is written.
const VERSION: u32 = 3;
/// The magic, the version and the body's length.
pub(super) const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 4;

/// A kind of saved file. All have a header, a body in CBOR and a checksum. It prints as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A [`Model`](crate::Model).
    Model,
    /// A bandit's policy.
    Policy,
}

impl FileKind {
    /// That of a file which starts with these `bytes`.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Model, Self::Policy].into_iter().find(|kind| bytes.starts_with(&kind.magic()))
    }

    fn magic(self) -> [u8; 8] {
        match self {
            Self::Model => *b"RGRTLESS",
            Self::Policy => *b"RGRTPLCY",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["model", "policy"][*self as usize])
    }
}

/// Fills an empty `file`, around a body that is streamed. The header is written last, once the
/// body's length is known.
pub(super) fn write(
    kind: FileKind,
    mut file: impl Write + Seek,
    body: impl FnOnce(&mut BufWriter<Summed<&mut dyn Write>>) -> io::Result<()>,
) -> io::Result<()> {
    file.write_all(&[0; HEADER])?;
    let summed = Summed { inner: &mut file as &mut dyn Write, length: 0, checksum: Hasher::new() };
    // The system takes a few large writes at twice the speed of many small ones.
    let mut buffered = BufWriter::with_capacity(1 << 21, summed);
    body(&mut buffered)?;
    let Summed { length, checksum, .. } = buffered.into_inner()?;

    let header = [&kind.magic()[..], &VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
    let mut whole = Hasher::new();
    whole.update(&header);
    whole.combine(&checksum);
    file.write_all(&whole.finalize().to_le_bytes())?;
    file.rewind()?;
    file.write_all(&header)
}

/// A stream that keeps the length and the checksum of what passes through it.
pub(super) struct Summed<S> {
    inner: S,
    length: u64,
    checksum: Hasher,
}

impl<S: Read> Read for Summed<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(bytes)?;
        self.length += count as u64;
        self.checksum.update(&bytes[..count]);
        Ok(count)
    }
}

impl<S: Write> Write for Summed<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.length += count as u64;
        self.checksum.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// The version, and the length of the whole file, as its first bytes give them.
pub(super) fn header(kind: FileKind, bytes: &[u8]) -> Result<(u32, u64), String> {
    let cut = || format!("the {kind} is cut short");
    let rest = bytes.strip_prefix(&kind.magic()).ok_or_else(|| match FileKind::of(bytes) {
        Some(other) => format!("this is a {other}, and not a {kind}"),
        None => format!("this is not a regretless {kind}"),
    })?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let length = u64::from_le_bytes(*rest.first_chunk().ok_or_else(cut)?);
    match u32::from_le_bytes(*version) {
        version @ 1..=VERSION => Ok((version, length.saturating_add((HEADER + CHECKSUM) as u64))),
        other => Err(format!(
            "the {kind} has format version {other}, and this release reads up to {VERSION}: it is \
             damaged, or needs a newer regretless"
        )),
    }
}

/// What `decode` has made of a whole file, with the place of its checksum and that checksum.
pub(super) type Decoded<T> = (T, (u64, [u8; CHECKSUM]));

/// Has `decode` read the body of `file`, given its version, as that streams by. The inner error says why the
/// file is not whole, which shows only at its end.
pub(super) fn read<T>(
    kind: FileKind,
    mut file: impl Read,
    decode: impl FnOnce(u32, &mut BufReader<Summed<&mut dyn Read>>) -> T,
) -> io::Result<Result<Decoded<T>, String>> {
    let (mut start, mut end, mut checksum) = (Vec::new(), Vec::new(), Hasher::new());
    (&mut file).take(HEADER as u64).read_to_end(&mut start)?;
    let (version, expected) = match header(kind, &start) {
        Ok(header) => header,
        Err(cause) => return Ok(Err(cause)),
    };
    checksum.update(&start);
    let mut inner = (&mut file).take(expected - (HEADER + CHECKSUM) as u64);
    let mut body = BufReader::with_capacity(
        1 << 17,
        Summed { inner: &mut inner as &mut dyn Read, length: HEADER as u64, checksum },
    );
    let decoded = decode(version, &mut body);
    io::copy(&mut body, &mut io::sink())?;
    let Summed { length, checksum, .. } = body.into_inner();
    file.take(CHECKSUM as u64 + 1).read_to_end(&mut end)?;
    let (actual, checksum) = (length + end.len() as u64, checksum.finalize().to_le_bytes());
    Ok(if actual < expected {
        Err(format!("the {kind} is cut short: it has {actual} of {expected} bytes"))
    } else if end != checksum {
        Err(format!("the {kind} is damaged: its checksum does not match"))
    } else {
        Ok((decoded, (length, checksum)))
    })
}

/// The body of a file that is whole.
pub(super) fn open(kind: FileKind, bytes: &[u8]) -> Result<&[u8], String> {
    let ((), (end, _)) = read(kind, bytes, |_, _| ()).map_err(|error| error.to_string())??;
    Ok(&bytes[HEADER..end as usize])
}
