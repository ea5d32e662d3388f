//! A zip of one file.

use std::{
    io::{self, PipeReader, Read, Seek},
    thread::{self, JoinHandle},
};

use zip::{ZipArchive, result::ZipError};

use super::Stream;
use crate::{
    Error,
    fault::{Excerpt, Fault},
};

/// The name of the one file in a zip.
pub(super) fn only_name(zip: impl Read + Seek) -> Result<String, Error> {
    Ok(open(zip)?.2)
}

/// The contents of the one file in a zip.
pub(super) fn only_file(zip: impl Read + Seek + Send + 'static) -> Result<Stream, Error> {
    let (mut archive, index, _) = open(zip)?;
    // An entry borrows its archive, so a thread keeps both.
    let (output, mut input) = io::pipe().map_err(Error::read)?;
    let copy = move || io::copy(&mut archive.by_index(index)?, &mut input);
    let thread = thread::Builder::new().name("unzip".into()).spawn(copy).map_err(Error::read)?;
    Ok(Box::new(Entry { output, thread: Some(thread) }))
}

/// The archive, with the index and the name of its file. Folders do not count, nor what macOS adds.
fn open<R: Read + Seek>(zip: R) -> Result<(ZipArchive<R>, usize, String), Error> {
    let failure = |error: ZipError| Error::read(io::Error::other(error));
    let mut archive = ZipArchive::new(zip).map_err(failure)?;
    let (mut indices, mut names) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(failure)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if !entry.is_dir() && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store") {
            indices.push(index);
            names.push(name);
        }
    }
    match indices[..] {
        [index] => Ok((archive, index, names.remove(0))),
        _ if names.iter().any(|name| name == "xl/workbook.xml") => Err(Fault::Workbook.into()),
        _ => Err(Fault::NotOneFile { count: names.len(), names: Excerpt::list(&names) }.into()),
    }
}

struct Entry {
    output: PipeReader,
    thread: Option<JoinHandle<io::Result<u64>>>,
}

impl Read for Entry {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.output.read(buffer)?;
        if let Some(thread) = self.thread.take_if(|_| count == 0 && !buffer.is_empty()) {
            thread.join().map_err(|_| io::Error::other("a thread panicked"))??;
        }
        Ok(count)
    }
}
