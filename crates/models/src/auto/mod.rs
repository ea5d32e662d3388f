//! The untuned default: nine learners run side by side, and a mixture of them predicts.
//!
//! Seven are [`lanes`] that give each feature its own step. Two are [`coupled`]: they also learn
//! how features move together, and serve while there are few. Every member takes the implicit step
//! that its [`lesson`] sets, and the [`mixer`] weighs them. `docs/untuned-default.md` has the
//! formulas.

mod coupled;
mod filter;
mod lanes;
mod lesson;
mod logistic;
mod mixer;
mod saved;
mod slot;

use regretless_divergences::ScalarLoss;
use regretless_geometry::{Result, Row};
use regretless_numerics::vectorized;
use regretless_oracles::{Labelled, Loss};
use serde::{Deserialize, Serialize};

use self::coupled::{Coupled, FILTERS};
use self::lanes::Lanes;
use self::lesson::{Course, Probes};
use self::mixer::Mixer;
use self::slot::LANES;

/// The lanes come first, then the filters.
const MEMBERS: usize = LANES + FILTERS;
/// Nothing is measured in a smaller unit than this, which keeps every weight finite.
const LEAST_SCALE: f64 = 1e-100;

/// A linear model that needs no step size, and is blind to the units of features and of labels.
///
/// It runs AdaGrad and Newton learners with a range of steps, all implicit, and its weights are a
/// mean of theirs that favours whichever has been predicting well. A row costs time in proportion
/// to its non-zeros, and a feature takes 64 bytes.
///
/// If the rows have an intercept, say so with [`with_intercept`](Self::with_intercept).
///
/// ```
/// use regretless_geometry::Row;
/// use regretless_models::AutoLearner;
/// use regretless_oracles::Loss;
///
/// // A price that starts at 50,000 and gains 300 a year.
/// let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true);
/// for sale in 0..1000 {
///     let year = f64::from(2000 + sale % 25);
///     let price = 50_000.0 + 300.0 * (year - 2000.0);
///     learner.learn(Row::new(&[0, 1], &[1.0, year])?, &Loss::SQUARED.at(price))?;
/// }
/// assert!((learner.weights()[1] - 300.0).abs() < 1.0);
/// assert!((learner.predict(Row::new(&[0, 1], &[1.0, 2030.0])?) - 59_000.0).abs() < 10.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved")]
pub struct AutoLearner {
    course: Course,
    mixer: Mixer,
    lanes: Lanes,
    coupled: Option<Coupled>,
}

impl AutoLearner {
    /// A learner whose weights are all 0, for rows with no intercept.
    pub fn new(loss: Loss) -> Self {
        Self {
            course: Course::new(loss),
            mixer: Mixer::new(),
            lanes: Lanes::new(false),
            coupled: Some(Coupled::default()),
        }
    }

    /// A new learner for the same loss. If `intercept`, each row that it learns must start with
    /// feature 0 at value 1, and in return it is not slowed by features or labels far from 0.
    #[must_use]
    pub fn with_intercept(self, intercept: bool) -> Self {
        let mut learner = Self::new(self.course.loss);
        learner.course.intercept = intercept;
        Self { lanes: Lanes::new(intercept), ..learner }
    }

    /// Learns from one row, and returns the margin that it predicted before it saw the label.
    ///
    /// That is [`predict`](Self::predict) to single precision, unless a value lies beyond those
    /// that its feature has had: the learner then first shrinks the feature's weight to suit.
    /// Row weights count relative to their mean, and a row of weight 0 changes nothing.
    ///
    /// # Errors
    ///
    /// If `loss` is not the learner's, its label, offset or weight is NaN or beyond
    /// [`Row::VALUE_LIMIT`], its weight is negative, a promised intercept is missing, or there is
    /// no room for the row's features (2²⁸ at most). The learner is then unchanged.
    pub fn learn(&mut self, row: Row<'_>, loss: &Labelled) -> Result<f64> {
        self.course.check(row, loss)?;
        if loss.weight() == 0.0 {
            return Ok(self.predict(row));
        }
        self.lanes.make_room(row)?;
        vectorized(
            usize::MAX,
            #[inline(always)]
            || self.play(row, loss),
        )
    }

    /// One round, on input that has been checked.
    #[inline(always)]
    fn play(&mut self, row: Row<'_>, loss: &Labelled) -> Result<f64> {
        let mut probes = Probes::default();
        self.lanes.probe(row, &self.course.spreads, &mut probes);
        if let Some(coupled) = &mut self.coupled {
            let share = self.mixer.shares()[LANES..].iter().sum();
            let stays = coupled.earns_its_cost(self.lanes.dimension(), share)
                && coupled.probe(row, self.course.intercept, &mut probes);
            if !stays {
                self.coupled = None;
                self.mixer.keep_first(LANES);
            }
        }
        let mixed = self.mixer.mix(&probes.margins);
        let prediction = self.course.base + mixed;

        let lesson = self.course.lesson(loss);
        let steps = lesson.steps(&probes, self.mixer.members(), &mut self.course.spreads)?;
        self.lanes.prefetch(row.upcoming());
        self.mixer.update(&probes.margins, mixed, lesson.loss.slope(mixed));
        self.lanes.step(row, &steps, lesson.loss.label());
        if let Some(coupled) = &mut self.coupled {
            coupled.step(&steps);
        }
        Ok(prediction)
    }

    /// The margin `⟨weights, row⟩`. A feature that has not been seen counts as 0.
    pub fn predict(&self, row: Row<'_>) -> f64 {
        row.entries().fold(0.0, |sum, (index, value)| sum + value * self.weight(index))
    }

    /// The weight of each feature, by id.
    pub fn weights(&self) -> Vec<f64> {
        (0..self.lanes.dimension()).map(|index| self.weight(index)).collect()
    }

    #[inline]
    fn weight(&self, index: usize) -> f64 {
        let shares = self.mixer.shares();
        let base = if index == 0 { self.course.base } else { 0.0 };
        let coupled = self.coupled.as_ref().map_or(0.0, |coupled| coupled.weight(index, shares));
        base + self.lanes.weight(index, shares) + coupled
    }
}

/// A buffer that is reused from row to row, and is no part of a learner's state.
#[derive(Clone, Debug, Default)]
struct Buffer<T>(Vec<T>);

impl<T> PartialEq for Buffer<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn within(value: f64, least: f64, most: f64) -> bool {
    (least..=most).contains(&value)
}
