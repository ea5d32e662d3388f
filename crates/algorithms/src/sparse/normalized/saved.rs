//! Saving normalized storage, and checking what is read back.

use regretless_geometry::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{ExactSum, Header, Map, Normalized, SAFE_SUMS, Slot};
use crate::saved::{STATE_LIMIT, check_rounds, require};
use crate::sparse::{check_form, require_room};

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub(super) header: Header,
    pub(super) values: Vec<f64>,
}

impl From<Normalized> for Saved {
    fn from(storage: Normalized) -> Self {
        Self { header: storage.header, values: storage.values() }
    }
}

/// The sum is exact, so rebuilding it gives the same bits as the run that was saved.
impl TryFrom<Saved> for Normalized {
    type Error = Error;

    fn try_from(Saved { header, values }: Saved) -> Result<Self> {
        require_room(values.len(), None)?;
        check_rounds(header.rounds)?;
        check_form(header.form, header.charge, false)?;
        let slots = vec![Slot::default(); values.len()];
        let mut storage = Self { header, slots, sum: ExactSum::ZERO, factor: 0.0 };
        storage.store(0..values.len(), &values);
        let sum = storage.sum.value();
        storage.factor = storage.header.normalize(sum);
        let has_weights = match header.map {
            Map::Power { radius, .. } => {
                let is_origin = sum == 0.0 && values.iter().all(|&value| value == 0.0);
                (is_origin || SAFE_SUMS.contains(&sum))
                    && header.pivot > 0.0
                    && radius.is_none_or(|radius| radius >= 0.0)
            }
            Map::Simplex(_) | Map::L1Ball(_) => SAFE_SUMS.contains(&sum),
        };
        // A point outside its ball has just been given another scale.
        let holds = has_weights
            && storage.header.scale == header.scale
            && (0.0..=STATE_LIMIT).contains(&header.scale)
            && values.iter().all(|value| value.is_finite())
            && storage.slots.iter().all(|slot| (storage.factor * slot.shape).is_finite());
        require(holds, "the saved weights are not valid").map(|()| storage)
    }
}
