//! The settings of a run that do not depend on its regularizer.

use regretless_algorithms::{Charge, Form, Hints, Rate};
use regretless_divergences::ElasticNet;
use regretless_geometry::Result;

use crate::support::Dice;

/// No objective below has a gradient that changes faster than this.
pub(super) const SMOOTHNESS: f64 = 2.0;

/// The curvature of the strongly convex losses.
pub(super) const MODULUS: f64 = 1.0;

pub(super) const TAU: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Losses {
    Linear,
    /// Any supervised loss of a linear prediction, on features with some zeros.
    Prediction,
    StronglyConvex,
    /// An ℓ1 distance, whose centre is sometimes the point played.
    Kinked,
    /// A fixed convex or star-convex objective, seen through noise.
    SmoothNoisy,
    /// A fixed τ-star-convex objective, seen through noise or not.
    Tau {
        noisy: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) dimension: usize,
    pub(super) rounds: u64,
    pub(super) form: Form,
    pub(super) losses: Losses,
    pub(super) hints: Hints,
    pub(super) penalty: ElasticNet,
    pub(super) charge: Charge,
    /// The share of the steps that are implicit.
    pub(super) implicit: f64,
    pub(super) longest_delay: usize,
}

impl Plan {
    pub(super) fn draw(dice: &mut Dice) -> Result<Self> {
        let form = dice.pick(&[Form::MirrorDescent, Form::Ftrl, Form::FtrlProximal]);
        let tau = Losses::Tau { noisy: dice.chance(0.5) };
        let losses = dice.pick(&[
            Losses::Linear,
            Losses::Prediction,
            Losses::Prediction,
            Losses::StronglyConvex,
            Losses::Kinked,
            Losses::SmoothNoisy,
            tau,
        ]);
        let hints = dice.pick(&[Hints::LastGradient, Hints::RunningMean, Hints::Given]);
        let mut strength = || if dice.chance(0.2) { dice.between(0.01, 0.5) } else { 0.0 };
        let penalty = ElasticNet::new(strength(), strength())?;
        let convex = !matches!(losses, Losses::SmoothNoisy | Losses::Tau { .. });
        let implicit = if convex { dice.pick(&[0.0, 0.0, 0.0, 0.5, 1.0]) } else { 0.0 };
        let once = form != Form::MirrorDescent && dice.chance(0.3);
        Ok(Self {
            dimension: 1 + dice.below(6),
            rounds: 1 + dice.below(30) as u64,
            form,
            losses,
            hints: if dice.chance(0.35) { hints } else { Hints::None },
            penalty,
            charge: if once { Charge::Once } else { Charge::EachRound },
            implicit,
            longest_delay: if implicit == 0.0 && dice.chance(0.25) { 4 } else { 0 },
        })
    }

    pub(super) fn is_noisy(&self) -> bool {
        matches!(self.losses, Losses::SmoothNoisy | Losses::Tau { noisy: true })
    }

    /// The curvature that `r_0` must have. The caller's hints need some to push against.
    pub(super) fn least_curvature(&self) -> f64 {
        if self.losses == Losses::SmoothNoisy {
            SMOOTHNESS + 0.25
        } else {
            f64::from(self.hints == Hints::Given)
        }
    }

    /// Any law of step sizes, weighted towards the one that suits the losses.
    pub(super) fn rate(&self, dice: &mut Dice) -> Result<Rate> {
        let step = dice.between(0.05, 1.0);
        let rate = match dice.below(5) {
            _ if self.losses == Losses::StronglyConvex && dice.chance(0.6) => {
                Rate::strongly_convex(MODULUS)
            }
            _ if self.longest_delay > 0 && dice.chance(0.5) => Rate::delayed(step),
            0 => Rate::constant(step),
            1 => Rate::inverse_sqrt(step),
            2 => Rate::inverse_sqrt(step).map(Rate::in_stairs),
            3 => Rate::adaptive(step, 0.0),
            _ => Rate::adaptive(step, 1.0),
        };
        rate?.with_smoothness(self.least_curvature())
    }
}
