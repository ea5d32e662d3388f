//! A row as bytes, for a temporary file. They are in the processor's own order, and never kept.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};

use super::{Batch, Example};
use crate::{
    OwnedValue,
    parsed::{RowHeader, Target},
};

/// What comes before a row's values, ids, missing ids, tag, class and cells.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    number: u64,
    line: u64,
    /// NaN if there is none.
    label: f64,
    weight: f64,
    offset: f64,
    features: u32,
    missing: u32,
    tag: u32,
    class: u32,
    cells: u64,
}

impl Header {
    pub(crate) const BYTES: usize = size_of::<Self>();

    /// The length of the row that `bytes` start with, of which the header must be there.
    pub(crate) fn length_of_row(bytes: &[u8]) -> usize {
        let header: Self = pod_read_unaligned(&bytes[..Self::BYTES]);
        Self::BYTES
            + 12 * header.features as usize
            + 4 * header.missing as usize
            + header.tag as usize
            + header.class as usize
            + header.cells as usize
    }
}

impl Example<'_> {
    /// Appends this row, and its `number` in its source.
    pub(crate) fn write(&self, number: u64, bytes: &mut Vec<u8>) {
        let class = self.class().unwrap_or_default();
        let cells = (self.batch.cells.rows() > 0)
            .then(|| self.cells().map(OwnedValue::from).collect::<Vec<_>>());
        let cells = cells.and_then(|cells| postcard::to_stdvec(&cells).ok()).unwrap_or_default();
        bytes.extend_from_slice(bytes_of(&Header {
            number,
            line: self.line(),
            label: self.label().unwrap_or(f64::NAN),
            weight: self.weight(),
            offset: self.offset(),
            features: self.indices().len() as u32,
            missing: self.missing().len() as u32,
            tag: self.tag().len() as u32,
            class: class.len() as u32,
            cells: cells.len() as u64,
        }));
        bytes.extend_from_slice(cast_slice(self.values()));
        bytes.extend_from_slice(cast_slice(self.indices()));
        bytes.extend_from_slice(cast_slice(self.missing()));
        bytes.extend_from_slice(self.tag().as_bytes());
        bytes.extend_from_slice(class.as_bytes());
        bytes.extend_from_slice(&cells);
    }
}

impl Batch {
    /// Its rows as bytes for a temporary file, which only this program's [`Self::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.iter().for_each(|row| row.write(0, &mut bytes));
        bytes
    }

    /// The rows in such bytes.
    ///
    /// # Panics
    ///
    /// If they are other bytes.
    pub fn from_bytes(mut bytes: &[u8]) -> Self {
        let mut batch = Self::default();
        while !bytes.is_empty() {
            batch.push_bytes(bytes);
            bytes = &bytes[Header::length_of_row(bytes)..];
        }
        batch
    }

    /// Appends the row that `bytes` start with, and returns its number in its source.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8]) -> u64 {
        let (header, rest) = bytes.split_at(Header::BYTES);
        let Header { number, line, label, weight, offset, features, missing, tag, class, cells } =
            pod_read_unaligned(header);
        let (values, rest) = rest.split_at(8 * features as usize);
        let (indices, rest) = rest.split_at(4 * features as usize);
        let (missing, rest) = rest.split_at(4 * missing as usize);
        let (tag, rest) = rest.split_at(tag as usize);
        let append = |ids: &mut Vec<u32>, bytes: &[u8]| {
            ids.extend(bytes.as_chunks().0.iter().map(|&id| u32::from_ne_bytes(id)));
            ids.len() - bytes.len() / 4..ids.len()
        };
        self.values.extend(values.as_chunks().0.iter().map(|&value| f64::from_ne_bytes(value)));
        let row = RowHeader {
            target: Target { label: Some(label).filter(|it| !it.is_nan()), weight, offset },
            line,
            features: append(&mut self.indices, indices),
            dense: None,
            missing: append(&mut self.missing, missing),
            tag: self.push_tag(&String::from_utf8_lossy(tag)),
            class: self.push_class(&String::from_utf8_lossy(&rest[..class as usize])),
        };
        if let Ok(cells) =
            postcard::from_bytes::<Vec<OwnedValue>>(&rest[class as usize..][..cells as usize])
        {
            self.cells.push_row(line, cells.iter().map(OwnedValue::value));
        }
        self.rows.push(row);
        number
    }
}
