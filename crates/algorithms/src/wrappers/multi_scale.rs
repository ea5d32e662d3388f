//! A mixture of learners whose points differ in size by orders of magnitude.

use regretless_divergences::Function;
use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::{NonNegative, Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use crate::Learner;
use crate::saved::{STATE_LIMIT, require};

/// A [`Mixture`](crate::Mixture) for the whole space, where a member with too long a step strays far.
/// Such a member has little weight from the start, and does not slow the choice among the others.
///
/// The weights are those of [`PolynomialWeights`](crate::PolynomialWeights), with a look ahead. Let
/// `r_k` be a round's regret against member `k`, and `B_k` the largest that `G·‖x_k − x‖` has been,
/// for the longest gradient `G` and the last point played `x`. With `h_k² = B_k² + Σ r_k²`, weights
/// follow `max(R_k, 0)/h_k²`, or `1/h_k²` while no `R_k` is positive, and
///
/// ```text
/// R_k ← max(R_k + r_k, −√Σ r_k²)
/// regret_k ≤ h_k·√Φ,    Φ = Σ_j Σ_t r_jt²/h_jt²
/// ```
///
/// [`Self::update_on`] lets each member learn from its own gradient, as it would alone, so the
/// mixture ends near the best of them. [`Learner::update`] shares one gradient, as `Mixture` does.
/// That is cheaper, but inherits only the members' bounds, and not their luck.
///
/// ```
/// use regretless_algorithms::{Learner, MultiScaleMixture, methods};
/// use regretless_divergences::Closures;
/// use regretless_geometry::Whole;
///
/// let members = (-6..6).map(|power| methods::adagrad(Whole, 1, 10f64.powi(power)));
/// let mut learner = MultiScaleMixture::new(members.collect::<Result<_, _>>()?)?;
/// let loss = Closures::new(|x| (x[0] - 0.7).abs(), |x, g| g[0] = (x[0] - 0.7).signum());
/// for _ in 0..2000 {
///     learner.update_on(&loss)?;
/// }
/// assert!((learner.point()[0] - 0.7).abs() < 0.01);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved<L>", bound(deserialize = "L: Learner<Point = [f64]> + Deserialize<'de>"))]
pub struct MultiScaleMixture<L> {
    members: Vec<L>,
    records: Vec<Record>,
    /// `G` and `Φ`.
    longest_gradient: f64,
    potential: f64,
    #[serde(skip)]
    weights: Vec<f64>,
    #[serde(skip)]
    point: Vec<f64>,
    /// Holds the members through an update, which any of them may refuse.
    #[serde(skip)]
    backup: Vec<L>,
}

/// `R_k`, `√Σ r_k²` and `B_k`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Record {
    regret: f64,
    root: f64,
    reach: f64,
}

impl Record {
    /// `h_k`, kept above 0 so that it can be divided by.
    fn size(self) -> f64 {
        self.root.hypot(self.reach).max(f64::MIN_POSITIVE)
    }
}

impl<L: Learner<Point = [f64]>> MultiScaleMixture<L> {
    /// A mixture that starts with equal weights.
    ///
    /// # Errors
    ///
    /// If there are no members, or their dimensions differ.
    pub fn new(members: Vec<L>) -> Result<Self> {
        let (records, zero) = (vec![Record::default(); members.len()], NonNegative::ZERO);
        Saved { members, records, longest_gradient: zero, potential: zero }.try_into()
    }

    /// The members.
    pub fn members(&self) -> &[L] {
        &self.members
    }

    /// The weight of each member.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// For each member, a bound on the mixture's total loss less that member's, under convex losses.
    pub fn regret_bounds(&self) -> impl ExactSizeIterator<Item = f64> {
        self.records.iter().map(|record| record.size() * self.potential.sqrt())
    }

    fn mix(&mut self) {
        let is_behind = self.records.iter().any(|record| record.regret > 0.0);
        for (log, record) in self.weights.iter_mut().zip(&self.records) {
            let lead = if is_behind { record.regret.max(0.0) } else { 1.0 };
            *log = lead.ln() - 2.0 * record.size().ln();
        }
        let top = reduce::max(&self.weights, |log| log);
        self.weights.iter_mut().for_each(|log| *log = (*log - top).exp());
        let total: f64 = self.weights.iter().sum();
        self.weights.scale(total.recip());
        self.point.fill(0.0);
        for (member, &weight) in self.members.iter().zip(&self.weights) {
            self.point.add_scaled(weight, member.point());
        }
    }
}

