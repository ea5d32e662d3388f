//! The search for a loss with kinks: minimize the largest of its tangents, near the best point.
//!
//! At a kink no single tangent closes the gap, but a mixture of them does. The best mixture solves
//! the dual of the proximal step, which is a smooth problem on the simplex.

use regretless_divergences::{Diagonal, ElasticNet, Function};
use regretless_geometry::{Error, Result, Simplex, Vector};

use super::cut::Cut;
use super::region::{Place, Region};
use super::search::{Search, memory};

/// The share of the gap that a step should promise to close, as in a level method.
const AMBITION: f64 = 0.3;
/// The share of the gap that an inexact mixture may waste.
const ACCURACY: f64 = 0.05;

pub(super) struct Bundle {
    /// The size of the proximal step.
    size: f64,
    first_size: f64,
    cuts: Vec<Cut>,
    /// The latest mixture, from which the next is sought.
    weights: Vec<f64>,
}

impl Bundle {
    pub(super) fn new(size: f64, first: Cut) -> Self {
        Self { size, first_size: size, cuts: vec![first], weights: vec![1.0] }
    }

    /// Goes on from the best point, until `patience` passes have failed to halve the gap.
    pub(super) fn run<E: From<Error>>(
        &mut self,
        search: &mut Search<'_, E>,
        patience: u64,
    ) -> Result<(), E> {
        let (region, mut centre) = (search.region, search.resume());
        self.add(centre.cut());
        while search.is_progressing(patience) {
            let mixture = self.mix(region, &centre.point, ACCURACY * search.gap())?;
            search.raise_lower_bound(&mixture)?;
            let point = region.step(&centre.point, &mixture.slope, self.size)?;
            let promise = centre.loss - mixture.at(&point) - region.penalty.value(&point)?;
            let factor = if promise < AMBITION * search.gap() { 1.5 } else { 0.7 };
            self.resize(factor);
            if !search.is_progressing(patience) {
                break;
            }
            let Some(next) = search.probe(point)? else {
                self.resize(0.25);
                continue;
            };
            self.add(next.cut());
            search.sharpen(&next);
            if next.loss < centre.loss {
                centre = next;
            }
        }
        Ok(())
    }

    /// A step far longer than the set is wide would lose its accuracy in the projection.
    fn resize(&mut self, factor: f64) {
        self.size = (self.size * factor).clamp(1e-6 * self.first_size, 1e6 * self.first_size);
    }

    /// Adds a cut. Room for it comes from the oldest that is not in use, or by merging the two oldest.
    fn add(&mut self, cut: Cut) {
        if self.cuts.len() >= memory(cut.slope.len()) {
            let spare =
                self.weights.iter().position(|&weight| weight == 0.0).unwrap_or_else(|| {
                    let total = self.weights[0] + self.weights[1];
                    self.cuts[1] =
                        Cut::mix(&self.cuts, &[self.weights[0] / total, self.weights[1] / total]);
                    self.weights[1] = total;
                    0
                });
            self.cuts.remove(spare);
            self.weights.remove(spare);
        }
        self.cuts.push(cut);
        self.weights.push(0.0);
    }

    /// A mixture that is within `accuracy` of the largest cut, at the end of its own step.
    fn mix(&mut self, region: Region<'_>, centre: &[f64], accuracy: f64) -> Result<Cut> {
        let metric = Diagonal::new(vec![1.0; self.cuts.len()])?;
        let simplex =
            Region { set: &Simplex::STANDARD, metric: &metric, penalty: ElasticNet::ZERO };
        let shortfalls = |weights: &[f64]| {
            let point = region.step(centre, &Cut::mix(&self.cuts, weights).slope, self.size)?;
            let heights: Vec<f64> = self.cuts.iter().map(|cut| cut.at(&point)).collect();
            let top = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            Ok(heights.iter().map(|height| top - height).collect())
        };
        let (work, mut size) = (centre.len() * self.cuts.len(), accuracy.recip().min(1e100));
        let mut is_solved = |place: &Place, _| place.slope.dot(&place.point) <= accuracy;
        self.weights =
            simplex.descend(self.weights.clone(), &mut size, work, &shortfalls, &mut is_solved)?;
        Ok(Cut::mix(&self.cuts, &self.weights))
    }
}
