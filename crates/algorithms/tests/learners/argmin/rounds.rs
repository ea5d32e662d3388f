//! Random losses, and the ways in which an engine can learn from one.

use std::rc::Rc;

use regretless_algorithms::{Engine, Feedback, Hints, Learner, Result, Schedule};
use regretless_divergences::{Closures, LinearLoss, Minimize, Regularizer, ScalarLoss};

use super::convex::{Convex, linear, sum};
use super::{Point, Seen, point};
use crate::support::{Loss, Random, dot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Update {
    /// A gradient, with a delay and a Hessian.
    Explicit,
    /// An implicit step on a smooth loss of a prediction.
    Implicit,
    /// The same at a kink.
    ImplicitAtKink,
    /// An implicit step on a sum of smooth losses.
    Convex,
    /// The same with kinks.
    ConvexAtKinks,
}

impl Update {
    pub(crate) const ALL: &[Self] =
        &[Self::Explicit, Self::Implicit, Self::ImplicitAtKink, Self::Convex, Self::ConvexAtKinks];

    /// At a kink, the definition does not say which subgradient FTRL keeps.
    pub(super) fn is_smooth(self) -> bool {
        !matches!(self, Self::ImplicitAtKink | Self::ConvexAtKinks)
    }
}

pub(super) struct Lesson {
    update: Update,
    /// The round's loss is the sum of these losses of predictions.
    terms: Vec<(Loss, Point)>,
    delay: u64,
    pub(super) hint: Option<Point>,
}

impl Lesson {
    pub(super) fn draw(update: Update, hints: Hints, random: &mut Random) -> Self {
        let count = if matches!(update, Update::Convex | Update::ConvexAtKinks) { 3 } else { 1 };
        let mut term = || {
            let loss = match random.below(2) {
                _ if !update.is_smooth() => Loss::Absolute(0.3 * random.number()),
                0 => Loss::Squared(1f64.copysign(random.number()) + 0.5 * random.number()),
                _ => Loss::Logistic(2f64.copysign(random.number())),
            };
            (loss, random.array().map(|x: f64| (0.3f64.copysign(x) + x) / f64::from(count)))
        };
        Self {
            update,
            terms: (0..count).map(|_| term()).collect(),
            delay: if update == Update::Explicit { random.below(9) as u64 } else { 0 },
            hint: (hints == Hints::Given && random.below(4) > 0).then(|| random.array()),
        }
    }

    fn loss(&self) -> Convex {
        let term = |&(loss, features): &(Loss, Point)| -> (f64, Convex) {
            let at = move |p: f64| (loss.value(p), features.map(|entry| loss.slope(p) * entry));
            (1.0, Rc::new(move |x| at(dot(&features, x))))
        };
        sum(self.terms.iter().map(term).collect())
    }

    pub(super) fn seen_from(&self, point: Point) -> Seen {
        let (loss, features) = self.terms[0];
        let hessian = (loss.curvature(dot(&features, &point)), features);
        Seen { point, surprise: self.loss()(&point).1, delay: self.delay, hessian }
    }

    /// What stands for the loss in the step's objective: its tangent, or itself.
    pub(super) fn as_minimized(&self, seen: &Seen) -> Convex {
        if self.update == Update::Explicit { linear(seen.surprise) } else { self.loss() }
    }

    pub(super) fn teach<S, X, P>(&self, engine: &mut Engine<S, X, P>) -> Result<()>
    where
        S: Schedule<Regularizer: Regularizer<Point = [f64]> + Minimize<X, P>>,
    {
        let hint = self.hint.as_ref().map(|hint| &hint[..]);
        match self.update {
            Update::Explicit => {
                let Seen { surprise, delay, hessian, .. } = self.seen_from(point(engine.point()));
                let feedback = Feedback::new(&surprise[..])
                    .with_delay(delay)
                    .with_curvature(hessian.0, &hessian.1);
                engine.update_with(&match hint {
                    Some(hint) => feedback.with_hint(hint),
                    None => feedback,
                })
            }
            Update::Implicit | Update::ImplicitAtKink => {
                let loss = LinearLoss::new(self.terms[0].0, &self.terms[0].1[..]);
                match hint {
                    Some(hint) => engine.update_implicit_with_hint(&loss, hint),
                    None => engine.update_implicit(&loss),
                }
            }
            Update::Convex | Update::ConvexAtKinks => {
                let whole = self.loss();
                let loss = Closures::new(
                    |x| whole(&point(x)).0,
                    |x, gradient| gradient.copy_from_slice(&whole(&point(x)).1),
                );
                let residual = match hint {
                    Some(hint) => engine.update_implicit_convex_with_hint(&loss, 1e-13, hint),
                    None => engine.update_implicit_convex(&loss, 1e-13),
                }?;
                assert!(residual <= 1e-13);
                Ok(())
            }
        }
    }
}
