//! What a row is learned towards.

use regretless_geometry::{Error, Result, Row};
use regretless_numerics::check;
use regretless_oracles::{Labelled, Loss};

use super::family::Family;

pub(crate) const MAX_CLASSES: usize = 1000;

/// A label, a weight and an offset, all checked. Under softmax the label is the class's number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) label: f64,
    pub(crate) weight: f64,
    pub(crate) offset: f64,
}

impl Target {
    /// Requires `given` to be the `expected` loss.
    #[inline(always)]
    pub(crate) fn of_loss(given: &Labelled, expected: Loss) -> Result<Self> {
        if given.loss() != expected {
            return Err(Error::Incompatible("the row's loss is not the learner's"));
        }
        Family::require(expected)?;
        expected.check_label(given.label())?;
        Self::new(given.label(), given.weight(), given.offset())
    }

    #[inline]
    pub(crate) fn of_class(class: usize, weight: f64) -> Result<Self> {
        check::number("the class", "below 1000", class as f64, class < MAX_CLASSES)?;
        Self::new(class as f64, weight, 0.0)
    }

    #[inline(always)]
    fn new(label: f64, weight: f64, offset: f64) -> Result<Self> {
        for (name, value) in [("the label", label), ("the offset", offset)] {
            let holds = value.abs() <= Row::VALUE_LIMIT;
            check::number(name, "a number of size at most 1e50", value, holds)?;
        }
        let holds = (0.0..=Row::VALUE_LIMIT).contains(&weight);
        check::number("the weight", "from 0 to 1e50", weight, holds)?;
        Ok(Self { label, weight, offset })
    }
}
