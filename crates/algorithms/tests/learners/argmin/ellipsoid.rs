//! A slow minimizer of any convex function of three variables. It shares nothing with the crate.

use std::array::from_fn;

use crate::support::{dot, norm};

pub(crate) type Point = [f64; 3];

/// A convex set, as inequalities.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Region {
    Whole,
    Box { lower: Point, upper: Point },
    Ball { p: f64, radius: f64 },
    HalfSpace { normal: Point, offset: f64 },
    Simplex { total: f64, cap: f64 },
}

impl Region {
    /// The outward normal of an inequality that `x` does not hold strictly.
    fn cut(self, x: &Point) -> Option<Point> {
        let axis = |j: usize, sign: f64| from_fn(|i| if i == j { sign } else { 0.0 });
        match self {
            Self::Whole => None,
            Self::Box { lower, upper } => (0..3)
                .find(|&j| x[j] <= lower[j] || x[j] >= upper[j])
                .map(|j| axis(j, if x[j] <= lower[j] { -1.0 } else { 1.0 })),
            Self::Ball { p, radius } => (norm(x, p) >= radius)
                .then(|| x.map(|entry| entry.abs().powf(p - 1.0).copysign(entry))),
            Self::HalfSpace { normal, offset } => (dot(&normal, x) >= offset).then_some(normal),
            Self::Simplex { cap, .. } => Self::Box { lower: [0.0; 3], upper: [cap; 3] }.cut(x),
        }
    }

    /// The centre and the semi-axes of an ellipsoid that holds the minimizer.
    fn enclosure(self) -> (Point, Vec<Point>) {
        match self {
            Self::Simplex { total, .. } => {
                ([total / 3.0; 3], vec![[total, -total, 0.0], [total, total, -2.0 * total]])
            }
            _ => ([0.0; 3], vec![[100.0, 0.0, 0.0], [0.0, 100.0, 0.0], [0.0, 0.0, 100.0]]),
        }
    }
}

/// The ellipsoid method. It compares values, so its answer is good to about `1e-7`.
pub(crate) fn minimize(region: Region, objective: impl Fn(&Point) -> (f64, Point)) -> Point {
    let (mut centre, mut axes) = region.enclosure();
    let n = axes.len() as f64;
    let (stretch, squeeze) = (n / (n * n - 1.0).sqrt(), ((n - 1.0) / (n + 1.0)).sqrt());
    let mut best = (f64::INFINITY, [f64::NAN; 3]);
    for _ in 0..80 * axes.len().pow(2) {
        let normal = region.cut(&centre).unwrap_or_else(|| {
            let (value, gradient) = objective(&centre);
            if value < best.0 {
                best = (value, centre);
            }
            gradient
        });
        let slopes: Point = from_fn(|k| axes.get(k).map_or(0.0, |axis| dot(axis, &normal)));
        let length = dot(&slopes, &slopes).sqrt();
        if length == 0.0 {
            break;
        }
        let shares = slopes.map(|slope| slope / length);
        let uphill: Point =
            from_fn(|j| axes.iter().zip(shares).map(|(axis, share)| share * axis[j]).sum());
        centre = from_fn(|j| centre[j] - uphill[j] / (n + 1.0));
        for (axis, share) in axes.iter_mut().zip(shares) {
            *axis = from_fn(|j| stretch * (axis[j] + (squeeze - 1.0) * share * uphill[j]));
        }
    }
    best.1
}
