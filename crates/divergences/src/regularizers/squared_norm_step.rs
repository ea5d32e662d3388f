//! The step of the squared p-norm, over the whole space and over ℓp balls.
//!
//! Each case shrinks the image `θ` of the free step until the point is on the ball.

use regretless_geometry::{Error, L1Ball, L2Ball, LpBall, Result, Vector, Whole};
use regretless_numerics::{Scratch, increasing_root, reduce};

use super::{Minimize, MirrorPoint, SquaredNorm, Step};
use crate::L1Only;

impl<P: L1Only> Minimize<Whole, P> for SquaredNorm {
    fn minimize(
        &self,
        _: &Whole,
        step: &Step<'_, [f64], P>,
        iterate: &mut MirrorPoint,
    ) -> Result<()> {
        iterate.step_image(step.linear(), step.size(), l1_of(step))?;
        self.map_back(iterate, f64::INFINITY);
        Ok(())
    }

    fn is_exact(&self, _: &Whole, _: &P) -> bool {
        true
    }
}

/// The ball must be unweighted. The step is in closed form when its `p` is the regularizer's `a`.
impl<P: L1Only> Minimize<LpBall, P> for SquaredNorm {
    fn minimize(
        &self,
        ball: &LpBall,
        step: &Step<'_, [f64], P>,
        iterate: &mut MirrorPoint,
    ) -> Result<()> {
        iterate.step_image(step.linear(), step.size(), l1_of(step))?;
        self.onto(ball, reduce::max_size(&iterate.image), iterate)
    }

    fn minimize_from(
        &self,
        anchor: &MirrorPoint,
        ball: &LpBall,
        step: &Step<'_, [f64], P>,
        result: &mut MirrorPoint,
    ) -> Result<()> {
        let terms = (step.linear(), step.size(), l1_of(step));
        let largest = result.step_image_from(anchor, terms, f64::abs)?;
        self.onto(ball, largest.max(0.0), result)
    }

    fn is_exact(&self, ball: &LpBall, _: &P) -> bool {
        ball.norm().p() == self.exponent()
    }
}

impl<P: L1Only> Minimize<L1Ball, P> for SquaredNorm {
    fn minimize(
        &self,
        ball: &L1Ball,
        step: &Step<'_, [f64], P>,
        iterate: &mut MirrorPoint,
    ) -> Result<()> {
        self.minimize(&LpBall::from(*ball), step, iterate)
    }
}

impl<P: L1Only> Minimize<L2Ball, P> for SquaredNorm {
    fn minimize(
        &self,
        ball: &L2Ball,
        step: &Step<'_, [f64], P>,
        iterate: &mut MirrorPoint,
    ) -> Result<()> {
        self.minimize(&LpBall::from(*ball), step, iterate)
    }
}

impl MirrorPoint {
    /// The squared norm's mirror map is homogeneous, so point and image scale together.
    fn scale(&mut self, factor: f64) {
        self.point.scale(factor);
        self.image.scale(factor);
    }
}

fn l1_of<P: L1Only>(step: &Step<'_, [f64], P>) -> f64 {
    step.penalty_weight() * step.penalty().l1()
}

impl SquaredNorm {
    /// Sets the point from the image of the free step, and the largest size of an entry of that.
    fn onto(self, ball: &LpBall, largest: f64, iterate: &mut MirrorPoint) -> Result<()> {
        if ball.norm().weights().is_some() {
            return Err(Error::Incompatible("the squared p-norm needs a ball without weights"));
        }
        let (p, radius) = (ball.norm().p(), ball.radius());
        let only_scales = p == self.exponent() || radius == 0.0;
        self.map_back_below(largest, iterate, if only_scales { radius } else { f64::INFINITY });
        if only_scales || reduce::lp_norm(&iterate.point, p) <= radius {
            Ok(())
        } else if p == 1.0 {
            self.onto_l1_ball(radius, iterate)
        } else {
            self.onto_lp_ball(p, radius, iterate)
        }
    }

    /// The image is soft-thresholded. The unknown is the height left above the threshold, since the
    /// threshold itself would cancel against a large image.
    fn onto_l1_ball(self, radius: f64, iterate: &mut MirrorPoint) -> Result<()> {
        let (free, top) = (Scratch::copy_of(&iterate.image), reduce::max_size(&iterate.image));
        let mut excess_at = |height: f64| {
            for (entry, &free) in iterate.image.iter_mut().zip(&*free) {
                *entry = ((free.abs() - top) + height).max(0.0).copysign(free);
            }
            self.map_back(iterate, f64::INFINITY);
            Ok(reduce::lp_norm(&iterate.point, 1.0) - radius)
        };
        let height =
            increasing_root(0.0, top.min(radius / (self.exponent() - 1.0)), &mut excess_at)?;
        excess_at(height).map(drop)
    }

    /// The point is a multiple of the `u` with `u_j^(a−1) + m·u_j^(p−1) = |θ_j|`, and its image is
    /// `u^(a−1)`. The multiplier `m` is the one that puts that image's point on the sphere.
    fn onto_lp_ball(self, p: f64, radius: f64, iterate: &mut MirrorPoint) -> Result<()> {
        let (free, top) = (Scratch::copy_of(&iterate.image), reduce::max_size(&iterate.image));
        let power = (p - 1.0) / (self.exponent() - 1.0);
        // The unknown is ln of the largest entry of the image, over `top`. That fixes `m`.
        let mut excess_at = |peak: f64| -> Result<f64> {
            let log_rest = (-peak.exp_m1()).ln();
            for (entry, &free) in iterate.image.iter_mut().zip(&*free) {
                let log = shrink((free.abs() / top).ln(), peak, log_rest, power);
                *entry = (top * log.exp()).copysign(free);
            }
            self.map_back(iterate, f64::INFINITY);
            Ok((reduce::lp_norm(&iterate.point, p) / radius).ln())
        };
        // No norm of the point is above its ℓ1 norm, which is at most d·(a − 1)·top·e^peak.
        let low = radius.ln() - (free.len() as f64 * (self.exponent() - 1.0)).ln() - top.ln();
        let peak = increasing_root(low.min(0.0), 0.0, &mut excess_at)?;
        let excess = excess_at(peak)?;
        if excess.abs() > 1e-9 {
            return Err(Error::not_converged("a p-norm step over an ℓp ball", excess));
        }
        iterate.scale((-excess).exp());
        Ok(())
    }
}

/// The `t` with `e^t + e^(log_rest + power·(t − peak)) = e^target`. The left side's logarithm is
/// convex in `t`, so Newton's method falls to the root from where one term alone would reach it.
fn shrink(target: f64, peak: f64, log_rest: f64, power: f64) -> f64 {
    if target.is_infinite() || log_rest.is_infinite() {
        return target;
    } else if power.is_infinite() {
        return target.min(peak);
    }
    let mut log = target.min(peak + (target - log_rest) / power);
    loop {
        let (linear, curved) =
            ((log - target).exp(), (log_rest + power * (log - peak) - target).exp());
        let next = log - (linear + curved).ln() * (linear + curved) / (linear + power * curved);
        if next < log - 1e-15 * (1.0 + log.abs()) { log = next } else { return next.min(log) }
    }
}
