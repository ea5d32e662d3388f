//! Definition 1 of Joulani, György and Szepesvári, where it differs from the classical divergence.

use regretless_divergences::{Closures, Entropy, Error, Function, L1Penalty, Result, Scaled, Sum};

#[test]
fn a_kink_uses_the_one_sided_derivative() -> Result<()> {
    let size = L1Penalty::new(1.0)?;
    for to in [-2.0, 0.0, 3.0] {
        assert_eq!(size.divergence(&[to], &[0.0])?, 0.0);
    }
    assert_eq!(size.divergence(&[-1.0], &[1.0])?, 2.0);
    Ok(())
}

#[test]
fn a_non_convex_function_can_have_a_negative_divergence() -> Result<()> {
    let cube = Closures::new(|x| x[0].powi(3), |x, g| g[0] = 3.0 * x[0] * x[0]);
    assert_eq!(cube.divergence(&[-1.0], &[0.0])?, -1.0);
    assert_eq!(cube.divergence(&[1.0], &[0.0])?, 1.0);
    assert_eq!(Scaled::new(-1.0, L1Penalty::new(1.0)?)?.divergence(&[-1.0], &[1.0])?, -2.0);
    Ok(())
}

#[test]
fn the_divergence_is_infinite_outside_the_domain() -> Result<()> {
    let barrier = Closures::new(|x| -x[0].max(0.0).ln(), |x, g| g[0] = -x[0].recip());
    let functions: [&dyn Function; 5] = [
        &barrier,
        &Entropy::default(),
        &Scaled::new(0.0, barrier)?,
        &Scaled::new(-1.0, barrier)?,
        &Sum::new(barrier, L1Penalty::new(1.0)?),
    ];
    for function in functions {
        assert_eq!(function.divergence(&[-1.0], &[1.0])?, f64::INFINITY);
        assert!(matches!(function.divergence(&[1.0], &[-1.0]), Err(Error::Incompatible(_))));
    }
    Ok(())
}

#[test]
fn the_derivative_can_be_infinite_at_the_edge_of_the_domain() -> Result<()> {
    let (entropy, corner) = (Entropy::default(), [1.0, 0.0]);
    assert_eq!(entropy.derivative(&corner, &[-1.0, 1.0])?, f64::NEG_INFINITY);
    assert_eq!(entropy.derivative(&corner, &[1.0, -1.0])?, f64::INFINITY);
    assert_eq!(entropy.divergence(&[0.5, 0.5], &corner)?, f64::INFINITY);
    assert_eq!(entropy.divergence(&corner, &corner)?, 0.0);
    assert!((entropy.divergence(&corner, &[0.5, 0.5])? - 2f64.ln()).abs() <= f64::EPSILON);
    assert!(entropy.subgradient(&corner, &mut [0.0; 2]).is_err());
    Ok(())
}
