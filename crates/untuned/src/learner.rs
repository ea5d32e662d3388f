//! The learner as programs see it.

use std::borrow::Cow;

use regretless_algorithms::{Charge, Scored, Scorer};
use regretless_divergences::ElasticNet;
use regretless_geometry::{Error, Result, Row};
use regretless_numerics::check;
use regretless_oracles::{Labelled, Loss};

use crate::{
    ensemble::Ensemble, labels::target::Target, outliers::Outliers,
    pooled::temperatures::Temperatures, quick::SCALE_LANE, served::Served, settings::Settings,
    warm_up::WarmUp,
};

pub(crate) const MAX_DIMENSION: usize = 1 << 28;
pub(crate) const LARGEST_START: f64 = 1e200;

/// A linear model that needs no step size, and is blind to the units of features and of labels.
///
/// It runs AdaGrad and Newton learners with a range of steps, all implicit, and its weights are a
/// mean of theirs that favours whichever has been predicting well. No single value, label or row
/// weight can move it far. A row costs time in proportion to its non-zeros, and a feature takes 32
/// to 80 bytes.
///
/// If the rows have an intercept, say so with [`with_intercept`](Self::with_intercept).
///
/// ```
/// use regretless_geometry::Row;
/// use regretless_oracles::Loss;
/// use regretless_untuned::AutoLearner;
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
/// # Ok::<(), regretless_untuned::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct AutoLearner {
    pub(crate) ensemble: Ensemble,
    pub(crate) warm_up: Option<WarmUp>,
}

impl AutoLearner {
    /// The number of first rows that are kept, and learned again once their statistics are known. Under a
    /// log link it keeps more, until a dozen labels have been above 0.
    pub const WARM_UP_ROWS: usize = WarmUp::ROWS;

    /// A learner whose weights are all 0, for rows with no intercept.
    pub fn new(loss: Loss) -> Self {
        Self::from_settings(Settings::new(loss))
    }

    pub(crate) fn from_settings(settings: Settings) -> Self {
        Self { ensemble: Ensemble::new(settings), warm_up: Some(WarmUp::default()) }
    }

    /// A new learner that is otherwise the same. If `intercept`, each row that it learns must start
    /// with feature 0 at value 1, and in return it is not slowed by features or labels far from 0.
    #[must_use]
    pub fn with_intercept(self, intercept: bool) -> Self {
        Self::from_settings(Settings { intercept, ..self.ensemble.settings })
    }

    /// A new learner that adds `l1·‖w‖₁ + l2·‖w‖²/2` to the loss, once or for each row. The
    /// intercept is not penalized.
    #[must_use]
    pub fn with_penalty(self, penalty: ElasticNet, charge: Charge) -> Self {
        Self::from_settings(Settings { penalty, charge, ..self.ensemble.settings })
    }

    /// A new learner that, if `drift`, supposes that the best weights move. It adds members that
    /// forget at six rates, and takes about four times the time and memory.
    #[must_use]
    pub fn with_drift(self, drift: bool) -> Self {
        Self::from_settings(Settings { drift, ..self.ensemble.settings })
    }

    /// A new learner that has these `weights`, by id, and learns what to add to them. Its priors and any
    /// penalty pull towards them, not towards 0. The other `with_` methods drop them, so call it last.
    ///
    /// ```
    /// # use {regretless_geometry::Row, regretless_oracles::Loss, regretless_untuned::AutoLearner};
    /// let learner = AutoLearner::new(Loss::SQUARED).with_start(vec![0.0, 3.0])?;
    /// assert_eq!(learner.predict(Row::new(&[1], &[2.0])?), 6.0);
    /// # Ok::<(), regretless_untuned::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a weight is NaN or beyond 10²⁰⁰, or there are more than 2²⁸.
    pub fn with_start(self, weights: Vec<f64>) -> Result<Self> {
        self.with_starts(vec![weights])
    }

