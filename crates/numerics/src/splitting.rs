//! Minimizing `F + G` when each can be minimized alone: Douglas and Rachford's splitting, for the
//! pairings that have no closed form.
//!
//! The state is `x + u`, where `x` is the estimate and `ρ·u` the force that `G` exerts on it. The
//! two are stored as one sum, so both are accurate only while the stiffness `ρ` keeps them of like
//! size. A small residual therefore counts as convergence only at such a stiffness.

use crate::anderson::Anderson;
use crate::{Error, Result, Scratch, add_scaled, larger, reduce};

const MAX_STEPS: usize = 50_000;
/// The tolerance grows from the first to the second, as the parts may be too noisy for the first.
const TOLERANCES: (f64, f64) = (1e-14, 2e-11);
/// The most that the tolerance grows to, relative to the forces.
const LOAD_TOLERANCE: f64 = 1e-13;
/// How far the sizes of `x` and `u` may differ at the end.
const MAX_IMBALANCE: f64 = 100.0;
/// Before the end a heavy coordinate may bear this imbalance, which spares light ones its stiffness.
const EARLY_IMBALANCE: f64 = 1e5;
/// The most that one review changes the stiffness: at first, and after a run in one direction.
const STRIDES: (f64, f64) = (4.0, 1e6);
const MAX_STIFFNESS: f64 = 1e250;

/// Replaces `point`, a first guess, with `argmin F + G`.
///
/// `first(ρ, v)` replaces `v` with `argmin F + ρ‖· − v‖²/2`, and `second` does so for `G`. The
/// result is an output of `second`, so it has that part's zeros and bounds exactly. `stiffness` is
/// the first `ρ`, and should be about the least curvature of the problem: the solver raises it as
/// needed, but trusts it to hide nothing. On failure `point` is unchanged.
pub fn split<E: From<Error>>(
    solver: &'static str,
    stiffness: f64,
    point: &mut [f64],
    first: impl FnMut(f64, &mut [f64]) -> Result<(), E>,
    second: impl FnMut(f64, &mut [f64]) -> Result<(), E>,
) -> Result<(), E> {
    let zeros = Scratch::filled(point.len(), 0.0);
    let scales = Scales { metric: &zeros, pulls: &zeros, first: stiffness, trusted: stiffness };
    split_with(solver, scales, point, first, second)
}

/// What a caller knows of the sizes in its problem.
#[derive(Clone, Copy, Debug)]
pub struct Scales<'a> {
    /// Both parts give coordinate `j` the stiffness `metric_j + ρ`.
    pub metric: &'a [f64],
    /// Forces that cancel inside one part. They do not show in `u`, but their rounding does.
    pub pulls: &'a [f64],
    /// The first `ρ`.
    pub first: f64,
    /// A `ρ` too small to hide any curvature.
    pub trusted: f64,
}

/// As [`split`], for a caller that knows more.
pub fn split_with<E: From<Error>>(
    solver: &'static str,
    scales: Scales<'_>,
    point: &mut [f64],
    mut first: impl FnMut(f64, &mut [f64]) -> Result<(), E>,
    mut second: impl FnMut(f64, &mut [f64]) -> Result<(), E>,
) -> Result<(), E> {
    let [mut state, mut estimate, mut force, mut gap] = [(); 4].map(|()| Scratch::copy_of(point));
    let mut stiffness = Stiffness::new(scales, point);
    let mut anderson = Anderson::new(point.len());
    let mut residual = f64::INFINITY;
    for step in 1..=MAX_STEPS {
        estimate.copy_from_slice(&state);
        second(stiffness.value, &mut estimate)?;
        for j in 0..state.len() {
            force[j] = state[j] - estimate[j];
            gap[j] = estimate[j] - force[j];
        }
        first(stiffness.value, &mut gap)?;
        let size = reduce::max_size(&estimate).max(reduce::max_size(&gap));
        add_scaled(&mut gap, -1.0, &estimate);
        residual = reduce::max_size(&gap);

        let tolerance = (TOLERANCES.0 * (1.0 + (step as f64 / 64.0).powi(2))).min(TOLERANCES.1);
        let load = stiffness.loads(&force).fold(0.0, |most, (load, _)| load.max(most));
        let allowed = tolerance * size + tolerance.min(LOAD_TOLERANCE) * load;
        let next = if residual <= allowed + f64::MIN_POSITIVE {
            let Some(balanced) = stiffness.balanced(size, &force) else {
                if step > MAX_STEPS / 2 {
                    tracing::debug!(solver, step, "an iterative solver came near its limit");
                }
                point.copy_from_slice(&estimate);
                return Ok(());
            };
            Some(balanced)
        } else if anderson.retract(&gap, &mut state) {
            continue;
        } else {
            stiffness.review(step, &estimate, &force)
        };
        if let Some(next) = next {
            stiffness.set(next, step, &estimate, &mut force);
            state.copy_from_slice(&estimate);
            add_scaled(&mut state, 1.0, &force);
            anderson.forget();
        } else {
            anderson.advance(&gap, &mut state);
        }
    }
    Err(Error::NotConverged { solver, residual }.into())
}

