//! The simplex, in closed form.

use regretless_geometry::{LpNorm, Norm, Simplex};
use regretless_numerics::reduce;

use super::axes::{check_size, conjugate};
use super::candidate::Candidate;
use super::candidate_bounds::CandidateBounds;
use super::gradients::GradientBall;
use super::lower::LowerBound;
use super::walks::Walks;
use super::{Method, Regime};
use crate::Result;

pub(super) fn candidate_bounds(
    simplex: Simplex,
    gradients: &GradientBall,
    rounds: u64,
) -> Result<CandidateBounds> {
    let (total, scales, q) = (simplex.total(), &gradients.scales, gradients.q);
    check_size("the simplex's total", &[total], false)?;
    let (dimension, share) = (scales.len(), (scales.len() as f64).recip());
    let widest = |other_than: Option<usize>| {
        (0..dimension)
            .filter(|&j| Some(j) != other_than)
            .max_by(|&i, &j| scales[i].total_cmp(&scales[j]))
    };
    let first = widest(None);

    // Two entries of a gradient differ most at the two largest scales.
    let (mut edge, mut direction) = (vec![0.0; dimension], vec![0.0; dimension]);
    if let Some((first, second)) = first.zip(widest(first)) {
        (edge[first], edge[second]) = (scales[first], -scales[second]);
    }
    LpNorm::new(q)?.maximize_linear(&edge, &mut direction)?;
    let range = reduce::lp_norm(&edge, conjugate(q));

    let stakes: Vec<f64> = scales.iter().map(|scale| total * scale).collect();
    let lower =
        LowerBound::on_one_line(total * range / 2.0, gradients.on_surface(direction), rounds)
            .or(LowerBound::on_many_lines(gradients, &stakes, &Walks::maximum(rounds)));
    let to_corner = |j: usize| if Some(j) == first { 1.0 - share } else { share };
    let is_max_norm = q.is_infinite() && reduce::min(scales) == reduce::max_size(scales);
    Ok(CandidateBounds {
        rounds,
        regime: if is_max_norm { Regime::Simplex } else { Regime::Unproved },
        is_quadratically_convex: false,
        preconditioner: vec![1.0; dimension],
        adagrad: None,
        descent: Candidate {
            method: Method::GradientDescent,
            radius: total * (1.0 - share).sqrt(),
            slope: gradients.largest(2.0, |_| 1.0),
        },
        // Hedge ignores a shift of all the losses, so half their range stands for their size.
        rivals: vec![Candidate {
            method: Method::Hedge,
            radius: (2.0 * total * (dimension as f64).ln()).sqrt(),
            slope: total.sqrt() * range / 2.0,
        }],
        staying: if dimension > 1 { total * gradients.largest(1.0, to_corner) } else { 0.0 },
        lower,
    })
}
