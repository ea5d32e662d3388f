//! What learns: a base, and the reductions that wrap it in turn.
//!
//! Each reduction turns its problem into the simpler one of those beneath it. It owns its state, its
//! saved form and its merge, and knows nothing of those above. To add one, write its file, and name it
//! in the list below.

mod answers;
mod block;
mod counting;
mod parts;
mod plan;
mod rewritten;
mod rounds;
mod stack;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use self::answers::{Answer, Answers, Forecast, finite};
pub(crate) use self::block::{Block, Context, Features, Target};
pub(crate) use self::parts::{Part, Parts, unmergeable};
pub(crate) use self::plan::{Design, Plan};
use self::rewritten::Rewritten;
pub(crate) use self::rounds::{Played, Round, Rounds};
use self::stack::reductions;
use crate::{Result, Settings};

// From the innermost out. A model has those that its settings call for.
reductions! {
    linear::Linear,
    scalar::Scalar,
    softmax::Softmax,
    step_race::StepRace,
    free_intercept::FreeIntercept,
    per_class::PerClass,
    certified::Certified,
    floored::Floored,
    quantiles::Quantiles,
    imputed::Imputed,
    delayed::Delayed,
    class_weighted::ClassWeighted,
}

/// Reductions, from the base on.
pub(crate) type Stack = Vec<Layer>;

/// One layer of a stack. `inner` are the layers beneath it, of which a base has none.
pub(crate) trait Reduction: Clone + Serialize + DeserializeOwned {
    /// One that has seen no row, if the design calls for it.
    fn new(design: &Design<'_>, inner: &mut Stack) -> Result<Option<Self>>;

    /// Answers each row of `block`, and changes nothing.
    fn predict(&self, inner: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        inner.predict(block, answers)
    }

    /// Answers each row of `block` and then learns it, in turn. A refused row changes nothing.
    fn learn(&mut self, inner: &mut [Layer], block: Block<'_>, answers: &mut Answers)
    -> Result<()>;

    /// Adds what it takes to predict as this does to `frozen`, which does so for the layers beneath.
    fn freeze(&self, _frozen: &mut Stack, _classes: &[String]) {}

    /// One that stands for those of all shards. By default it starts afresh.
    fn merge(parts: &Parts<'_>, inner: &mut Stack) -> Result<Option<Self>> {
        Self::new(&parts.design, inner)
    }

    /// Says that the coming rows have been learned so many `times` before.
    fn repeat(&mut self, _times: u32) {}

    /// Says that the last so many `rows` lacked these `features`, unless they had them, and that nothing was filled in.
    fn note_blanks(&mut self, _features: &[u32], _rows: usize) {}

    /// Says that the column whose own number is the `feature` was blank in all rows until it had these `numbers`.
    fn centre(&mut self, _feature: u32, _numbers: &[f64]) -> Result<()> {
        Ok(())
    }

    /// What takes the place of `own`, once the `former` settings have become the design's.
    fn revise(own: Option<Self>, _former: &Settings, _design: &Design<'_>) -> Result<Option<Self>> {
        Ok(own)
    }

    /// Whether a saved one, or the lack of one, can go on without a panic or a NaN.
    fn is_valid(_own: Option<&Self>, _inner: &[Layer], _context: &Context<'_>) -> bool {
        true
    }
}

/// What some layers do together. Each call goes to the outermost.
pub(crate) trait Layers {
    fn predict(&self, block: Block<'_>, answers: &mut Answers) -> Result<()>;

    fn learn(&mut self, block: Block<'_>, answers: &mut Answers) -> Result<()>;

    /// Layers that predict alike, with one weight for each feature in place of a learner's state.
    fn frozen(&self, classes: &[String]) -> Stack;

    fn repeat_all(&mut self, times: u32);

    fn note_blanks_in_all(&mut self, features: &[u32], rows: usize);

    fn centre_in_all(&mut self, feature: u32, numbers: &[f64]) -> Result<()>;

    /// Whether saved layers are in order, on a base, and each valid.
    fn are_valid(&self, context: &Context<'_>) -> bool;

    /// The layer of this kind.
    fn find<R: Kind>(&self) -> Option<&R>;

    fn find_mut<R: Kind>(&mut self) -> Option<&mut R>;
}

/// A reduction that is in the list.
pub(crate) trait Kind: Sized {
    fn of(layer: &Layer) -> Option<&Self>;

    fn of_mut(layer: &mut Layer) -> Option<&mut Self>;
}
