//! The best fixed point in hindsight, with a certified gap.

mod bundle;
mod cut;
mod quasi_newton;
mod region;
mod search;

use regretless_divergences::{Diagonal, ElasticNet, Function};
use regretless_geometry::{Bounded, Error, Result};
use regretless_numerics::{NonNegative, Positive, check};

use bundle::Bundle;
use quasi_newton::QuasiNewton;
use region::Region;
use search::Search;

/// The passes that a model may at first take to halve the gap.
const FIRST_PATIENCE: u64 = 30;

/// A search for the minimum of a convex total loss over a bounded set.
///
/// Each tangent of the loss bounds the minimum from below, through the set's support function, so
/// the reported [`gap`](Comparator::gap) is certain however the search went. Evaluations are taken
/// to be the cost, and each point is chosen by minimizing a model over the set: a limited-memory
/// BFGS model for as long as that makes progress, and the largest of the tangents where kinks stop
/// it. In many dimensions kinks are slow to resolve, and [smoothing](Self::minimize_with) helps.
///
/// ```
/// use regretless_analysis::Hindsight;
/// use regretless_geometry::Simplex;
/// use regretless_oracles::Quadratic;
///
/// let total = Quadratic::isotropic(1.0, vec![1.0, 0.5, -3.0])?;
/// let best = Hindsight::new(3, 1e-12)?.minimize(&Simplex::STANDARD, &total)?;
/// assert!(best.gap() <= 1e-12 && (best.point()[0] - 0.75).abs() < 1e-6);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hindsight {
    metric: Diagonal,
    tolerance: f64,
    max_passes: u64,
    penalty: ElasticNet,
    smoothing: f64,
}

/// The best point that a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparator {
    point: Vec<f64>,
    loss: f64,
    gap: f64,
    passes: u64,
}

/// A total loss at a point, and a linear function that is nowhere above that loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evaluation {
    value: f64,
    floor: f64,
}

impl Evaluation {
    /// `value` is the loss at the point, and `floor` is the linear function there. Without
    /// smoothing the function is a tangent, and the two are equal.
    pub fn new(value: f64, floor: f64) -> Self {
        Self { value, floor }
    }
}

impl Comparator {
    /// The point.
    pub fn point(&self) -> &[f64] {
        &self.point
    }

    /// Its total loss, with any penalty.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// No point of the set has a total loss more than this below [`Self::loss`]. It exceeds the
    /// tolerance if the passes ran out.
    pub fn gap(&self) -> f64 {
        self.gap
    }

    /// How many times the loss was evaluated.
    pub fn passes(&self) -> u64 {
        self.passes
    }
}

impl Hindsight {
    /// A search in `dimension` dimensions, which stops at a gap of `tolerance` or after 5,000 passes.
    ///
    /// # Errors
    ///
    /// If `tolerance` is negative or not finite.
    pub fn new(dimension: usize, tolerance: f64) -> Result<Self> {
        let (metric, tolerance) = (
            Diagonal::new(vec![1.0; dimension])?,
            NonNegative::new("the tolerance", tolerance)?.get(),
        );
        Ok(Self { metric, tolerance, max_passes: 5000, penalty: ElasticNet::ZERO, smoothing: 0.0 })
    }

    /// The same search, with another limit on evaluations of the loss.
    #[must_use]
    pub fn with_max_passes(self, max_passes: u64) -> Self {
        Self { max_passes, ..self }
    }

    /// The same search, told the loss's rough curvature along each coordinate, up to one factor.
    /// For a linear model, pass each feature's sum of squares. A 0 counts as the least of the others.
    ///
    /// # Errors
    ///
    /// Unless there is one finite number for each coordinate, and none is negative.
    pub fn with_curvatures(mut self, mut curvatures: Vec<f64>) -> Result<Self> {
        check::non_negative("the curvatures", &curvatures)?;
        let known = || curvatures.iter().copied().filter(|&curvature| curvature > 0.0);
        let least = known().reduce(f64::min).unwrap_or(1.0);
        let largest = known().fold(least, f64::max);
        for curvature in &mut curvatures {
            *curvature = curvature.max(least) / largest;
        }
        self.metric.set_curvatures(&curvatures)?;
        Ok(self)
    }

    /// The same search, for the loss plus `weight` times `penalty`.
    ///
    /// # Errors
    ///
    /// If `weight` is negative or not finite.
    pub fn with_penalty(self, penalty: ElasticNet, weight: f64) -> Result<Self> {
        let weight = NonNegative::new("the penalty's weight", weight)?.get();
        Ok(Self { penalty: ElasticNet::new(weight * penalty.l1(), weight * penalty.l2())?, ..self })
    }

    /// The same search, whose first request to [`Self::minimize_with`]'s closure is this smoothing.
    ///
    /// # Errors
    ///
    /// Unless `smoothing` is positive and finite.
    pub fn with_smoothing(self, smoothing: f64) -> Result<Self> {
        Ok(Self { smoothing: Positive::new("the smoothing", smoothing)?.get(), ..self })
    }

    /// Minimizes `total`, a convex function that is finite at the set's point nearest the origin.
    ///
    /// # Errors
    ///
    /// If the function or the set fails, or is of another dimension.
    pub fn minimize(
        &self,
        set: &(impl Bounded + ?Sized),
        total: &(impl Function + ?Sized),
    ) -> Result<Comparator> {
        self.minimize_with(set, |point, _, slope| {
            let value = total.value(point)?;
            if value.is_finite() {
                total.subgradient(point, slope)?;
            }
            Ok(Evaluation::new(value, value))
        })
    }

    /// Minimizes a loss that a closure evaluates, such as one that streams a file.
    ///
    /// `evaluate(point, smoothing, slope)` adds a subgradient into `slope`, which starts as zeros.
    /// If the loss has kinks it should use the gradient of its Moreau envelope at `smoothing`,
    /// which the search lowers as it goes.
    ///
    /// # Errors
    ///
    /// As [`Self::minimize`], or the closure's error.
    pub fn minimize_with<E: From<Error>>(
        &self,
        set: &(impl Bounded + ?Sized),
        mut evaluate: impl FnMut(&[f64], f64, &mut [f64]) -> Result<Evaluation, E>,
    ) -> Result<Comparator, E> {
        let diameter = set.diameter(self.metric.curvatures().len())?;
        check::number("the set's diameter", "finite", diameter, diameter.is_finite())
            .map_err(Error::from)?;
        let region = Region { set: &set, metric: &self.metric, penalty: self.penalty };
        let mut search = Search::start(self, region, &mut evaluate)?;
        let size = region.crossing_size(&search.best().slope)?;
        let (mut smooth, mut kinked) =
            (QuasiNewton::new(size), Bundle::new(size, search.best().cut()));
        // The two models take turns, each for as long as it makes progress, with growing patience.
        let mut patience = FIRST_PATIENCE;
        while search.is_progressing(u64::MAX) {
            smooth.run(&mut search, patience)?;
            kinked.run(&mut search, patience)?;
            patience = patience.saturating_mul(2);
        }
        Ok(search.finish())
    }
}
