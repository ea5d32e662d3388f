//! Inputs on which projections are known to go wrong.

use regretless_geometry::{
    BoxSet, CappedSimplex, ConvexSet, Error, L1Ball, L2Ball, LpBall, LpNorm, Result, Row, Simplex,
    Vector,
};

const EXPONENTS: [f64; 7] = [1.0, 1.01, 1.5, 2.0, 3.0, 100.0, f64::INFINITY];

/// The Euclidean projection, which an even metric must reproduce.
#[track_caller]
fn projected(set: &impl ConvexSet, point: &[f64]) -> Result<Vec<f64>> {
    let (mut plain, mut weighted) = (point.to_vec(), point.to_vec());
    set.project(&mut plain)?;
    set.project_diagonal(&vec![3.0; point.len()], &mut weighted)?;
    assert!(set.contains(&plain) && set.contains(&weighted));
    assert!(plain.minus(&weighted).length() <= 1e-12 * plain.length());
    Ok(plain)
}

#[test]
fn large_entries_do_not_cancel() -> Result<()> {
    for large in [1e17, 1e100, 1e300] {
        let sets: [&dyn ConvexSet; 3] =
            [&Simplex::STANDARD, &CappedSimplex::new(1.0, 1.0)?, &L1Ball::new(1.0)?];
        for set in sets {
            assert_eq!(projected(&set, &[large, 2.0 * large])?, [0.0, 1.0]);
            assert_eq!(projected(&set, &[large, large, 0.0])?, [0.5, 0.5, 0.0]);
        }
    }
    Ok(())
}

#[test]
fn ties_share_equally() -> Result<()> {
    assert_eq!(projected(&L1Ball::new(3.0)?, &[2.0, -2.0, 2.0, 0.5])?, [1.0, -1.0, 1.0, 0.0]);
    assert_eq!(projected(&Simplex::STANDARD, &vec![7.0; 4096])?, vec![1.0 / 4096.0; 4096]);
    Ok(())
}

#[test]
fn no_scale_overflows_or_underflows() -> Result<()> {
    let unit = projected(&L2Ball::new(1.0)?, &[3e200, 4e200])?;
    assert!(unit.minus(&[0.6, 0.8]).length() <= f64::EPSILON);
    for p in EXPONENTS {
        let answer = projected(&LpBall::new(p, 1.0)?, &[3.0, -3.5])?;
        for scale in [1e-300, 1e-200, 1e200, 1e300] {
            let mut point = projected(&LpBall::new(p, scale)?, &[3.0 * scale, -3.5 * scale])?;
            point.scale(scale.recip());
            assert!(point.minus(&answer).length() <= 1e-12, "p = {p} at {scale:e}");
        }
        for radius in [1e-300, 1.0] {
            let corner = projected(&LpBall::new(p, radius)?, &[f64::MAX, f64::MAX])?;
            assert!((corner[0] / radius - 0.5f64.powf(p.recip())).abs() <= 1e-12, "p = {p}");
        }
    }
    Ok(())
}

#[test]
fn degenerate_cases_are_exact() -> Result<()> {
    for p in EXPONENTS {
        assert_eq!(projected(&LpBall::new(p, 0.0)?, &[1.0, -2.0])?, [0.0, 0.0]);
        for inside in [&[0.0, 0.0][..], &[0.1, -0.7], &[]] {
            assert_eq!(projected(&LpBall::new(p, 1.0)?, inside)?, inside);
        }
    }
    Ok(())
}

#[test]
fn a_projection_passes_contains() -> Result<()> {
    for p in EXPONENTS {
        let ball = LpBall::new(p, 1.0)?;
        for second in 1..100 {
            assert!(ball.contains(&projected(&ball, &[1.0, second.into()])?));
        }
    }
    Ok(())
}

#[test]
fn a_coordinate_of_weight_zero_moves_only_as_far_as_it_must() -> Result<()> {
    for (p, room) in [(1.0, 2.0), (2.0, 4.0), (3.0, 98f64.cbrt()), (f64::INFINITY, 5.0)] {
        let mut point = [3.0, 9.0];
        LpBall::new(p, 5.0)?.project_diagonal(&[1.0, 0.0], &mut point)?;
        assert!(point.minus(&[3.0, room]).length() <= 1e-12, "p = {p}: {point:?}");
    }
    Ok(())
}

/// Normal entries, by Box and Muller's transform of two equidistributed sequences.
fn normal_entries(len: u32) -> Vec<f64> {
    let entry = |j: f64| (-2.0 * (j * 2f64.sqrt()).fract().ln()).sqrt() * (j * j).cos();
    (1..=len).map(f64::from).map(entry).collect()
}

/// The level above which `descending` has the mass `total`.
fn level_by_sorting(descending: &[f64], total: f64) -> f64 {
    let (mut sum, mut level) = (0.0, f64::NEG_INFINITY);
    for (count, entry) in (1..).zip(descending) {
        sum += entry;
        level = level.max((sum - total) / f64::from(count));
    }
    level
}

#[test]
fn a_million_entries_match_a_sort() -> Result<()> {
    let point = normal_entries(1_000_000);
    let sizes: Vec<f64> = point.iter().map(|entry| entry.abs()).collect();
    let mut descending = sizes.clone();
    descending.sort_unstable_by(|left, right| right.total_cmp(left));
    for share in [1e-7, 1e-3, 0.5, 0.999] {
        let radius = share * sizes.iter().sum::<f64>();
        let level = level_by_sorting(&descending, radius);
        let on_ball = projected(&L1Ball::new(radius)?, &point)?;
        let on_simplex = projected(&Simplex::new(radius)?, &sizes)?;
        for j in 0..point.len() {
            let size = (sizes[j] - level).max(0.0);
            assert!((on_ball[j] - size.copysign(point[j])).abs() <= 1e-12, "entry {j} at {share}");
            assert!((on_simplex[j] - size).abs() <= 1e-12, "entry {j} at {share}");
        }
    }
    Ok(())
}

#[test]
fn invalid_parameters_give_typed_errors() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let errors = [
            L1Ball::new(bad).err(),
            L2Ball::new(bad).err(),
            LpBall::new(3.0, bad).err(),
            BoxSet::cube(bad).err(),
            Simplex::new(bad).err(),
            CappedSimplex::new(1.0, bad).err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::InvalidNumber { .. }))));
        assert!(matches!(
            LpNorm::L2.with_weights(vec![1.0, bad]),
            Err(Error::InvalidEntry { index: 1, .. })
        ));
    }
    for p in [0.999, 0.0, f64::NAN, f64::NEG_INFINITY] {
        assert!(matches!(LpBall::new(p, 1.0), Err(Error::InvalidNumber { .. })));
    }
    assert!(matches!(BoxSet::new(vec![0.0], vec![]), Err(Error::LengthMismatch { .. })));
    assert!(matches!(Row::new(&[3, 1, 3], &[1.0; 3]), Err(Error::InvalidNumber { .. })));
    assert!(matches!(Simplex::STANDARD.project(&mut []), Err(Error::Incompatible(_))));
}
