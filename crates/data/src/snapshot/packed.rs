//! A schema's features as strings of little-endian bytes. Taken number by number, a million of them would
//! be slower to save than the weights are.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::parts::Parts;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PackedFeatures<'a> {
    /// Eight bytes for each.
    keys: ByteBuf,
    /// Four bytes for each one's column, and four for the length of its part.
    cells: ByteBuf,
    /// Those parts, end to end.
    text: Cow<'a, str>,
}

impl<'a> PackedFeatures<'a> {
    pub(super) fn new(keys: &[u64], cells: &'a Parts) -> Self {
        let (sizes, text) = cells.sizes_and_text();
        let bytes = |numbers: Vec<[u8; 8]>| numbers.into_flattened().into();
        Self {
            keys: bytes(keys.iter().map(|key| key.to_le_bytes()).collect()),
            cells: bytes(
                sizes
                    .map(|(column, length)| {
                        (u64::from(column) | (length as u64) << 32).to_le_bytes()
                    })
                    .collect(),
            ),
            text: text.into(),
        }
    }

    /// The keys and the cells, which are still to be checked.
    pub(super) fn unpack(self) -> Option<(Vec<u64>, Parts)> {
        let ((keys, []), (cells, [])) = (self.keys.as_chunks(), self.cells.as_chunks()) else {
            return None;
        };
        let sizes = cells
            .iter()
            .map(|&it| u64::from_le_bytes(it))
            .map(|it| (it as u32, (it >> 32) as usize));
        Some((
            keys.iter().map(|&it| u64::from_le_bytes(it)).collect(),
            Parts::from_sizes_and_text(sizes, self.text.into_owned()),
        ))
    }
}
