//! A row as bytes, for a temporary file. They are in the processor's own order, and never kept.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};

use super::{Batch, Example};
use crate::parse::{Row, Target};

/// What comes before a row's values, ids, missing ids, tag and class.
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
    }
}

impl Example<'_> {
    /// Appends this row, and its `number` in its source.
    pub(crate) fn write(&self, number: u64, bytes: &mut Vec<u8>) {
        let class = self.class().unwrap_or_default();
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
        }));
        bytes.extend_from_slice(cast_slice(self.values()));
        bytes.extend_from_slice(cast_slice(self.indices()));
        bytes.extend_from_slice(cast_slice(self.missing()));
        bytes.extend_from_slice(self.tag().as_bytes());
        bytes.extend_from_slice(class.as_bytes());
    }
}

impl Batch {
    /// Appends the row that `bytes` start with, and returns its number in its source.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8]) -> u64 {
        let (header, rest) = bytes.split_at(Header::BYTES);
        let Header { number, line, label, weight, offset, features, missing, tag, class } =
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
        let row = Row {
            target: Target { label: Some(label).filter(|it| !it.is_nan()), weight, offset },
            line,
            features: append(&mut self.indices, indices),
            missing: append(&mut self.missing, missing),
            tag: self.push_tag(&String::from_utf8_lossy(tag)),
            class: self.push_class(&String::from_utf8_lossy(&rest[..class as usize])),
        };
        self.rows.push(row);
        number
    }
}
