//! The regularizers of the full-matrix methods, from their formulas.

use std::array::from_fn;

use regretless_algorithms::{Engine, Form, MatrixSchedule, Rate, Result, ScalarSchedule, methods};
use regretless_divergences::FullMatrix;
use regretless_geometry::MatrixMetric;

use super::convex::{Matrix, diagonal, euclidean, quadratic, scaled, sum};
use super::presets::{nets, sets};
use super::{Point, Seen, Update, assert_plays_argmin};
use crate::support::dot;

/// `ridge·I + Σ c·aaᵀ`.
fn outer_products(ridge: f64, terms: impl Iterator<Item = (f64, Point)>) -> Matrix {
    terms.fold(diagonal([ridge; 3]), |total, (c, a)| {
        from_fn(|i| from_fn(|j| total[i][j] + c * a[i] * a[j]))
    })
}

/// The square root, from the eigenvalues that Jacobi's rotations leave on the diagonal.
fn square_root(mut matrix: Matrix) -> Matrix {
    let mut axes = diagonal([1.0; 3]);
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(30) {
        let (sine, cosine) =
            (0.5 * (2.0 * matrix[p][q]).atan2(matrix[p][p] - matrix[q][q])).sin_cos();
        let mut turn = diagonal([1.0; 3]);
        (turn[p][p], turn[p][q], turn[q][p], turn[q][q]) = (cosine, sine, -sine, cosine);
        matrix =
            turn.map(|left| turn.map(|right| dot(&left, &matrix.map(|row| dot(&row, &right)))));
        axes = turn.map(|row| from_fn(|j| dot(&row, &axes.map(|axis| axis[j]))));
    }
    outer_products(0.0, (0..3).map(|k| (matrix[k][k].max(0.0).sqrt(), axes[k])))
}

#[test]
fn full_matrix_adagrad() -> Result<()> {
    let law = |seen: &[Seen]| {
        let squares = outer_products(0.0, seen.iter().map(|round| (1.0, round.surprise)));
        sum(vec![(1.0, euclidean(1.0 / 0.4)), (1.0 / 0.4, quadratic(square_root(squares)))])
    };
    for (set, region) in sets()? {
        let method = Engine::new(Form::Ftrl, MatrixSchedule::new(3, 0.4, 1.0)?, set, &[0.0; 3])?;
        assert_plays_argmin(&method, region, &law, &nets()?, &Update::ALL[..3])?;
    }
    Ok(())
}

#[test]
fn online_newton() -> Result<()> {
    let law = |seen: &[Seen]| {
        quadratic(outer_products(1.5, seen.iter().map(|round| (2.0, round.surprise))))
    };
    for (set, region) in sets()? {
        let method = methods::online_newton(set, 3, 1.5, 2.0)?;
        let updates = if matches!(region, super::Region::Ball { .. }) { 3 } else { 5 };
        assert_plays_argmin(&method, region, &law, &nets()?, &Update::ALL[..updates])?;
    }
    Ok(())
}

#[test]
fn recursive_least_squares() -> Result<()> {
    let law =
        |seen: &[Seen]| quadratic(outer_products(0.7, seen.iter().map(|round| round.hessian)));
    for (set, region) in sets()? {
        let method = methods::recursive_least_squares(set, 3, 0.7)?;
        assert_plays_argmin(&method, region, &law, &nets()?, &Update::ALL[..2])?;
    }
    Ok(())
}

#[test]
fn descent_with_a_fixed_matrix() -> Result<()> {
    let matrix = [[2.0, 0.5, -0.7], [0.5, 1.0, 0.2], [-0.7, 0.2, 3.0]];
    let regularizer = FullMatrix::new(MatrixMetric::from_rows(&matrix)?);
    let schedule = ScalarSchedule::new(regularizer, Rate::constant(0.5)?);
    for (set, region) in sets()? {
        let method = Engine::new(Form::Ftrl, schedule.clone(), set, &[0.0; 3])?;
        let law = |_: &[Seen]| scaled(2.0, quadratic(matrix));
        assert_plays_argmin(&method, region, &law, &nets()?, &Update::ALL[..2])?;
    }
    Ok(())
}
