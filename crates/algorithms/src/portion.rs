//! What the merges of all named methods have in common.

use regretless_geometry::{Error, Result};

use crate::Rate;
use crate::limits::MAX_SPARSE_DIMENSION;

pub(crate) const UNLIKE: Error = Error::Incompatible("the learners to merge run other methods");

/// A learner of one shard, for [`SparseLearner::merged`](crate::SparseLearner::merged) or
/// [`Engine::merged`](crate::Engine::merged).
#[derive(Debug)]
pub struct Portion<'a, L> {
    pub(crate) learner: &'a L,
    ids: Option<&'a [u32]>,
    own_rounds: u64,
}

impl<'a, L> Portion<'a, L> {
    /// A learner whose rounds are all its own, and whose coordinates keep their places.
    pub fn new(learner: &'a L) -> Self {
        Self { learner, ids: None, own_rounds: u64::MAX }
    }

    /// Its coordinate `j` is `ids[j]` in the merged learner.
    #[must_use]
    pub fn with_ids(self, ids: &'a [u32]) -> Self {
        Self { ids: Some(ids), ..self }
    }

    /// Only its last `rounds` are its own. The earlier ones are those of a start that all share.
    #[must_use]
    pub fn with_own_rounds(self, rounds: u64) -> Self {
        Self { own_rounds: rounds, ..self }
    }

    pub(crate) fn of<M>(&self, learner: &'a M) -> Portion<'a, M> {
        Portion { learner, ids: self.ids, own_rounds: self.own_rounds }
    }

    fn id(&self, index: usize) -> usize {
        self.ids.map_or(index, |ids| ids[index] as usize)
    }
}

/// How much each of some portions counts.
pub(crate) struct Pool<'a, L> {
    /// Each with its share of the rounds that are one's own.
    portions: Vec<(&'a Portion<'a, L>, f64)>,
    /// Those of all, with a shared start counted once.
    pub(crate) rounds: u64,
    /// Their share of what the portions have counted between them.
    distinct: f64,
    pub(crate) dimension: usize,
}

impl<'a, L> Pool<'a, L> {
    /// `size` gives a learner's rounds and its dimension.
    pub(crate) fn new(
        portions: &'a [Portion<'a, L>],
        size: impl Fn(&L) -> (u64, usize),
    ) -> Result<Self> {
        let first = portions.first().ok_or(Error::Incompatible("there is no learner to merge"))?;
        let own = |it: &Portion<'_, L>| it.own_rounds.min(size(it.learner).0);
        let added = portions.iter().map(own).fold(0, u64::saturating_add);
        let rounds = added.saturating_add(size(first.learner).0 - own(first));
        let counted: f64 = portions.iter().map(|it| size(it.learner).0 as f64).sum();
        let mut dimension = 0;
        for portion in portions {
            let length = size(portion.learner).1;
            let known = (0..length).take(portion.ids.map_or(length, <[u32]>::len));
            let mut ids: Vec<_> = known.map(|index| portion.id(index)).collect();
            ids.sort_unstable();
            ids.dedup();
            dimension = dimension.max(ids.last().map_or(0, |last| last + 1));
            if ids.len() < length || dimension > MAX_SPARSE_DIMENSION {
                return Err(Error::Incompatible("each coordinate needs its own id, below 2^28"));
            }
        }
        let share = |it| {
            if added == 0 { (portions.len() as f64).recip() } else { own(it) as f64 / added as f64 }
        };
        let portions = portions.iter().map(|it| (it, share(it))).collect();
        Ok(Self { portions, rounds, distinct: rounds as f64 / counted.max(1.0), dimension })
    }

    pub(crate) fn first(&self) -> &'a L {
        self.portions[0].0.learner
    }

    /// The first learner's rate, as it is after the rounds and the gradients of all.
    pub(crate) fn rate(&self, rate: impl Fn(&L) -> Rate) -> Result<Rate> {
        let growths = self.portions.iter().map(|(it, _)| rate(it.learner).growth());
        rate(self.first()).after(self.rounds, self.distinct.sqrt() * growths.fold(0.0, f64::hypot))
    }

    /// The mean of the learners' vectors, by their rounds.
    pub(crate) fn mean(&self, vector: impl Fn(&L) -> Vec<f64>) -> Vec<f64> {
        let mut mean = vec![0.0; self.dimension];
        for (portion, share) in &self.portions {
            for (index, entry) in vector(portion.learner).into_iter().enumerate() {
                mean[portion.id(index)] += share * entry;
            }
        }
        mean
    }

    /// The mean of their points, with each coordinate weighted by its `Σ g_j²`, and the roots of the
    /// pooled sums. `entries` gives each coordinate of a point with the root of its own sum.
    pub(crate) fn precision_mean(
        &self,
        entries: impl Fn(&L) -> Vec<(f64, f64)>,
    ) -> (Vec<f64>, Vec<f64>) {
        let (mut mean, mut roots, mut largest) = (
            vec![0.0; self.dimension],
            vec![0.0_f64; self.dimension],
            vec![0.0_f64; self.dimension],
        );
        for (portion, _) in &self.portions {
            for (index, (entry, root)) in entries(portion.learner).into_iter().enumerate() {
                let id = portion.id(index);
                (roots[id], largest[id]) = (roots[id].hypot(root), largest[id].max(root));
                if root > 0.0 {
                    mean[id] += (root / roots[id]).powi(2) * (entry - mean[id]);
                }
            }
        }
        // A coordinate that only one shard has met was not in their start.
        let counted = roots
            .iter()
            .zip(largest)
            .map(|(root, largest)| largest.max(self.distinct.sqrt() * root));
        (mean, counted.collect())
    }
}
