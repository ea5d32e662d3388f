//! The best mix of the tangents at hand.
//!
//! The dual objective is concave in the weights, and its gradient is each tangent's height at the
//! step's end. Conjugate gradients climb it on a face of the simplex of weights.

use std::borrow::{Borrow, BorrowMut};

use regretless_geometry::{Result, Vector};
use regretless_numerics::reduce;

use super::{Affine, Probe, line_search};

pub(super) struct Mix<V: Vector + ?Sized> {
    tangents: Vec<Affine<V>>,
    weights: Vec<f64>,
}

impl<V: Vector + ?Sized> Mix<V> {
    pub(super) fn new(tangent: Affine<V>) -> Self {
        Self { tangents: vec![tangent], weights: vec![1.0] }
    }

    pub(super) fn model(&self) -> Affine<V> {
        Affine::combine(&self.weights, &self.tangents)
    }

    /// Adds a tangent, with no weight yet.
    pub(super) fn offer(&mut self, tangent: Affine<V>) {
        self.tangents.push(tangent);
        self.weights.push(0.0);
    }

    /// Shifts weight until no tangent is much above the model, and drops those left with none.
    pub(super) fn improve(&mut self, probe: &mut dyn Probe<V>, tolerance: f64) -> Result<()> {
        let mut goal = None;
        // The last gradient and direction on the present face.
        let mut previous: Option<(Vec<f64>, Vec<f64>)> = None;
        for iteration in 0..2 * self.weights.len() + 4 {
            let model = self.model();
            let end = probe.end(1.0, model.slope())?;
            let heights: Vec<f64> = self.tangents.iter().map(|tangent| tangent.at(end)).collect();
            let top = reduce::max(&heights, |height| height);
            let gap = top - self.weights.dot(&heights);
            if gap <= *goal.get_or_insert((1e-3 * gap).max(tolerance / 4.0)) {
                break;
            }
            let mut face: Vec<usize> =
                (0..heights.len()).filter(|&i| self.weights[i] > 0.0).collect();
            let level: Vec<f64> = face.iter().map(|&i| heights[i]).collect();
            if iteration == 0
                || reduce::max(&level, |height| height) - reduce::min(&level) < 0.1 * gap
            {
                let highest = heights.iter().position(|&height| height == top);
                face.extend(highest.filter(|&i| self.weights[i] == 0.0));
                previous = None;
            }
            let gradient = along_face(&heights, &face);
            let mut direction = gradient.clone();
            if let Some((old_gradient, old_direction)) = &previous {
                let gain =
                    gradient.dot(&gradient.minus(old_gradient)) / old_gradient.dot(old_gradient);
                direction.add_scaled(gain.max(0.0), old_direction);
            }
            direction = along_face(&direction, &face);
            previous = self.shift(&model, &direction, probe)?.then_some((gradient, direction));
        }
        let mut weights = self.weights.iter();
        self.tangents.retain(|_| weights.next().is_some_and(|&weight| weight > 0.0));
        self.weights.retain(|&weight| weight > 0.0);
        Ok(())
    }

    /// Moves the weights along `direction` as far as that raises the dual objective. Returns
    /// whether they stopped before one reached 0.
    fn shift(
        &mut self,
        model: &Affine<V>,
        direction: &[f64],
        probe: &mut dyn Probe<V>,
    ) -> Result<bool> {
        let falling = (0..direction.len()).filter(|&i| direction[i] < 0.0);
        let limits = falling.map(|i| (i, self.weights[i] / -direction[i]));
        let Some((blocking, limit)) = limits.min_by(|left, right| left.1.total_cmp(&right.1))
        else {
            return Ok(false);
        };
        let change = Affine::combine(direction, &self.tangents);
        let length = line_search(limit, 1e-9, |length| {
            let mut slope = model.slope().to_owned();
            slope.borrow_mut().add_scaled(length, change.slope());
            Ok(-change.at(probe.end(1.0, slope.borrow())?))
        })?;
        for (i, (weight, rate)) in self.weights.iter_mut().zip(direction).enumerate() {
            let is_spent = i == blocking && length == limit;
            *weight = if is_spent { 0.0 } else { (*weight + length * rate).max(0.0) };
        }
        let total: f64 = self.weights.iter().sum();
        self.weights.scale(total.recip());
        Ok(length < limit)
    }
}

/// The part of `vector` that moves only the weights of `face`, and keeps their sum.
fn along_face(vector: &[f64], face: &[usize]) -> Vec<f64> {
    let mean = face.iter().map(|&i| vector[i]).sum::<f64>() / face.len() as f64;
    let mut part = vector.origin();
    for &i in face {
        part[i] = vector[i] - mean;
    }
    part
}