/// The choice of `ρ`.
struct Stiffness<'a> {
    value: f64,
    scales: Scales<'a>,
    /// Whether the light coordinates have converged, at [`EARLY_IMBALANCE`].
    is_finishing: bool,
    /// The factor of the last change.
    last_change: f64,
    next_review: usize,
    /// The estimate and the force when the wait for the next review began.
    marks: [Scratch; 2],
}

impl<'a> Stiffness<'a> {
    fn new(scales: Scales<'a>, start: &[f64]) -> Self {
        let marks = [Scratch::copy_of(start), Scratch::filled(start.len(), 0.0)];
        Self {
            value: scales.first,
            scales,
            is_finishing: false,
            last_change: 1.0,
            next_review: 8,
            marks,
        }
    }

    /// The size of the forces on each coordinate, in units of distance, with its metric weight.
    fn loads(&self, force: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        let coordinates = force.iter().zip(self.scales.pulls).zip(self.scales.metric);
        coordinates.map(|((force, pull), &weight)| {
            (force.abs() + pull.abs() / (weight + self.value), weight)
        })
    }

    /// A stiffness at which to confirm a small residual, unless this one will do.
    fn balanced(&mut self, size: f64, force: &[f64]) -> Option<f64> {
        let early = self.needed(EARLY_IMBALANCE, size, force).filter(|_| !self.is_finishing);
        self.is_finishing = early.is_none();
        early.or_else(|| self.needed(MAX_IMBALANCE, size, force))
    }

    /// The least stiffness that bears the forces which the metric alone would leave out of balance,
    /// if that is far from the present one.
    fn needed(&self, imbalance: f64, size: f64, force: &[f64]) -> Option<f64> {
        let needed = (self.loads(force))
            .map(|(load, weight)| (load / size * (weight + self.value), weight))
            .filter(|(needed, weight)| *needed >= imbalance * weight)
            .fold(self.value / STRIDES.1, |most, (needed, _)| most.max(needed))
            .min(MAX_STIFFNESS)
            .max(self.scales.trusted.min(self.value));
        let will_do = (MAX_IMBALANCE.recip()..=MAX_IMBALANCE).contains(&(needed / self.value));
        (size > 0.0 && !will_do).then_some(needed)
    }

    /// Now and then, a stiffness that speeds up whichever of `x` and `u` has further to go, judging
    /// by how far each has just come.
    fn review(&mut self, step: usize, estimate: &[f64], force: &[f64]) -> Option<f64> {
        if step < self.next_review {
            return None;
        }
        let travel = |now: &[f64], mark: &[f64]| {
            reduce::fold(now, mark, 0.0, larger, |now, mark| [(now - mark).abs()])[0]
        };
        let wanted = (travel(force, &self.marks[1]) / travel(estimate, &self.marks[0])).sqrt();
        let run = if wanted > 1.0 { self.last_change } else { self.last_change.recip() };
        let stride = (run * run).clamp(STRIDES.0, STRIDES.1);
        let next = (self.value * wanted.clamp(stride.recip(), stride))
            .min(MAX_STIFFNESS)
            .max(1e-12 * self.scales.trusted);
        self.mark(step, estimate, force);
        self.last_change = if wanted.is_nan() { 1.0 } else { next / self.value };
        (!(0.5..=2.0).contains(&self.last_change)).then_some(next)
    }

    /// Changes `ρ`, and rescales `force` to stand for the same force.
    fn set(&mut self, value: f64, step: usize, estimate: &[f64], force: &mut [f64]) {
        for (entry, weight) in force.iter_mut().zip(self.scales.metric) {
            *entry *= (weight + self.value) / (weight + value);
        }
        self.value = value;
        self.mark(step, estimate, force);
    }

    /// Reviews grow ever rarer, so that the iteration can settle.
    fn mark(&mut self, step: usize, estimate: &[f64], force: &[f64]) {
        self.next_review = step + 12 + step / 16;
        self.marks[0].copy_from_slice(estimate);
        self.marks[1].copy_from_slice(force);
    }
}
