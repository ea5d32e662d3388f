//! The learner for many classes.

use regretless_algorithms::Charge;
use regretless_divergences::ElasticNet;
use regretless_geometry::{Result, Row};
use regretless_oracles::Loss;

use crate::labels::target::{MAX_CLASSES, Target};
use crate::settings::Settings;
use crate::{AutoLearner, Buffer, Outliers, Served};

/// An [`AutoLearner`] for many classes, with a margin `m_k = ⟨w_k, row⟩` for each.
///
/// ```text
/// p_k = exp(m_k) / Σ_j exp(m_j)        loss = −ln p_y        ∂loss/∂m_k = p_k − [k = y]
/// ```
///
/// Classes are numbered from 0, and a new one may appear at any time, with weights of 0. They share
/// the features' statistics and the mixer. A row costs time in proportion to classes times
/// non-zeros, and a feature takes 64 bytes for each class. On sparse rows such as text, with no penalty
/// and no drift, the classes pool their step sizes, and it takes 16.
///
/// ```
/// use regretless_geometry::Row;
/// use regretless_untuned::SoftmaxLearner;
///
/// // Cold, mild or hot, by the temperature in kelvins.
/// let mut learner = SoftmaxLearner::new().with_intercept(true);
/// for day in 0..900_u32 {
///     let kelvins = 270 + day * 7 % 45;
///     let class = (kelvins as usize - 270) / 15;
///     learner.learn(Row::new(&[0, 1], &[1.0, kelvins.into()])?, class, 1.0)?;
/// }
/// let margins: Vec<f64> = learner.predict(Row::new(&[0, 1], &[1.0, 292.0])?).collect();
/// assert!(margins[1] > margins[0] && margins[1] > margins[2]);
/// # Ok::<(), regretless_untuned::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SoftmaxLearner {
    pub(crate) inner: AutoLearner,
    margins: Buffer<Vec<f64>>,
}

impl Default for SoftmaxLearner {
    fn default() -> Self {
        Self::new()
    }
}

impl SoftmaxLearner {
    /// The most classes that it takes.
    pub const MAX_CLASSES: usize = MAX_CLASSES;

    /// A learner of one class, for rows with no intercept.
    pub fn new() -> Self {
        let settings = Settings { softmax: true, ..Settings::new(Loss::LOGISTIC) };
        Self::around(AutoLearner::from_settings(settings))
    }

    pub(crate) fn around(inner: AutoLearner) -> Self {
        Self { inner, margins: Buffer::default() }
    }

    /// As [`AutoLearner::with_intercept`].
    #[must_use]
    pub fn with_intercept(self, intercept: bool) -> Self {
        Self::around(self.inner.with_intercept(intercept))
    }

    /// As [`AutoLearner::with_penalty`], on the weights of every class.
    #[must_use]
    pub fn with_penalty(self, penalty: ElasticNet, charge: Charge) -> Self {
        Self::around(self.inner.with_penalty(penalty, charge))
    }

    /// As [`AutoLearner::with_drift`].
    #[must_use]
    pub fn with_drift(self, drift: bool) -> Self {
        Self::around(self.inner.with_drift(drift))
    }

    /// As [`AutoLearner::with_start`], with the `weights` of each of the first classes. It then never pools.
    ///
    /// # Errors
    ///
    /// As there, or if there are more than [`Self::MAX_CLASSES`].
    pub fn with_start(self, weights: Vec<Vec<f64>>) -> Result<Self> {
        Target::of_class(weights.len().saturating_sub(1), 1.0)?;
        self.inner.with_starts(weights).map(Self::around)
    }

    /// Learns from one row of this class and weight, and returns the margins that it predicted
    /// before it saw the class. A new class is among them, with the margin 0. A row of weight 0
    /// teaches nothing.
    ///
    /// # Errors
    ///
    /// As [`AutoLearner::learn`], or if the class is not below [`Self::MAX_CLASSES`].
    pub fn learn(&mut self, row: Row<'_>, class: usize, weight: f64) -> Result<&[f64]> {
        self.play(row, class, weight, None)?;
        Ok(&self.margins.0)
    }

    /// As [`AutoLearner::serve`].
    pub fn serve(&self, row: Row<'_>) -> Served {
        self.inner.serve(row)
    }

    /// As [`AutoLearner::learn_served`]. It returns the served margins, and 0 for each newer class.
    ///
    /// # Errors
    ///
    /// As [`learn`](Self::learn), or if a learner of other settings served the row.
    pub fn learn_served(
        &mut self,
        row: Row<'_>,
        class: usize,
        weight: f64,
        served: &Served,
    ) -> Result<&[f64]> {
        self.inner.ensemble.check_served(served)?;
        self.play(row, class, weight, Some(served))?;
        let (known, newer) = self.margins.0.split_at_mut(served.margins.len());
        known.copy_from_slice(&served.margins);
        newer.fill(0.0);
        Ok(&self.margins.0)
    }

    #[inline]
    fn play(
        &mut self,
        row: Row<'_>,
        class: usize,
        weight: f64,
        served: Option<&Served>,
    ) -> Result<()> {
        let target = Target::of_class(class, weight)?;
        self.inner.check_row(row)?;
        let (ensemble, margins) = (&mut self.inner.ensemble, &mut self.margins.0);
        ensemble.make_outputs(class + 1)?;
        margins.clear();
        if weight == 0.0 {
            margins.extend((0..ensemble.outputs()).map(|class| ensemble.predict(class, row)));
        } else {
            ensemble.make_room(row.dimension())?;
            match served {
                None => ensemble.play(row, &target)?,
                Some(served) => ensemble.play_served(row, &target, served)?,
            }
            margins.extend(ensemble.predicted());
            self.inner.look_back(row, target)?;
        }
        Ok(())
    }

    /// As [`AutoLearner::centre`].
    ///
    /// # Errors
    ///
    /// As there.
    pub fn centre(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
        self.inner.centre(feature, numbers)
    }

    /// As [`AutoLearner::note_blanks`].
    pub fn note_blanks(&mut self, features: &[u32], rows: usize) {
        self.inner.note_blanks(features, rows);
    }

    /// As [`AutoLearner::set_repeats`].
    pub fn set_repeats(&mut self, times: u32) {
        self.inner.set_repeats(times);
    }

    /// The margin of each class, as [`AutoLearner::predict`] gives one.
    pub fn predict(&self, row: Row<'_>) -> impl ExactSizeIterator<Item = f64> {
        (0..self.classes()).map(move |class| self.inner.ensemble.predict(class, row))
    }

    /// One more than the largest class that it has met.
    pub fn classes(&self) -> usize {
        self.inner.ensemble.outputs()
    }

    /// One more than the largest feature that it has met.
    pub fn dimension(&self) -> usize {
        self.inner.ensemble.features.dimension()
    }

    /// For each class, the weight of each feature.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = Vec<f64>> {
        (0..self.classes()).map(|class| self.inner.ensemble.weights(class))
    }

    /// As [`AutoLearner::outliers`].
    #[inline]
    pub fn outliers(&self) -> Outliers<'_> {
        self.inner.outliers()
    }
}
