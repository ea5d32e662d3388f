//! Linear functions that bound the loss from below.

use regretless_geometry::Vector;

/// `x ↦ intercept + ⟨slope, x⟩`, which is nowhere above the loss.
pub(super) struct Cut {
    pub(super) intercept: f64,
    pub(super) slope: Vec<f64>,
}

impl Cut {
    pub(super) fn at(&self, point: &[f64]) -> f64 {
        self.intercept + self.slope.dot(point)
    }

    pub(super) fn mix(cuts: &[Self], weights: &[f64]) -> Self {
        let mut mixture = Self { intercept: 0.0, slope: cuts[0].slope.origin() };
        for (cut, &weight) in cuts.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            mixture.intercept += weight * cut.intercept;
            mixture.slope.add_scaled(weight, &cut.slope);
        }
        mixture
    }
}
