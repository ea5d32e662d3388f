//! A number as one feature, and perhaps another for its being missing.

use serde::{Deserialize, Serialize};

use super::{ColumnKind, Features, Fields};
use crate::{Missing, fault::Fault};

const INDICATOR: &str = "missing";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Numeric {}

impl ColumnKind for Numeric {
    #[inline(always)]
    fn encode(
        &self,
        position: usize,
        row: &impl Fields,
        features: &mut Features<'_>,
    ) -> Result<(), Fault> {
        if let Some(number) = row.number(position)? {
            features.push("", number);
        } else {
            features.mark_missing();
            if features.rules.missing == Missing::Mean {
                features.push(INDICATOR, 1.0);
            }
        }
        Ok(())
    }

    fn has_part(&self, part: &str) -> bool {
        matches!(part, "" | INDICATOR)
    }

    fn reads_numbers(&self) -> bool {
        true
    }
}
