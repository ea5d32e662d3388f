//! Bad input gives an error that names it.

use std::fmt::Debug;

use regretless_algorithms::Learner;
use regretless_analysis::Result;
use regretless_analysis::advisor::{GradientSample, Gradients, advise, choose_adaptive};
use regretless_geometry::{BoxSet, Intersection, L2Ball, LpBall, Product};

use crate::support::{INFINITY, weighted};

#[track_caller]
fn refused(outcome: Result<impl Debug>, words: &str) {
    let message = outcome.expect_err("the input is bad").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_problems() -> Result<()> {
    let (ball, unit) = (L2Ball::new(1.0)?, Gradients::euclidean(1.0)?);
    refused(Gradients::new(0.5, 1.0), "exponent");
    refused(Gradients::max_norm(0.0), "radius");
    refused(weighted(2.0, &[1.0, 0.0]), "entry 1");
    refused(advise(&ball, &unit, 0, 10), "dimension");
    refused(advise(&ball, &unit, usize::MAX, 10), "dimension");
    refused(advise(&ball, &unit, 3, 0), "rounds");
    refused(advise(&ball, &weighted(2.0, &[1.0, 2.0])?, 3, 10), "2 entries where 3");
    refused(
        advise(&LpBall::new(3.0, 1.0)?.with_weights(vec![1.0])?, &unit, 3, 10),
        "1 entries where 3",
    );
    refused(advise(&Product::new(ball, 5, ball), &unit, 3, 10), "3 entries where 5");
    refused(advise(&BoxSet::uniform(0.0, INFINITY)?, &unit, 3, 10), "bounded");
    let line = BoxSet::new(vec![-INFINITY], vec![INFINITY])?;
    refused(advise(&Product::new(ball, 2, line), &unit, 3, 10), "bounded");
    refused(
        advise(&Intersection::new(ball, BoxSet::uniform(0.0, 1.0)?), &unit, 3, 10),
        "symmetric",
    );
    refused(advise(&L2Ball::new(1e200)?, &unit, 3, 10), "1e100");
    refused(advise(&L2Ball::new(1e90)?, &Gradients::euclidean(1e-90)?, 3, 10), "step");
    Ok(())
}

#[test]
fn bad_samples() -> Result<()> {
    let mut sample = GradientSample::new();
    refused(sample.record(&[1.0, f64::NAN]), "entry 1");
    assert!(sample.is_empty());
    sample.record(&[0.0; 3])?;
    refused(Gradients::measured(2.0, &sample, 3), "other than 0");
    refused(Gradients::measured(2.0, &sample, 2), "3 entries where 2");
    refused(choose_adaptive(&BoxSet::cube(1.0)?.into(), 2, &sample), "3 entries where 2");
    refused(choose_adaptive(&BoxSet::UNBOUNDED.into(), 3, &sample), "bounded");
    Ok(())
}

#[test]
fn a_refused_gradient_leaves_the_learner_as_it_was() -> Result<()> {
    let ball = LpBall::new(1.0, 1.0)?.with_weights(vec![2.0; 10])?;
    // Staying, and the entropy in weighted coordinates.
    for rounds in [1, 100] {
        let mut learner = advise(&ball, &Gradients::max_norm(1.0)?, 10, rounds)?.learner();
        learner.update(&[0.5; 10])?;
        let before = learner.point().to_vec();
        refused(learner.update(&[1.0; 9]), "9 entries where 10");
        refused(learner.update(&[f64::NAN; 10]), "entry 0");
        assert_eq!(learner.point(), before);
    }
    Ok(())
}
