//! What a learner answered for a row whose label comes later.

use serde::{Deserialize, Serialize};

use crate::labels::normalized_loss::PerMember;

/// The prediction that was served for a row, with each member's part in it.
///
/// When labels come late, a member that forgets fast looks best on the row that follows the last
/// label, and is poor on the row that was served. So keep this until the label comes, and give it to
/// [`AutoLearner::learn_served`](crate::AutoLearner::learn_served).
///
/// ```
/// use std::collections::VecDeque;
///
/// use regretless_geometry::Row;
/// use regretless_oracles::Loss;
/// use regretless_untuned::AutoLearner;
///
/// let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true).with_drift(true);
/// let (row, mut waiting) = (Row::new(&[0], &[1.0])?, VecDeque::new());
/// for hour in 0..2000 {
///     waiting.push_back((learner.serve(row), 100.0 + f64::from(hour % 24)));
///     // Labels are twelve hours late.
///     if let Some((served, label)) = (hour >= 12).then(|| waiting.pop_front()).flatten() {
///         learner.learn_served(row, &Loss::SQUARED.at(label), &served)?;
///     }
/// }
/// assert!((learner.serve(row).margin() - 111.5).abs() < 3.0);
/// # Ok::<(), regretless_untuned::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Served {
    /// Each output's.
    pub(crate) margins: Vec<f64>,
    /// The whole margins of each group's members.
    pub(crate) members: Vec<PerMember>,
}

impl Served {
    /// The margin that `predict` gave. Under softmax, it is the first class's.
    pub fn margin(&self) -> f64 {
        self.margins.first().copied().unwrap_or(0.0)
    }

    /// The margin of each class that was known then, or the only margin.
    pub fn margins(&self) -> &[f64] {
        &self.margins
    }
}
