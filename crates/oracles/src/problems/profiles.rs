//! The functions of one variable that the generated problems are made of.

/// A function `h(r)`, which need not be convex.
#[derive(Clone, Copy, Debug)]
pub(super) enum Profile {
    /// `|r|`.
    Absolute,
    /// `|r|(1 − e^(−|r|))`.
    Star,
    /// `((1 + r²)^(τ/2) − 1)/τ`.
    Root { tau: f64 },
    /// `r²/2 + amplitude·sin r`.
    Ripple { amplitude: f64 },
}

impl Profile {
    pub(super) fn value(self, r: f64) -> f64 {
        match self {
            Self::Absolute => r.abs(),
            Self::Star => -r.abs() * (-r.abs()).exp_m1(),
            Self::Root { tau } => (0.5 * tau * (r * r).ln_1p()).exp_m1() / tau,
            Self::Ripple { amplitude } => 0.5 * r * r + amplitude * r.sin(),
        }
    }

    pub(super) fn slope(self, r: f64) -> f64 {
        match self {
            Self::Absolute if r == 0.0 => 0.0,
            Self::Absolute => r.signum(),
            Self::Star => (-r.abs()).exp_m1().copysign(r) + r * (-r.abs()).exp(),
            Self::Root { tau } => r * (1.0 + r * r).powf(0.5 * tau - 1.0),
            Self::Ripple { amplitude } => r + amplitude * r.cos(),
        }
    }

    /// The one-sided derivative along `step`.
    pub(super) fn derivative(self, r: f64, step: f64) -> f64 {
        match self {
            Self::Absolute if r == 0.0 => step.abs(),
            _ => self.slope(r) * step,
        }
    }
}