    pub(crate) fn with_starts(self, mut start: Vec<Vec<f64>>) -> Result<Self> {
        for &weight in start.iter().flatten() {
            check::number(
                "a starting weight",
                "at most 1e200 in size",
                weight,
                weight.abs() <= LARGEST_START,
            )?;
        }
        let dimension = start.iter().map(Vec::len).max().unwrap_or(0);
        check::number(
            "the number of features",
            "at most 2^28",
            dimension as f64,
            dimension <= MAX_DIMENSION,
        )?;
        start.retain(|_| dimension > 0);
        let mut learner = Self::from_settings(self.ensemble.settings);
        learner.ensemble.start = start;
        learner.ensemble.make_room_for_start().map(|()| learner)
    }

    /// Learns from one row, and returns the margin that it predicted before it saw the label.
    ///
    /// That is [`predict`](Self::predict) to single precision, unless a value lies beyond those
    /// that its feature has had: the learner then shrinks the weight, or cuts the value off.
    /// Row weights count relative to their mean, and a row of weight 0 changes nothing.
    ///
    /// # Errors
    ///
    /// If `loss` is not the learner's, its label, offset or weight is NaN or beyond
    /// [`Row::VALUE_LIMIT`], its weight is negative, a promised intercept is missing, or there is
    /// no room for the row's features (2²⁸ at most). The learner is then unchanged.
    pub fn learn(&mut self, row: Row<'_>, loss: &Labelled) -> Result<f64> {
        self.play(row, loss, None)
    }

    /// What [`predict`](Self::predict) gives, in a form to keep until the row's label comes.
    pub fn serve(&self, row: Row<'_>) -> Served {
        self.ensemble.serve(row)
    }

    /// As [`learn`](Self::learn), for a row that was [served](Self::serve) earlier. The members'
    /// shares move by what they served then. It returns the served margin.
    ///
    /// # Errors
    ///
    /// As [`learn`](Self::learn), or if a learner of other settings served the row.
    pub fn learn_served(&mut self, row: Row<'_>, loss: &Labelled, served: &Served) -> Result<f64> {
        self.ensemble.check_served(served)?;
        self.play(row, loss, Some(served)).map(|_| served.margin())
    }

    /// Checks a row, and its `loss` against the learner's `own`. It makes room for the row if that has a weight.
    #[inline(always)]
    pub(crate) fn admit(&mut self, row: Row<'_>, loss: &Labelled, own: Loss) -> Result<Target> {
        let target = Target::of_loss(loss, own)?;
        self.check_row(row)?;
        if target.weight != 0.0 {
            self.ensemble.make_room(row.dimension())?;
        }
        Ok(target)
    }

    #[inline]
    fn play(&mut self, row: Row<'_>, loss: &Labelled, served: Option<&Served>) -> Result<f64> {
        let target = self.admit(row, loss, self.ensemble.settings.loss)?;
        if target.weight == 0.0 {
            return Ok(self.predict(row));
        }
        match served {
            _ if self.warm_up.as_ref().is_some_and(WarmUp::restarts_next) => {
                self.ensemble.score(row)?;
            }
            _ if self.warm_up.as_ref().is_some_and(|it| it.awaits_amounts(loss.loss())) => {
                self.ensemble.score(row)?;
                self.ensemble.labels.count(target.weight);
            }
            None => self.ensemble.play(row, &target)?,
            Some(served) => self.ensemble.play_served(row, &target, served)?,
        }
        let margin = self.ensemble.predicted()[0];
        self.look_back(row, target)?;
        Ok(margin)
    }

    /// Says that the rows from now on have each been learned `times` times before. 0 is for new rows.
    ///
    /// Call it at the start of each further pass. A row that is seen again is no new evidence, and
    /// favours the members that have memorized it. So their shares stay as they are, and each pass
    /// charges their priors once more, which lets passes converge without overfitting.
    pub fn set_repeats(&mut self, times: u32) {
        self.ensemble.repeats.0 = times > 0;
        if times > 0 {
            self.warm_up = None;
            self.ensemble.forget_weights();
            let Ensemble { groups, slots, pooled, cautious, settings, coupling, labels, .. } =
                &mut self.ensemble;
            if let Some(pooled) = pooled {
                return pooled.renew_priors(settings.intercept.into(), times);
            }
            if let Some(cautious) = cautious {
                return cautious.renew_priors(settings.intercept.into(), times);
            }
            for (at, group) in groups.iter_mut().enumerate() {
                let spared = slots.is_packed().then_some(SCALE_LANE);
                group.renew_priors(
                    (slots.of_mut(at), spared),
                    coupling,
                    (times, labels.rows),
                    settings.intercept,
                );
            }
        }
    }

