//! [`Vector`] and [`Kernel`]: the arithmetic of a space agrees with its Gram matrix.

use std::borrow::{Borrow, BorrowMut};

use proptest::test_runner::TestCaseResult;
use proptest::{prop_assert, prop_assert_eq};
use regretless_geometry::{
    Expansion, GaussianKernel, Kernel, L2Ball, PolynomialKernel, Radial, Result, SparseVector,
    Vector,
};

use crate::sample::{Sample, along, close, conform, times};

const ROUNDING: f64 = 1e-12;

/// A user's kernel.
#[derive(Clone, Debug, PartialEq)]
struct Laplacian;

impl Kernel for Laplacian {
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64 {
        (-x.minus(y).length()).exp()
    }
}

conform! { orthonormal::<[f64]>;
    dense: |_| |entries: &[f64]| Ok(entries.to_vec()),
    dense_past_whole_blocks: |_| |entries: &[f64]| Ok([&[0.0; 61], entries].concat()),
}

conform! { orthonormal::<SparseVector>;
    sparse: |_| |entries: &[f64]| SparseVector::new((0..).map(|j| u64::MAX >> (9 * j)).zip(entries.to_vec())),
}

#[cfg(feature = "nalgebra-0_35")]
conform! { orthonormal::<nalgebra::DVector<f64>>;
    nalgebra_column: |_| |entries: &[f64]| Ok(nalgebra::DVector::from_column_slice(entries)),
}

conform! { kernel_suite;
    gaussian: |s| GaussianKernel::new(s.radius)?,
    polynomial: |s| PolynomialKernel::new(3, s.fraction)?,
    linear: |_| PolynomialKernel::LINEAR,
    users_own: |_| Laplacian,
}

fn orthonormal<V: Vector + ?Sized>(
    embed: &impl Fn(&[f64]) -> Result<V::Owned>,
    sample: &Sample,
) -> TestCaseResult {
    vector_suite::<V>(embed, |i, j| f64::from(i == j), sample)
}

/// `embed` combines a fixed list of vectors, whose inner products are `gram`.
fn vector_suite<V: Vector + ?Sized>(
    embed: impl Fn(&[f64]) -> Result<V::Owned>,
    gram: impl Fn(usize, usize) -> f64,
    sample: &Sample,
) -> TestCaseResult {
    let Sample { x, y, z, radius, .. } = sample;
    let inner = |left: &[f64], right: &[f64]| -> f64 {
        let row = |i: usize| (0..x.len()).map(|j| left[i] * gram(i, j) * right[j]).sum::<f64>();
        (0..x.len()).map(row).sum()
    };
    let size = 10.0 * (x.length() + y.length() + z.length());
    let allowed = ROUNDING * size * size * (0..x.len()).map(|j| gram(j, j)).sum::<f64>();
    let (probe, addend) = (embed(z)?, embed(y)?);
    let stands_for = |vector: &V, coefficients: &[f64]| {
        close(vector.dot(probe.borrow()), inner(coefficients, z), allowed)?;
        close(vector.length().powi(2), inner(coefficients, coefficients), allowed)
    };
    let mut owned = embed(x)?;
    let vector: &mut V = owned.borrow_mut();
    vector.check("the addend", addend.borrow())?;
    stands_for(vector.origin().borrow(), &times(0.0, x))?;
    stands_for(vector.minus(addend.borrow()).borrow(), &along(x, -1.0, y))?;
    vector.add_scaled(*radius, addend.borrow());
    vector.scale(-0.5);
    stands_for(vector, &times(-0.5, &along(x, *radius, y)))?;
    vector.assign(addend.borrow());
    let shrinkage = (radius / vector.length()).min(1.0);
    L2Ball::new(*radius)?.project_vector(vector);
    stands_for(vector, &times(shrinkage, y))?;
    prop_assert!(
        vector.check("a huge vector", embed(&times(1e150, &sample.weights))?.borrow()).is_err()
    );
    Ok(())
}

fn kernel_suite<K: Kernel>(kernel: &K, sample: &Sample) -> TestCaseResult {
    let (centres, zero) = (&sample.rows, Expansion::zero(kernel.clone(), sample.len()));
    let expand = |coefficients: &[f64]| {
        let mut sum = zero.clone();
        for (&coefficient, centre) in coefficients.iter().zip(centres) {
            sum.add_scaled(coefficient, &zero.feature(centre)?);
        }
        Ok(sum)
    };
    prop_assert_eq!(kernel.evaluate(&sample.x, &sample.y), kernel.evaluate(&sample.y, &sample.x));
    // Lengths are never negative, so this also shows the kernel to be positive semi-definite.
    vector_suite::<Expansion<K>>(expand, |i, j| kernel.evaluate(&centres[i], &centres[j]), sample)?;

    let shares: Vec<f64> = (centres.iter().zip(&sample.weights))
        .map(|(centre, weight)| weight * kernel.evaluate(centre, &sample.x))
        .collect();
    let (mut kept, allowed) = (expand(&sample.weights)?, ROUNDING * shares.length() + 1e-300);
    let dropped = kept.truncate(2);
    prop_assert_eq!(kept.terms().len(), sample.len().min(2));
    close(kept.evaluate(&sample.x)? + dropped.evaluate(&sample.x)?, shares.iter().sum(), allowed)?;
    let mut rest = expand(&sample.weights)?;
    rest.remove_centres_of(&kept);
    prop_assert!(rest.terms().eq(dropped.terms()));
    Ok(())
}

#[cfg(feature = "faer-0_24")]
#[test]
fn a_faer_matrix_goes_in_and_out_without_a_copy() -> Result<()> {
    let matrix = faer::mat![[4.0, 1.0], [1.0, 2.0]];
    let address = matrix.as_ptr();
    let metric = regretless_geometry::MatrixMetric::try_from(matrix)?;
    assert_eq!(faer::MatRef::from(&metric).as_ptr(), address);
    assert_eq!(faer::Mat::from(metric).as_ptr(), address);
    Ok(())
}
