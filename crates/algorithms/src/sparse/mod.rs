//! The engines on sparse rows, with state that is touched only where a row is.

mod last_gradient;
mod merge;
mod normalized;
mod plan;
mod separable;

pub use plan::SparseSchedule;
use regretless_divergences::{Penalty, ScalarLoss};
use regretless_geometry::{AnySet, Error, Result, Row};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use self::last_gradient::LastGradient;
use self::normalized::Normalized;
use self::separable::CoordinateTable;
use crate::saved::require;
use crate::{Charge, Engine, Form, Hints, Outcome, RowLearner};

/// An [`Engine`] stored so that a step costs `O(non-zeros)`. Its weights equal the engine's, to
/// rounding. Except under the entropy, it grows to fit the rows that it meets.
///
/// | Regularizer | Set | Penalty |
/// | --- | --- | --- |
/// | scalar or diagonal quadratic | the whole space, a box | elastic net, applied lazily |
/// | scalar quadratic | the ℓ2 ball | ℓ2 |
/// | squared p-norm | the whole space, its own ball | none |
/// | entropy; as FTRL, with a rate that is constant or [in stairs](crate::Rate::in_stairs) | the simplex, the ℓ1 ball | none |
///
/// Each row of the table takes [`Hints::LastGradient`]. The first takes implicit steps, without
/// hints. [`Form::FtrlProximal`](crate::Form::FtrlProximal) needs the diagonal regularizer.
///
/// ```
/// use regretless_algorithms::{RowLearner, SparseLearner, methods};
/// use regretless_geometry::{Row, Whole};
/// # struct Squared(f64);
/// # impl regretless_divergences::ScalarLoss for Squared {
/// #     fn value(&self, p: f64) -> f64 { (p - self.0).powi(2) / 2.0 }
/// #     fn slope(&self, p: f64) -> f64 { p - self.0 }
/// # }
///
/// let mut learner = SparseLearner::new(&methods::adagrad(Whole, 0, 0.5)?)?;
/// let row = Row::new(&[3, 900_000], &[1.0, 2.0])?;
/// learner.learn(row, &Squared(4.0))?;
/// assert_eq!(learner.predict(row), 1.5);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct SparseLearner {
    storage: Storage,
    hint: Option<LastGradient>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Storage {
    Separable(CoordinateTable),
    Normalized(Box<Normalized>),
}

/// One coordinate's part in a step.
#[derive(Clone, Copy, Debug)]
struct Move {
    index: usize,
    /// What the schedule observes: the gradient, less the hint.
    surprise: f64,
    /// What the step moves against.
    direction: f64,
}

impl SparseLearner {
    /// The most features that a learner grows to. Its state then takes 4 GiB or more.
    pub const MAX_DIMENSION: usize = crate::limits::MAX_SPARSE_DIMENSION;

    /// The sparse form of `engine`, which must be new, and start where its method does.
    ///
    /// # Errors
    ///
    /// If the engine has none: see the table above. The engine itself is a [`RowLearner`] too.
    pub fn new<S: SparseSchedule, X: Clone + Into<AnySet>, P: Penalty>(
        engine: &Engine<S, X, P>,
    ) -> Result<Self> {
        let hint = match engine.hints() {
            Hints::None => None,
            Hints::LastGradient => Some(LastGradient::default()),
            _ => return Err(plan::NEEDS_DENSE_STEPS),
        };
        Ok(Self { storage: plan::storage(engine)?, hint })
    }

    /// As [`Engine::scale_step`].
    ///
    /// # Errors
    ///
    /// If the step would be out of range. Nothing changes then.
    pub fn scale_step(&mut self, factor: f64) -> Result<()> {
        match &mut self.storage {
            Storage::Separable(storage) => storage.scale_step(factor),
            Storage::Normalized(storage) => storage.scale_step(factor),
        }
    }

    /// Whether [`RowLearner::learn_implicit`] works.
    pub fn has_implicit_step(&self) -> bool {
        self.hint.is_none() && matches!(self.storage, Storage::Separable(_))
    }
}

