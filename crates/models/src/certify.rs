//! A certificate for any learner, against a set that it was not told of.

use std::fmt;
use std::str::FromStr;

use regretless_analysis::FloorCertificate;
use regretless_geometry::{AnySet, BoxSet, Row};
use regretless_oracles::{Labelled, Loss};

use crate::state::State;
use crate::{Constraint, Error, Result};

/// The fixed weights that a run is compared with. It prints and parses as a set does, or as `auto`.
///
/// ```
/// use regretless_models::{Input, Settings, Training};
///
/// let input = Input::bytes("train.svm", "1 1:1\n-1 1:1 2:1\n1 2:0.5\n-1 1:1\n".repeat(100));
/// let run = Training::new(Settings::new(), input)?.with_certify("l2:3".parse()?)?.run()?;
/// let certificate = run.certificate()?.unwrap();
/// assert!(run.regret()?.value() <= certificate && certificate < run.score().total_loss());
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Certify {
    /// All weights in this set.
    Set(Constraint),
    /// All weights that are each at most twice the final model's in size.
    Auto,
}

impl fmt::Display for Certify {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set(set) => set.fmt(formatter),
            Self::Auto => formatter.pad("auto"),
        }
    }
}

impl FromStr for Certify {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("auto") {
            Ok(Self::Auto)
        } else {
            text.parse().map(Self::Set)
        }
    }
}

/// Watches a run's predictions, and never changes them.
#[derive(Clone, Debug)]
pub(crate) struct Certifier {
    pub(crate) against: Certify,
    floors: FloorCertificate,
}

impl Certifier {
    pub(crate) fn new(against: Certify, loss: Loss) -> Result<Self> {
        // The curvature floor must know its set beforehand, except under the squared loss.
        let floors = match &against {
            Certify::Set(set) if loss.is_smooth() => {
                FloorCertificate::with_curvature(1, set.set().clone())?
            }
            Certify::Auto if loss == Loss::SQUARED => {
                FloorCertificate::with_curvature(1, BoxSet::cube(1.0)?.into())?
            }
            _ => FloorCertificate::new(1),
        };
        Ok(Self { against, floors })
    }

    #[inline]
    pub(crate) fn record(&mut self, row: Row<'_>, margin: f64, loss: &Labelled) -> Result<()> {
        Ok(self.floors.record(row, margin, loss)?)
    }

    /// The number of features that the rows have had.
    pub(crate) fn dimension(&self) -> usize {
        self.floors.dimension()
    }

    /// The set, as it is for the model in `state`.
    pub(crate) fn set(&self, state: &State) -> Result<AnySet> {
        if let Certify::Set(set) = &self.against {
            return Ok(set.set().clone());
        }
        let mut sizes: Vec<f64> =
            state.learner.core.weights().iter().map(|it| (2.0 * it.abs()).min(1e100)).collect();
        sizes.resize(self.dimension(), 0.0);
        Ok(BoxSet::new(sizes.iter().map(|size| -size).collect(), sizes)?.into())
    }

    pub(crate) fn value(&self, state: &State) -> Result<f64> {
        let set = self.set(state)?;
        Ok(if state.free_intercept.is_some() {
            self.floors.value_with_free_intercept(&set)?
        } else {
            self.floors.value(&set)?
        })
    }
}