    /// Lets it use up to so many `threads` on the matrix of a wide table. It learns the same with any number,
    /// and has one until told.
    pub fn set_threads(&mut self, threads: usize) {
        self.ensemble.threads.0 = threads;
    }

    /// The margin `⟨weights, row⟩`, with each of the [clipped features](Outliers::clipped_features) cut
    /// off to its bounds. A feature that has not been seen counts as 0.
    pub fn predict(&self, row: Row<'_>) -> f64 {
        self.ensemble.predict(0, row)
    }

    /// The weight of each feature, by id.
    pub fn weights(&self) -> Vec<f64> {
        self.ensemble.weights(0)
    }

    /// The values, labels and row weights that it has not believed.
    #[inline]
    pub fn outliers(&self) -> Outliers<'_> {
        Outliers::of(&self.ensemble)
    }

    /// Itself, or a copy in which every member has its lane again. Pooled members get these `temperatures`.
    pub(crate) fn in_full(&self, temperatures: Temperatures) -> Result<Cow<'_, Self>> {
        let mut full = Cow::Borrowed(self);
        if self.ensemble.slots.is_packed() || self.ensemble.cautious.is_some() {
            full.to_mut().ensemble.unpack()?;
        }
        if let Some(lone) = self.ensemble.groups[0].lone_member() {
            full.to_mut().ensemble.share_out_weights(lone);
        }
        if self.ensemble.pooled.is_some() {
            full.to_mut().ensemble.unpool(temperatures)?;
        }
        Ok(full)
    }

    #[inline(always)]
    pub(crate) fn check_row(&self, row: Row<'_>) -> Result<()> {
        if self.ensemble.settings.intercept && row.entries().next() != Some((0, 1.0)) {
            return Err(Error::Incompatible("the row must start with the intercept, 1 at index 0"));
        }
        let fits = row.dimension() <= MAX_DIMENSION;
        check::number("the number of features", "at most 2^28", row.dimension() as f64, fits)?;
        Ok(())
    }

    /// Takes note of a row that has been learned, for the statistics that are settled from time to time.
    #[inline]
    pub(crate) fn look_back(&mut self, row: Row<'_>, target: Target) -> Result<()> {
        let Some(warm_up) = &mut self.warm_up else { return self.ensemble.follow_levels(row) };
        warm_up.keep(row, target);
        if warm_up.is_due(self.ensemble.settings.loss) {
            self.ensemble = warm_up.replay(&self.ensemble)?;
        }
        if warm_up.is_over(self.ensemble.settings.loss) {
            self.warm_up = None;
        }
        Ok(())
    }
}

/// Scoring counts the row's values towards their features' scales, even if no step follows.
impl Scorer<Labelled> for AutoLearner {
    fn score<'a>(&'a mut self, row: Row<'a>) -> Result<impl Scored<Labelled> + 'a> {
        self.check_row(row)?;
        self.ensemble.make_room(row.dimension())?;
        self.ensemble.score(row)?;
        Ok(Pending { learner: self, row })
    }
}

struct Pending<'a> {
    learner: &'a mut AutoLearner,
    row: Row<'a>,
}

impl Scored<Labelled> for Pending<'_> {
    fn margin(&self) -> f64 {
        self.learner.ensemble.predicted()[0]
    }

    fn step(self, loss: &Labelled) -> Result<()> {
        let Self { learner, row } = self;
        let target = Target::of_loss(loss, learner.ensemble.settings.loss)?;
        if target.weight == 0.0 {
            return Ok(());
        }
        learner.ensemble.step(&target)?;
        learner.look_back(row, target)
    }
}
