//! Iterative projections against exact ones onto the same set. The variational inequality hardly
//! sees a coordinate of small weight, but this does.

use proptest::test_runner::TestCaseResult;
use regretless_geometry::{
    Bounded, BoxSet, ConvexSet, Error, Intersection, L1Ball, L2Ball, LpBall, Simplex, SquareRoot,
    Vector,
};

use crate::sample::{Opaque, Sample, conform, edited, near};

conform! { agree;
    simplex_and_cube: |s| (
        Intersection::new(Simplex::new(s.radius)?, BoxSet::cube(s.capped_simplex()?.cap())?),
        s.capped_simplex()?,
    ),
    square_root_of_a_ball: |s| (SquareRoot::new(s.ball()?)?, LpBall::new(2.0 * s.p, s.radius.sqrt())?),
    users_own_ball: |s| (Opaque(L2Ball::new(s.radius)?), L2Ball::new(s.radius)?),
}

fn agree((iterative, exact): &(impl ConvexSet, impl ConvexSet), sample: &Sample) -> TestCaseResult {
    // Weights spread over six orders of magnitude.
    let metric: Vec<f64> = sample.weights.iter().map(|weight| weight.powi(3)).collect();
    let answer = edited(&sample.y, |point| exact.project_diagonal(&metric, point))?;
    let actual = edited(&sample.y, |point| iterative.project_diagonal(&metric, point))?;
    near(&actual, &answer, 1e-7 * answer.length())
}

#[test]
fn sets_that_do_not_meet_are_reported() -> Result<(), Error> {
    for gap in [1.0, 1e-6] {
        let empty = Intersection::new(
            L2Ball::new(1.0)?,
            BoxSet::new(vec![1.0 + gap, -1.0], vec![3.0, 1.0])?,
        );
        let mut point = [0.0, 2.0];
        assert!(matches!(empty.project(&mut point), Err(Error::NotConverged { .. })));
        assert_eq!(point, [0.0, 2.0]);
        assert!(matches!(empty.support(&point), Err(Error::NotConverged { .. })));
    }
    Ok(())
}

#[test]
fn coordinates_of_weight_zero_take_the_room_that_is_left() -> Result<(), Error> {
    let set = Intersection::new(L1Ball::new(1.5)?, BoxSet::cube(1.0)?);
    for heavy in [1.2, 3.0, 20.0] {
        let mut point = [0.5, heavy, -0.25];
        set.project_diagonal(&[0.0, 1.0, 0.0], &mut point)?;
        assert!(point.minus(&[0.375, 1.0, -0.125]).length() <= 1e-12, "{point:?}");
    }
    Ok(())
}
