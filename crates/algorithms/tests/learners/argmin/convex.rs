//! Convex functions written from their definitions, each as its value and a subgradient.

use std::array::from_fn;
use std::rc::Rc;

use super::ellipsoid::Point;
use crate::support::{dot, norm};

pub(crate) type Convex = Rc<dyn Fn(&Point) -> (f64, Point)>;
pub(crate) type Matrix = [Point; 3];

pub(crate) fn linear(slope: Point) -> Convex {
    Rc::new(move |x| (dot(&slope, x), slope))
}

pub(crate) fn scaled(factor: f64, function: Convex) -> Convex {
    sum(vec![(factor, function)])
}

/// `Σ factor·function`.
pub(crate) fn sum(terms: Vec<(f64, Convex)>) -> Convex {
    Rc::new(move |x| {
        terms.iter().fold((0.0, [0.0; 3]), |(total, slope), (factor, function)| {
            let (value, gradient) = function(x);
            (total + factor * value, from_fn(|j| slope[j] + factor * gradient[j]))
        })
    })
}

/// `B_function(·, centre)`, up to a constant.
pub(crate) fn divergence(function: Convex, centre: &Point) -> Convex {
    let tangent = linear(function(centre).1);
    sum(vec![(1.0, function), (-1.0, tangent)])
}

pub(crate) fn quadratic(matrix: Matrix) -> Convex {
    Rc::new(move |x| {
        let gradient = matrix.map(|row| dot(&row, x));
        (dot(&gradient, x) / 2.0, gradient)
    })
}

pub(crate) fn diagonal(entries: Point) -> Matrix {
    from_fn(|i| from_fn(|j| if i == j { entries[i] } else { 0.0 }))
}

pub(crate) fn euclidean(weight: f64) -> Convex {
    quadratic(diagonal([weight; 3]))
}

pub(crate) fn elastic_net(l1: f64, l2: f64) -> Convex {
    let size: Convex = Rc::new(|x| (x.iter().map(|entry| entry.abs()).sum(), x.map(f64::signum)));
    sum(vec![(l1, size), (1.0, euclidean(l2))])
}

/// `‖x‖_a²/(2(a − 1))`.
pub(crate) fn squared_norm(a: f64) -> Convex {
    Rc::new(move |x| {
        let length = norm(x, a);
        let unit = length.powf(2.0 - a) / (a - 1.0);
        let gradient = x.map(|entry| unit * entry.abs().powf(a - 1.0).copysign(entry));
        (length * length / (2.0 * (a - 1.0)), gradient)
    })
}

pub(crate) fn entropy() -> Convex {
    Rc::new(|x| (dot(x, &x.map(f64::ln)), x.map(|entry| 1.0 + entry.ln())))
}

/// The least entropy of corner weights `w⁺ − w⁻ = x` that sum to `radius`. At the least, each pair
/// has the same product, `c²/4`.
pub(crate) fn signed_entropy(radius: f64) -> Convex {
    Rc::new(move |x| {
        // The total weight is convex in c, so Newton's method falls to the root.
        let mut c = radius / 3.0;
        loop {
            let totals = x.map(|entry| (entry * entry + c * c).sqrt());
            let slope: f64 = totals.iter().map(|total| c / total).sum();
            let next = c - (totals.iter().sum::<f64>() - radius) / slope;
            if next < c && next > 0.0 { c = next } else { break }
        }
        let gradient = x.map(|entry| (entry / c).asinh());
        (dot(x, &gradient) + radius * (c / 2.0).ln(), gradient)
    })
}
