//! The iterations of the search for the best point in hindsight.

use regretless_algorithms::{Learner, Tuned, methods};
use regretless_divergences::{Function, Minimize, Regularizer, Step};
use regretless_geometry::internal::check;
use regretless_geometry::{Bounded, Error, Result, Vector};

use super::{Comparator, Evaluation, Hindsight};
use crate::linear_minimum::least_value;

/// This many steps running that move by less than rounding mean that a kink is in the way.
const MAX_STALLS: u32 = 8;

type Evaluate<'a, E> = &'a mut dyn FnMut(&[f64], f64, &mut [f64]) -> Result<Evaluation, E>;

pub(super) struct Search<'a, E> {
    settings: &'a Hindsight,
    set: &'a dyn Bounded,
    evaluate: Evaluate<'a, E>,
    smoothing: f64,
    best: Comparator,
    lower_bound: f64,
}

/// An evaluated point.
#[derive(Clone)]
struct Probe {
    point: Vec<f64>,
    slope: Vec<f64>,
    evaluation: Evaluation,
    /// The lower bound on the minimum that this point's linear function gives.
    lower_bound: f64,
}

impl<'a, E: From<Error>> Search<'a, E> {
    pub(super) fn new(
        settings: &'a Hindsight,
        set: &'a dyn Bounded,
        evaluate: Evaluate<'a, E>,
    ) -> Self {
        let best = Comparator {
            point: settings.metric.curvatures().origin(),
            loss: f64::INFINITY,
            gap: f64::INFINITY,
            passes: 0,
        };
        Self {
            settings,
            set,
            evaluate,
            smoothing: settings.smoothing,
            best,
            lower_bound: f64::NEG_INFINITY,
        }
    }

    pub(super) fn run(mut self) -> Result<Comparator, E> {
        let mut start = self.best.point.clone();
        self.set.project(&mut start)?;
        let start = self
            .probe(start, true)?
            .ok_or(Error::Incompatible("the loss is infinite at the centre of the set"))?;
        self.accelerate(start)?;
        self.average()?;
        if self.best.gap > self.settings.tolerance {
            tracing::info!(gap = self.best.gap, "the search for the best point ran out of passes");
        }
        Ok(self.best)
    }

    fn is_over(&self) -> bool {
        self.best.gap <= self.settings.tolerance || self.best.passes >= self.settings.max_passes
    }

    fn penalty(&self, point: &[f64]) -> Result<f64> {
        Ok(self.settings.penalty_weight * self.settings.penalty.value(point)?)
    }

    /// Notes that `intercept + ⟨slope, ·⟩` is nowhere above the loss, and returns the bound it gives.
    fn raise_lower_bound(&mut self, intercept: f64, slope: &[f64]) -> Result<f64> {
        let bound = intercept
            + least_value(self.set, slope, self.settings.penalty, self.settings.penalty_weight)?;
        self.lower_bound = self.lower_bound.max(bound);
        self.best.gap = (self.best.loss - self.lower_bound).max(0.0);
        Ok(bound)
    }

    /// Evaluates the loss, which takes a pass. `None` means that it is infinite there.
    fn probe(&mut self, point: Vec<f64>, feasible: bool) -> Result<Option<Probe>, E> {
        let mut slope = point.origin();
        let evaluation = (self.evaluate)(&point, self.smoothing, &mut slope)?;
        self.best.passes += 1;
        if evaluation.value == f64::INFINITY {
            return Ok(None);
        }
        check::finite("the total loss and its floor", &[evaluation.value, evaluation.floor])?;
        let loss = evaluation.value + self.penalty(&point)?;
        if feasible && loss < self.best.loss {
            self.best.loss = loss;
            self.best.point.clone_from(&point);
        }
        let lower_bound = self.raise_lower_bound(evaluation.floor - slope.dot(&point), &slope)?;
        Ok(Some(Probe { point, slope, evaluation, lower_bound }))
    }

    /// FISTA, with a step that adapts both ways and momentum that restarts when it points uphill.
    fn accelerate(&mut self, mut current: Probe) -> Result<(), E> {
        let metric = &self.settings.metric;
        let reach = self.set.diameter(current.point.len())? * metric.curvatures().length().sqrt();
        let mut size = (reach / metric.dual_norm(&current.slope)?).clamp(1e-100, 1e100).min(1e100);
        let (mut ahead, mut momentum, mut stalls) = (current.clone(), 0.0, 0);
        while !self.is_over() && stalls < MAX_STALLS {
            let mut point = ahead.point.clone();
            let step = Step::new(&ahead.slope[..], size)?
                .with_penalty(&self.settings.penalty, self.settings.penalty_weight)?;
            metric.minimize(&self.set, &step, &mut point)?;
            let change = point.minus(&ahead.point);
            let allowed = metric.norm(&change)?.powi(2) / size;
            stalls = if change.length() <= 1e-15 * point.length() { stalls + 1 } else { 0 };
            // Slopes show the curvature without the cancellation that values would suffer.
            let curved = |next: &Probe| next.slope.minus(&ahead.slope).dot(&change);
            let Some(next) = self.probe(point, true)?.filter(|next| curved(next) <= allowed) else {
                size *= 0.4;
                continue;
            };
            size = (size * 1.1).min(1e100);

            let travel = next.point.minus(&current.point);
            let along: f64 = (change.iter().zip(&travel).zip(metric.curvatures()))
                .map(|((change, travel), weight)| change * travel * weight)
                .sum();
            momentum = if along < 0.0 { 0.0 } else { momentum + 1.0 };
            let bias = next.evaluation.value - next.evaluation.floor;
            let unsolved = next.evaluation.floor + self.penalty(&next.point)? - next.lower_bound;
            let sharpen = self.smoothing > 0.0 && unsolved < bias;
            if sharpen {
                (self.smoothing, momentum, stalls) = (self.smoothing / 4.0, 0.0, 0);
            }
            let mut beyond = next.point.clone();
            beyond.add_scaled(momentum / (momentum + 3.0), &travel);
            let further = if (momentum > 0.0 || sharpen) && !self.is_over() {
                self.probe(beyond, false)?
            } else {
                None
            };
            ahead = further.unwrap_or_else(|| next.clone());
            current = next;
        }
        Ok(())
    }

    /// At a kink no single tangent closes the gap. The mean of the tangents along a run of subgradient
    /// descent does, as its certificate shows.
    fn average(&mut self) -> Result<(), E> {
        let dimension = self.best.point.len();
        let mut learner =
            methods::adagrad_norm(self.set, dimension, Tuned)?.with_start(&self.best.point)?;
        let (mut mean_slope, mut mean_intercept, mut count) = (vec![0.0; dimension], 0.0, 0.0);
        let mut penalty_slope = vec![0.0; dimension];
        while !self.is_over() {
            let Some(Probe { point, mut slope, evaluation, .. }) =
                self.probe(learner.point().to_vec(), true)?
            else {
                break;
            };
            count += 1.0;
            mean_intercept += (evaluation.floor - slope.dot(&point) - mean_intercept) / count;
            let change = slope.minus(&mean_slope);
            mean_slope.add_scaled(count.recip(), &change);
            self.raise_lower_bound(mean_intercept, &mean_slope)?;
            self.settings.penalty.subgradient(&point, &mut penalty_slope)?;
            slope.add_scaled(self.settings.penalty_weight, &penalty_slope);
            learner.update(&slope)?;
        }
        Ok(())
    }
}
