//! A learned mixture of learners.

use regretless_geometry::{ConvexSet, Error, Result, Simplex, Vector};
use regretless_numerics::{Scratch, check};
use serde::{Deserialize, Serialize};

use crate::saved::require;
use crate::{AdaHedgeSchedule, Engine, Learner, methods};

/// Plays a weighted mean of its members' points, and learns the weights.
///
/// Every member gets the gradient `g` at the mixture's point, and the mixer charges member `k` the
/// loss `⟨g, x_k⟩`. For convex losses, the mixture's regret is at most the mixer's plus the bound of
/// the best member. So a grid of step sizes costs little more than the right one, if the mixer's
/// regret is small. That of [`Mixture::new`] grows with the distance between the farthest members,
/// which suits a bounded set. On the whole space, use a
/// [`MultiScaleMixture`](crate::MultiScaleMixture).
///
/// Members of different types can be boxed, as `Box<dyn Learner<Point = [f64]>>`. Those cannot be
/// copied, so if one refuses a valid gradient, the members before it keep their step.
///
/// ```
/// use regretless_algorithms::{Learner, Mixture, methods};
/// use regretless_geometry::Whole;
///
/// let members = [0.001, 1.0, 1000.0].map(|step| methods::adagrad(Whole, 1, step));
/// let mut learner = Mixture::new(members.into_iter().collect::<Result<_, _>>()?)?;
/// for _ in 0..2000 {
///     learner.update(&[learner.point()[0] - 7.0])?;
/// }
/// assert!((learner.point()[0] - 7.0).abs() < 1e-3);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    try_from = "Saved<L, M>",
    bound(
        deserialize = "L: Learner<Point = [f64]> + Deserialize<'de>, M: Learner<Point = [f64]> + Deserialize<'de>"
    )
)]
pub struct Mixture<L, M = Engine<AdaHedgeSchedule, Simplex>> {
    members: Vec<L>,
    mixer: M,
    #[serde(skip)]
    point: Vec<f64>,
    /// Holds the members through an update, which any of them may refuse.
    #[serde(skip)]
    backup: Vec<L>,
}

impl<L: Learner<Point = [f64]>> Mixture<L> {
    /// A mixture whose weights come from [AdaHedge](methods::ada_hedge).
    ///
    /// # Errors
    ///
    /// If there are no members, or their dimensions differ.
    pub fn new(members: Vec<L>) -> Result<Self> {
        let mixer = methods::ada_hedge(Simplex::STANDARD, members.len())?;
        Self::with_mixer(members, mixer)
    }
}

impl<L: Learner<Point = [f64]>, M: Learner<Point = [f64]>> Mixture<L, M> {
    /// A mixture whose weights come from `mixer`, a learner on the standard simplex such as
    /// [`FixedShare`](crate::FixedShare).
    ///
    /// # Errors
    ///
    /// As [`Mixture::new`], or if `mixer` does not have one weight for each member, or they do
    /// not sum to 1.
    pub fn with_mixer(members: Vec<L>, mixer: M) -> Result<Self> {
        check::length("the mixer's point", members.len().max(1), mixer.point().len())?;
        require(
            Simplex::STANDARD.contains(mixer.point()),
            "the mixer must play on the standard simplex",
        )?;
        let point = members
            .first()
            .ok_or(Error::Incompatible("a mixture needs a member"))?
            .point()
            .origin();
        for member in &members {
            check::length("a member's point", point.len(), member.point().len())?;
        }
        let mut mixture = Self { members, mixer, point, backup: Vec::new() };
        mixture.mix();
        Ok(mixture)
    }

    fn mix(&mut self) {
        self.point.fill(0.0);
        for (member, &weight) in self.members.iter().zip(self.mixer.point()) {
            self.point.add_scaled(weight, member.point());
        }
    }

    /// Steps each member, and then the mixer. A refusal leaves the earlier steps taken.
    fn step(&mut self, gradient: &[f64], update: impl FnMut(&mut L) -> Result<()>) -> Result<()> {
        self.point.check("the gradient", gradient)?;
        let losses: Scratch =
            self.members.iter().map(|member| gradient.dot(member.point())).collect();
        check::moderate("the members' losses", &losses)?;
        self.members.iter_mut().try_for_each(update)?;
        self.mixer.update(&losses)?;
        self.mix();
        Ok(())
    }

    fn step_or_restore(
        &mut self,
        gradient: &[f64],
        update: impl FnMut(&mut L) -> Result<()>,
    ) -> Result<()>
    where
        L: Clone,
    {
        self.backup.clone_from(&self.members);
        self.step(gradient, update)
            .inspect_err(|_| std::mem::swap(&mut self.members, &mut self.backup))
    }

    /// The members.
    pub fn members(&self) -> &[L] {
        &self.members
    }

    /// The weight of each member.
    pub fn weights(&self) -> &[f64] {
        self.mixer.point()
    }
}

/// Implements [`Learner`] for mixtures of `$member`, whose rounds end with the method `$step`.
macro_rules! learner_by {
    ($step:ident, [$($generics:tt)*] $member:ty) => {
        impl<$($generics)* M: Learner<Point = [f64]>> Learner for Mixture<$member, M> {
            type Point = [f64];

            fn point(&self) -> &[f64] {
                &self.point
            }

            fn update(&mut self, gradient: &[f64]) -> Result<()> {
                self.update_delayed(gradient, 0)
            }

            fn update_delayed(&mut self, gradient: &[f64], delay: u64) -> Result<()> {
                self.$step(gradient, |member| member.update_delayed(gradient, delay))
            }

            fn update_with_hint(&mut self, gradient: &[f64], hint: &[f64]) -> Result<()> {
                self.$step(gradient, |member| member.update_with_hint(gradient, hint))
            }
        }
    };
}

learner_by!(step_or_restore, [L: Learner<Point = [f64]> + Clone,] L);
learner_by!(step, [] Box<dyn Learner<Point = [f64]> + '_>);
learner_by!(step, [] Box<dyn Learner<Point = [f64]> + Send + '_>);

#[derive(Deserialize)]
struct Saved<L, M> {
    members: Vec<L>,
    mixer: M,
}

impl<L: Learner<Point = [f64]>, M: Learner<Point = [f64]>> TryFrom<Saved<L, M>> for Mixture<L, M> {
    type Error = Error;

    fn try_from(Saved { members, mixer }: Saved<L, M>) -> Result<Self> {
        Self::with_mixer(members, mixer)
    }
}
