//! A learner to merge, and where its features and classes belong.

use regretless_geometry::{Error, Result};

use crate::AutoLearner;
use crate::labels::target::MAX_CLASSES;
use crate::learner::MAX_DIMENSION;

/// One of the learners of a [`Merge`](crate::Merge), which has an example.
#[derive(Debug)]
pub struct Shard<'a, L> {
    pub(super) learner: &'a L,
    ids: Option<&'a [u32]>,
    classes: Option<&'a [u32]>,
}

impl<L> Clone for Shard<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for Shard<'_, L> {}

impl<'a, L> Shard<'a, L> {
    /// A learner whose features and classes keep their numbers.
    pub fn new(learner: &'a L) -> Self {
        Self { learner, ids: None, classes: None }
    }

    /// Its feature `j` is `ids[j]` in the merged learner. An intercept must stay at 0.
    #[must_use]
    pub fn with_ids(self, ids: &'a [u32]) -> Self {
        Self { ids: Some(ids), ..self }
    }

    /// Its class `k` is `classes[k]` in the merged learner.
    #[must_use]
    pub fn with_classes(self, classes: &'a [u32]) -> Self {
        Self { classes: Some(classes), ..self }
    }

    pub(super) fn of<M>(&self, inner: impl Fn(&'a L) -> &'a M) -> Shard<'a, M> {
        Shard { learner: inner(self.learner), ids: self.ids, classes: self.classes }
    }

    pub(super) fn id(&self, index: usize) -> usize {
        self.ids.map_or(index, |ids| ids[index] as usize)
    }

    pub(super) fn class(&self, class: usize) -> usize {
        self.classes.map_or(class, |classes| classes[class] as usize)
    }
}

impl Shard<'_, AutoLearner> {
    /// The number of outputs that the merged learner needs for this one's.
    pub(super) fn outputs(&self) -> usize {
        (0..self.learner.ensemble.outputs()).map(|it| self.class(it) + 1).max().unwrap_or(1)
    }

    pub(super) fn check(&self, start: Option<&AutoLearner>) -> Result<()> {
        let own = &self.learner.ensemble;
        let most_classes = if own.settings.softmax { MAX_CLASSES } else { 1 };
        if !are_distinct(self.ids, own.features.dimension(), MAX_DIMENSION)
            || (own.settings.intercept && self.id(0) != 0)
            || !are_distinct(self.classes, own.outputs(), most_classes)
        {
            return Err(Error::Incompatible("each feature and each class needs its own number"));
        }
        if start.is_some_and(|start| !self.went_on_from(start)) {
            return Err(Error::Incompatible("a learner did not go on from the start"));
        }
        Ok(())
    }

    fn went_on_from(&self, start: &AutoLearner) -> bool {
        let (own, earlier) = (&self.learner.ensemble, &start.ensemble);
        let has_same_origins = own.labels.base == earlier.labels.base
            && own.features.origins == earlier.features.origins;
        own.labels.rows >= earlier.labels.rows
            && own.features.dimension() >= earlier.features.dimension()
            && own.outputs() >= earlier.outputs()
            && (0..earlier.features.dimension()).all(|index| self.id(index) == index)
            && (earlier.labels.rows == 0 || (0..earlier.outputs()).all(|it| self.class(it) == it))
            && (has_same_origins || start.warm_up.is_some())
    }
}

/// Whether there are at least `count` numbers, and those differ and are below `limit`.
fn are_distinct(numbers: Option<&[u32]>, count: usize, limit: usize) -> bool {
    let Some(numbers) = numbers else { return true };
    let Some(mut used) = numbers.get(..count).map(<[u32]>::to_vec) else { return false };
    used.sort_unstable();
    used.is_sorted_by(|left, right| left < right) && used.iter().all(|&it| (it as usize) < limit)
}
