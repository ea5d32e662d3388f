//! A file that several threads read, each at a place of its own.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    sync::{Arc, Mutex, PoisonError},
};

use bytes::Bytes;
use parquet::{
    errors::{ParquetError, Result},
    file::reader::{ChunkReader, Length},
};

/// Clones of a [`File`] would share one place.
#[derive(Clone)]
pub(super) struct SharedFile {
    file: Arc<Mutex<File>>,
    length: u64,
    place: u64,
}

impl SharedFile {
    pub(super) fn new(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file: Arc::new(file.into()), place: 0 })
    }

    fn at<T>(&self, place: u64, read: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(place))?;
        read(&file)
    }
}

impl Read for SharedFile {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.at(self.place, |mut file| file.read(bytes))?;
        self.place += count as u64;
        Ok(count)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, place: u64) -> Result<Self::T> {
        Ok(BufReader::new(Self { place, ..self.clone() }))
    }

    fn get_bytes(&self, place: u64, length: usize) -> Result<Bytes> {
        let mut bytes = Vec::with_capacity(length.min(self.length as usize));
        let count = self.at(place, |file| file.take(length as u64).read_to_end(&mut bytes))?;
        if count == length {
            Ok(bytes.into())
        } else {
            Err(ParquetError::EOF(format!("{length} bytes were expected, and {count} are left")))
        }
    }
}