impl<L: Learner<Point = [f64]> + Clone> MultiScaleMixture<L> {
    /// Ends the round with its whole loss. Each member is charged the loss at its own point, and
    /// learns from the gradient there.
    ///
    /// # Errors
    ///
    /// If the loss is not finite at some member's point, or has no gradient there that the member
    /// takes. The mixture is then as it was.
    pub fn update_on(&mut self, loss: &(impl Function + ?Sized)) -> Result<()> {
        let mut gradient = Scratch::filled(self.point.len(), 0.0);
        self.step(|member| {
            let value = loss.value(member.point())?;
            loss.subgradient(member.point(), &mut gradient)?;
            member.update(&gradient).map(|()| (value, gradient.length()))
        })
    }

    /// `update` steps one member, and gives its loss and the length of its gradient.
    fn step(&mut self, mut update: impl FnMut(&mut L) -> Result<(f64, f64)>) -> Result<()> {
        let (mut losses, mut longest) = (Scratch::with_capacity(0), self.longest_gradient);
        self.backup.clone_from(&self.members);
        let outcome = self.members.iter_mut().try_for_each(|member| {
            let (loss, length) = update(member)?;
            losses.push(check::number(
                "a member's loss",
                "within 1e250",
                loss,
                loss.abs() <= 1e250,
            )?);
            longest = longest.max(length);
            Ok::<_, Error>(())
        });
        outcome.inspect_err(|_| std::mem::swap(&mut self.members, &mut self.backup))?;

        // Measuring from the least loss makes the regrets exactly 0 where all are equal.
        let least = reduce::min(&losses);
        losses.iter_mut().for_each(|loss| *loss -= least);
        let mean = self.weights.dot(&losses);
        for ((record, member), loss) in self.records.iter_mut().zip(&self.members).zip(&*losses) {
            let (before, regret) = (*record, mean - loss);
            let mut offset = Scratch::copy_of(member.point());
            offset.add_scaled(-1.0, &self.point);
            record.root = record.root.hypot(regret);
            record.regret = (record.regret + regret).max(-record.root);
            record.reach = record.reach.max(longest * offset.length()).min(STATE_LIMIT);
            // A member that had no lead was not weighed by its old size, so the new one may stand.
            let size = if before.regret > 0.0 { before.size() } else { record.size() };
            self.potential = (self.potential + (regret / size).powi(2)).min(f64::MAX);
        }
        self.longest_gradient = longest;
        self.mix();
        Ok(())
    }
}

impl<L: Learner<Point = [f64]> + Clone> Learner for MultiScaleMixture<L> {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.point
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        self.point.check("the gradient", gradient)?;
        let length = gradient.length();
        self.step(|member| {
            let loss = gradient.dot(member.point());
            member.update(gradient).map(|()| (loss, length))
        })
    }
}

#[derive(Deserialize)]
struct Saved<L> {
    members: Vec<L>,
    records: Vec<Record>,
    longest_gradient: NonNegative,
    potential: NonNegative,
}

impl<L: Learner<Point = [f64]>> TryFrom<Saved<L>> for MultiScaleMixture<L> {
    type Error = Error;

    fn try_from(Saved { members, records, longest_gradient, potential }: Saved<L>) -> Result<Self> {
        let first = members.first().ok_or(Error::Incompatible("a mixture needs a member"))?;
        let point = first.point().origin();
        for member in &members {
            check::length("a member's point", point.len(), member.point().len())?;
        }
        check::length("the saved regrets", members.len(), records.len())?;
        let mut sizes = records.iter().flat_map(|it| [it.regret.abs(), it.root, it.reach]);
        require(
            sizes.all(|it| (0.0..=STATE_LIMIT).contains(&it)),
            "the saved regrets are not valid",
        )?;
        let mut mixture = Self {
            weights: vec![0.0; members.len()],
            members,
            records,
            longest_gradient: longest_gradient.get(),
            potential: potential.get(),
            point,
            backup: Vec::new(),
        };
        mixture.mix();
        Ok(mixture)
    }
}
