//! Solving with a small positive definite matrix.

/// The lower triangle `L` of `A = LLᵀ`, row by row.
pub(super) struct Cholesky {
    width: usize,
    lower: Vec<f64>,
}

impl Cholesky {
    /// Of a symmetric matrix whose rows are end to end, if it is positive definite.
    pub(super) fn new(mut matrix: Vec<f64>) -> Option<Self> {
        let width = matrix.len().isqrt();
        for row in 0..width {
            for column in 0..=row {
                let known =
                    dot(&matrix[row * width..][..column], &matrix[column * width..][..column]);
                let rest = matrix[row * width + column] - known;
                matrix[row * width + column] = if column < row {
                    rest / matrix[column * (width + 1)]
                } else {
                    (rest > 0.0 && rest.is_finite()).then(|| rest.sqrt())?
                };
            }
        }
        Some(Self { width, lower: matrix })
    }

    /// `A⁻¹·vector`.
    pub(super) fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let rows = || self.lower.chunks_exact(self.width.max(1)).enumerate();
        for (at, row) in rows() {
            vector[at] = (vector[at] - dot(&row[..at], &vector)) / row[at];
        }
        for (at, row) in rows().rev() {
            let solved = vector[at] / row[at];
            vector[at] = solved;
            vector.iter_mut().zip(&row[..at]).for_each(|(entry, it)| *entry -= solved * it);
        }
        vector
    }

    /// `A⁻¹`, which is exactly symmetric.
    pub(super) fn inverse(&self) -> Vec<f64> {
        let width = self.width;
        let unit = |at: usize| (0..width).map(|it| f64::from(it == at)).collect();
        let mut inverse: Vec<_> = (0..width).flat_map(|at| self.solve(unit(at))).collect();
        for row in 0..width {
            (0..row).for_each(|it| inverse[it * width + row] = inverse[row * width + it]);
        }
        inverse
    }
}

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::Cholesky;

    #[test]
    fn it_inverts_the_hilbert_matrix_and_refuses_an_indefinite_one() {
        let hilbert = (0..9).map(|at| 1.0 / f64::from(at / 3 + at % 3 + 1)).collect();
        let exact = [9.0, -36.0, 30.0, -36.0, 192.0, -180.0, 30.0, -180.0, 180.0];
        let inverse = Cholesky::new(hilbert).unwrap().inverse();
        assert!(inverse.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < 1e-10));
        assert!(Cholesky::new(vec![1.0, 2.0, 2.0, 1.0]).is_none());
    }
}