impl Storage {
    #[inline]
    fn prefetch(&self, indices: &[u32]) {
        match self {
            Self::Separable(storage) => storage.prefetch(indices),
            Self::Normalized(storage) => storage.prefetch(indices),
        }
    }

    #[inline(always)]
    fn step(&mut self, dimension: usize, moves: impl Iterator<Item = Move> + Clone) -> Result<()> {
        match self {
            Self::Separable(storage) => storage.step(dimension, moves),
            Self::Normalized(storage) => storage.step(dimension, moves),
        }
    }
}

/// The parts of a step along `direction·row`, in which the schedule observes `surprise·row`.
#[inline(always)]
fn along(row: Row<'_>, surprise: f64, direction: f64) -> impl Iterator<Item = Move> + Clone {
    row.entries().map(move |(index, value)| Move {
        index,
        surprise: surprise * value,
        direction: direction * value,
    })
}

/// Requires room for `dimension` features, in storage whose set may fix their number.
fn require_room(dimension: usize, fixed: Option<usize>) -> Result<()> {
    if let Some(limit) = fixed.filter(|&limit| dimension > limit) {
        return Err(Error::length_mismatch("the row", limit, dimension));
    }
    let holds = dimension <= SparseLearner::MAX_DIMENSION;
    check::number("the number of features", "at most 2^28", dimension as f64, holds)?;
    Ok(())
}

/// Requires a saved form that an engine can have, and that storage with or without a curvature for
/// each feature can hold.
fn check_form(form: Form, charge: Charge, is_diagonal: bool) -> Result<()> {
    let holds = match form {
        Form::MirrorDescent => charge == Charge::EachRound,
        Form::Ftrl => true,
        Form::FtrlProximal => is_diagonal,
    };
    require(holds, "the saved learner's settings contradict each other")
}

impl RowLearner for SparseLearner {
    #[inline]
    fn predict(&self, row: Row<'_>) -> f64 {
        match &self.storage {
            Storage::Separable(storage) => storage.predict(row),
            Storage::Normalized(storage) => storage.predict(row),
        }
    }

    fn learn(&mut self, row: Row<'_>, loss: &dyn ScalarLoss) -> Result<Outcome> {
        if let (Storage::Separable(storage), None) = (&mut self.storage, &self.hint) {
            return storage.learn(row, loss);
        }
        let outcome = Outcome::new(self.predict(row), loss)?;
        self.storage.prefetch(row.upcoming());
        if let Some(hint) = &mut self.hint {
            hint.step(&mut self.storage, row, outcome.slope())?;
        } else {
            self.storage.step(row.dimension(), along(row, outcome.slope(), outcome.slope()))?;
        }
        Ok(outcome)
    }

    fn learn_implicit(&mut self, row: Row<'_>, loss: &dyn ScalarLoss) -> Result<Outcome> {
        let (Storage::Separable(storage), None) = (&self.storage, &self.hint) else {
            return Err(plan::NEEDS_DENSE_STEPS);
        };
        let outcome = Outcome::new(storage.predict(row), loss)?;
        storage.prefetch(row.upcoming());
        let slope = storage.implicit_slope(row, outcome.slope(), loss)?;
        self.storage.step(row.dimension(), along(row, outcome.slope(), slope))?;
        Ok(outcome)
    }

    fn weights(&self) -> Vec<f64> {
        match &self.storage {
            Storage::Separable(storage) => storage.weights(),
            Storage::Normalized(storage) => storage.weights(),
        }
    }
}

#[derive(Deserialize)]
struct Saved {
    storage: Storage,
    hint: Option<LastGradient>,
}

impl TryFrom<Saved> for SparseLearner {
    type Error = Error;

    fn try_from(Saved { storage, hint }: Saved) -> Result<Self> {
        let dimension = match &storage {
            Storage::Separable(storage) => storage.dimension(),
            Storage::Normalized(storage) => storage.dimension(),
        };
        hint.iter().try_for_each(|hint| hint.check(dimension))?;
        Ok(Self { storage, hint })
    }
}
