//! The certificate: a bound on regret against every point of a set at once.

use regretless_algorithms::{Learner, Outcome};
use regretless_divergences::ElasticNet;
use regretless_geometry::{Bounded, Radial, Result, Row, Vector};
use regretless_numerics::{Finite, table};
use serde::{Deserialize, Serialize};

use crate::linear_minimum::least_value;

/// `C_T = Σ⟨g_t, x_t⟩ + σ(−g_{1:T})`, where `σ` is a set's support function.
///
/// For convex losses, regret against every point of the set is at most `C_T`, whatever the learner
/// did. It takes `O(d)` memory, and `O(non-zeros)` time for a sparse row.
///
/// ```
/// use regretless_analysis::Certificate;
/// use regretless_geometry::BoxSet;
///
/// let mut certificate = Certificate::new(1);
/// certificate.record(&[0.5], &[2.0])?; // paid 1, where −1 would have paid −2
/// assert_eq!(certificate.value(&BoxSet::cube(1.0)?)?, 3.0);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Certificate<V = Vec<f64>> {
    rounds: u64,
    /// `Σ⟨g_t, x_t⟩`.
    played: Finite,
    gradient_sum: V,
}

impl<V> Certificate<V> {
    /// The number of rounds recorded.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The sum of the gradients.
    pub fn gradient_sum(&self) -> &V {
        &self.gradient_sum
    }

    /// Checked apart from [`Self::end_round`], so that a refused round changes nothing.
    #[inline]
    fn played_with(&self, amount: f64) -> Result<Finite> {
        Ok(Finite::new("the sum of ⟨g, x⟩", self.played.get() + amount)?)
    }

    #[inline]
    fn end_round(&mut self, played: Finite) {
        self.played = played;
        self.rounds = self.rounds.saturating_add(1);
    }
}

impl Certificate {
    /// The certificate of no rounds, for dense points. Sparse rows extend the dimension as needed.
    pub fn new(dimension: usize) -> Self {
        Self { rounds: 0, played: Finite::ZERO, gradient_sum: vec![0.0; dimension] }
    }

    /// Records a round: the point played, and a subgradient of the loss there.
    ///
    /// # Errors
    ///
    /// If either has the wrong length or an invalid entry. Nothing is recorded then.
    pub fn record(&mut self, point: &[f64], gradient: &[f64]) -> Result<()> {
        self.gradient_sum.check("the point", point)?;
        self.gradient_sum.check("the gradient", gradient)?;
        self.end_round(self.played_with(gradient.dot(point))?);
        self.gradient_sum.add_scaled(1.0, gradient);
        Ok(())
    }

    /// Records a round of a linear model, from what a `RowLearner` returned.
    ///
    /// # Errors
    ///
    /// If the sums overflow. Nothing is recorded then.
    #[inline]
    pub fn record_row(&mut self, row: Row<'_>, outcome: Outcome) -> Result<()> {
        let played = self.played_with(outcome.slope() * outcome.prediction())?;
        table::grow(&mut self.gradient_sum, row.dimension(), 0.0)?;
        self.end_round(played);
        let (sums, mut upcoming) = (&mut self.gradient_sum[..], row.upcoming().iter());
        // The loads are spread out, as a burst of them would hold up the additions.
        for (index, value) in row.entries() {
            if let Some(&later) = upcoming.next() {
                table::prefetch(sums, later as usize);
            }
            sums[index] += outcome.slope() * value;
        }
        table::prefetch_each(sums, upcoming.as_slice());
        Ok(())
    }

    /// `C_T` for `set`.
    ///
    /// # Errors
    ///
    /// If the set is of another dimension, or its support function fails.
    pub fn value(&self, set: &(impl Bounded + ?Sized)) -> Result<f64> {
        self.value_with_penalty(set, ElasticNet::ZERO, 0.0)
    }

    /// The certificate for losses that each include `penalty`, of which the learner paid `paid` in
    /// all. The recorded gradients are those of the rest of the loss.
    ///
    /// # Errors
    ///
    /// As [`Self::value`].
    pub fn value_with_penalty(
        &self,
        set: &(impl Bounded + ?Sized),
        penalty: ElasticNet,
        paid: f64,
    ) -> Result<f64> {
        Ok(self.played.get() + paid
            - least_value(set, &self.gradient_sum, penalty, self.rounds as f64)?)
    }

    /// The point `v` of `set` against which the linearized regret is `C_T`. Each linearized bound,
    /// evaluated at `v`, is at least `C_T`.
    ///
    /// # Errors
    ///
    /// As [`Self::value`].
    pub fn hardest_comparator(&self, set: &(impl Bounded + ?Sized)) -> Result<Vec<f64>> {
        let mut comparator = self.gradient_sum.origin();
        set.minimize_linear(&self.gradient_sum, &mut comparator)?;
        Ok(comparator)
    }
}

/// In a sparse or kernel space, the set is a ball.
impl<V: Vector<Owned = V>> Certificate<V> {
    /// The certificate of no rounds, in the space of `point`.
    pub fn in_space_of(point: &V) -> Self {
        Self { rounds: 0, played: Finite::ZERO, gradient_sum: point.origin() }
    }

    /// As [`Certificate::record`].
    ///
    /// # Errors
    ///
    /// If either vector is of another space or invalid. Nothing is recorded then.
    pub fn record_vectors(&mut self, point: &V, gradient: &V) -> Result<()> {
        self.gradient_sum.check("the point", point)?;
        self.gradient_sum.check("the gradient", gradient)?;
        self.end_round(self.played_with(gradient.dot(point))?);
        self.gradient_sum.add_scaled(1.0, gradient);
        Ok(())
    }

    /// `C_T` for `ball`.
    pub fn value_on_ball(&self, ball: &impl Radial) -> f64 {
        let length = self.gradient_sum.length();
        self.played.get() + if length > 0.0 { ball.radius() * length } else { 0.0 }
    }
}

/// Any dense learner, with a [`Certificate`] kept beside it. See the [front page](crate) for an
/// example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certified<L> {
    learner: L,
    certificate: Certificate,
}

impl<L: Learner<Point = [f64]>> Certified<L> {
    /// Certifies the rounds from now on.
    pub fn new(learner: L) -> Self {
        Self { certificate: Certificate::new(learner.point().len()), learner }
    }

    /// The certificate so far.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// The learner inside.
    pub fn learner(&self) -> &L {
        &self.learner
    }
}

impl<L: Learner<Point = [f64]>> Learner for Certified<L> {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        self.learner.point()
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        self.update_delayed(gradient, 0)
    }

    /// With a delay, the certificate covers the gradients in their order of arrival.
    fn update_delayed(&mut self, gradient: &[f64], delay: u64) -> Result<()> {
        let sum = &self.certificate.gradient_sum;
        sum.check("the point", self.learner.point())?;
        sum.check("the gradient", gradient)?;
        let played = self.certificate.played_with(gradient.dot(self.learner.point()))?;
        self.learner.update_delayed(gradient, delay)?;
        self.certificate.gradient_sum.add_scaled(1.0, gradient);
        self.certificate.end_round(played);
        Ok(())
    }
}
