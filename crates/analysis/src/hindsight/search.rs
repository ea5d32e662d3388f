//! The state of a search: its best point, and its best lower bound.

use regretless_divergences::Function;
use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::check;

use super::cut::Cut;
use super::region::Region;
use super::{Comparator, Evaluation, Hindsight};
use crate::linear_minimum::least_value;

type Evaluate<'a, E> = &'a mut dyn FnMut(&[f64], f64, &mut [f64]) -> Result<Evaluation, E>;

/// How many past slopes a model keeps: about twice the dimension, while that is cheap.
pub(super) fn memory(dimension: usize) -> usize {
    ((1 << 16) / dimension.max(1)).min(2 * dimension + 8).clamp(8, 256)
}

/// An evaluated point.
#[derive(Clone)]
pub(super) struct Probe {
    pub(super) point: Vec<f64>,
    pub(super) slope: Vec<f64>,
    pub(super) evaluation: Evaluation,
    /// The value with the penalty.
    pub(super) loss: f64,
}

impl Probe {
    pub(super) fn cut(&self) -> Cut {
        Cut {
            intercept: self.evaluation.floor - self.slope.dot(&self.point),
            slope: self.slope.clone(),
        }
    }
}

pub(super) struct Search<'a, E> {
    pub(super) region: Region<'a>,
    settings: &'a Hindsight,
    evaluate: Evaluate<'a, E>,
    smoothing: f64,
    passes: u64,
    best: Probe,
    lower_bound: f64,
    /// The largest size of a term of a lower bound, against which rounding is judged.
    scale: f64,
    /// The gap when it last halved, and the pass.
    milestone: (f64, u64),
}

impl<'a, E: From<Error>> Search<'a, E> {
    /// A search that has evaluated the set's point nearest the origin.
    pub(super) fn start(
        settings: &'a Hindsight,
        region: Region<'a>,
        evaluate: Evaluate<'a, E>,
    ) -> Result<Self, E> {
        let mut start = region.metric.curvatures().origin();
        region.set.project(&mut start)?;
        let (loss, lower_bound) = (f64::INFINITY, f64::NEG_INFINITY);
        let evaluation = Evaluation::new(loss, lower_bound);
        let best = Probe { point: Vec::new(), slope: Vec::new(), evaluation, loss };
        let mut search = Self {
            region,
            settings,
            evaluate,
            smoothing: settings.smoothing,
            passes: 0,
            best,
            lower_bound,
            scale: 0.0,
            milestone: (f64::INFINITY, 0),
        };
        search
            .probe(start)?
            .ok_or(Error::Incompatible("the loss is infinite at the centre of the set"))?;
        Ok(search)
    }

    pub(super) fn best(&self) -> &Probe {
        &self.best
    }

    pub(super) fn finish(self) -> Comparator {
        let gap = self.gap();
        if gap > self.settings.tolerance {
            tracing::info!(gap, "the search for the best point ran out of passes");
        }
        Comparator { point: self.best.point, loss: self.best.loss, gap, passes: self.passes }
    }

    pub(super) fn gap(&self) -> f64 {
        (self.best.loss - self.lower_bound).max(0.0)
    }

    /// Starts a model's turn, at the best point.
    pub(super) fn resume(&mut self) -> Probe {
        self.milestone = (self.gap(), self.passes);
        self.best.clone()
    }

    /// Whether the search is unfinished, and the gap has halved within the last `patience` passes.
    pub(super) fn is_progressing(&mut self, patience: u64) -> bool {
        if self.gap() <= 0.5 * self.milestone.0 {
            self.milestone = (self.gap(), self.passes);
        }
        self.gap() > self.settings.tolerance
            && self.passes < self.settings.max_passes
            && self.passes - self.milestone.1 < patience
    }

    /// Lowers the smoothing if it hides more of the loss at `probe` than is left to solve.
    pub(super) fn sharpen(&mut self, probe: &Probe) -> bool {
        let hidden = probe.evaluation.value - probe.evaluation.floor;
        let is_blunt = self.smoothing > 0.0 && probe.loss - hidden - self.lower_bound < hidden;
        if is_blunt {
            self.smoothing /= 4.0;
        }
        is_blunt
    }

    /// Notes the bound on the minimum that `cut` gives.
    pub(super) fn raise_lower_bound(&mut self, cut: &Cut) -> Result<()> {
        let least = least_value(self.region.set, &cut.slope, self.region.penalty, 1.0)?;
        self.lower_bound = self.lower_bound.max(cut.intercept + least);
        self.scale = self.scale.max(cut.intercept.abs() + least.abs());
        if self.lower_bound > self.best.loss + 1e-6 * self.scale + self.settings.tolerance {
            return Err(Error::Incompatible(
                "a tangent lies above the total loss, so that is not convex",
            ));
        }
        Ok(())
    }

    /// Evaluates the loss at a point of the set, which takes a pass. `None` means that it is infinite.
    pub(super) fn probe(&mut self, point: Vec<f64>) -> Result<Option<Probe>, E> {
        let mut slope = point.origin();
        let evaluation = (self.evaluate)(&point, self.smoothing, &mut slope)?;
        self.passes += 1;
        if evaluation.value == f64::INFINITY {
            return Ok(None);
        }
        check::finite("the total loss and its floor", &[evaluation.value, evaluation.floor])
            .map_err(Error::from)?;
        check::finite("the total loss's slope", &slope).map_err(Error::from)?;
        let loss = evaluation.value + self.region.penalty.value(&point)?;
        let probe = Probe { point, slope, evaluation, loss };
        if loss < self.best.loss || self.passes == 1 {
            self.best.clone_from(&probe);
        }
        self.raise_lower_bound(&probe.cut())?;
        Ok(Some(probe))
    }
}
