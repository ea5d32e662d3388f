//! A learned mixture of learners.

use regretless_geometry::internal::{Scratch, check};
use regretless_geometry::{Result, Simplex, Vector};
use serde::{Deserialize, Serialize};

use crate::{AdaHedgeSchedule, Engine, Learner, methods};

/// Plays a weighted mean of its members' points, and learns the weights.
///
/// Every member gets the gradient `g` at the mixture's point, and the mixer charges member `k` the
/// loss `⟨g, x_k⟩`. For convex losses, the mixture's regret is at most the mixer's plus the bound of
/// the best member. So a grid of step sizes costs little more than the right one.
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
pub struct Mixture<L, M = Engine<AdaHedgeSchedule, Simplex>> {
    members: Vec<L>,
    mixer: M,
    point: Vec<f64>,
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
    /// As [`Mixture::new`], or if `mixer` does not have one weight for each member.
    pub fn with_mixer(members: Vec<L>, mixer: M) -> Result<Self> {
        check::length("the mixer's point", members.len().max(1), mixer.point().len())?;
        let mut point = members.first().map_or_else(Vec::new, |first| first.point().origin());
        for (member, &weight) in members.iter().zip(mixer.point()) {
            check::length("a member's point", point.len(), member.point().len())?;
            point.add_scaled(weight, member.point());
        }
        Ok(Self { members, mixer, point })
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

impl<L: Learner<Point = [f64]> + Clone, M: Learner<Point = [f64]> + Clone> Learner
    for Mixture<L, M>
{
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.point
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        self.update_delayed(gradient, 0)
    }

    fn update_delayed(&mut self, gradient: &[f64], delay: u64) -> Result<()> {
        // Any member may refuse, so the round is played on copies.
        let (mut members, mut mixer) = (self.members.clone(), self.mixer.clone());
        members.iter_mut().try_for_each(|member| member.update_delayed(gradient, delay))?;
        mixer.update(
            &self.members.iter().map(|member| gradient.dot(member.point())).collect::<Scratch>(),
        )?;
        *self = Self::with_mixer(members, mixer)?;
        Ok(())
    }
}
