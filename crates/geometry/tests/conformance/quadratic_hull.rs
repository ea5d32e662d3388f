//! [`QuadraticHull`]: the hull holds the set, and equals it when the set says so.

use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;
use regretless_geometry::{
    Bounded, BoxSet, ConvexSet, Intersection, L1Ball, L2Ball, Product, QuadraticHull, SquareRoot,
    Vector,
};

use crate::sample::{Sample, close, conform, edited, near, product, times};

const TOLERANCE: f64 = 1e-9;

conform! { suite;
    l1_ball: |s| L1Ball::new(s.radius)?,
    l2_ball: |s| L2Ball::new(s.radius)?,
    lp_ball: |s| s.ball()?,
    weighted_ball: |s| s.weighted_ball()?,
    centred_box: |s| s.centred_box()?,
    cube_times_ball: |s| Product::new(BoxSet::cube(1.0)?, s.len() / 2, s.ball()?),
    ball_and_box: |s| Intersection::new(L2Ball::new(s.radius)?, s.centred_box()?),
    square_root: |s| SquareRoot::new(s.weighted_ball()?)?,
}

fn suite(set: &impl QuadraticHull, sample: &Sample) -> TestCaseResult {
    let (hull, weights) = (set.quadratic_hull()?, &sample.weights);
    let member = edited(&sample.y, |point| set.project(point))?;
    prop_assert!(hull.contains(&member));

    // A linear function of the squares is greatest at a point of the set itself.
    let support = set.quadratic_support(weights)?;
    let squares =
        edited(weights, |point| set.squares()?.minimize_linear(&times(-1.0, weights), point))?;
    let best: Vec<f64> = squares.iter().map(|square| square.abs().sqrt()).collect();
    prop_assert!(set.contains(&best));
    close(weights.dot(&product(&best, &best)), support, TOLERANCE * support)?;
    prop_assert!(weights.dot(&product(&member, &member)) <= support * (1.0 + TOLERANCE));
    prop_assert!(set.quadratic_support(&times(-1.0, weights)).is_err());

    if set.is_quadratically_convex() {
        near(
            &edited(&sample.y, |point| hull.project(point))?,
            &member,
            TOLERANCE * sample.y.length(),
        )?;
        let reach = set.support(&sample.x)?;
        close(hull.support(&sample.x)?, reach, TOLERANCE * reach)?;
    }
    Ok(())
}
