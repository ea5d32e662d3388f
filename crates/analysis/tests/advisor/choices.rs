//! What the advice says.

use std::f64::consts::SQRT_2;

use regretless_algorithms::Learner;
use regretless_analysis::Result;
use regretless_analysis::advisor::{
    Advice, Family, Gradients, Method, Regime, advise, advise_adaptive,
};
use regretless_geometry::{AnySet, BoxSet, L1Ball, L2Ball, LpBall, Simplex};

use crate::support::{INFINITY, assert_close, weighted};

#[test]
fn lp_balls_have_the_published_bound() -> Result<()> {
    let (dimension, rounds, threshold) = (100_000, 400, 1.0 + 200_000f64.ln().recip());
    for (p, regime) in
        [(1.05, Regime::NearL1), (1.1, Regime::BetweenL1AndL2), (1.6, Regime::BetweenL1AndL2)]
    {
        let gradients = Gradients::new(p / (p - 1.0), 3.0)?;
        let advice = advise(&LpBall::new(p, 2.0)?, &gradients, dimension, rounds)?;
        let (a, d) = (f64::max(p, threshold), dimension as f64);
        let Method::PNorm { exponent } = advice.method() else { panic!("{}", advice.reason()) };
        assert_eq!((advice.regime(), advice.family()), (regime, Family::Mirror));
        assert!(advice.is_optimal() && !advice.is_quadratically_convex());
        assert_eq!(advice.preconditioner(), None);
        assert_close(exponent, a, 1e-12);
        assert_close(advice.upper(), 120.0 * d.powf(1.0 / p - 1.0 / a) / (a - 1.0).sqrt(), 1e-12);
        assert_close(advice.gradient_descent(), 120.0 * d.powf(1.0 / p - 0.5), 1e-12);
    }
    Ok(())
}

#[test]
fn descent_wins_on_the_l1_ball_up_to_four_dimensions() -> Result<()> {
    for dimension in 1..10 {
        let advice = advise(&L1Ball::new(1.0)?, &Gradients::max_norm(1.0)?, dimension, 100)?;
        let expected =
            if dimension <= 4 { Method::GradientDescent } else { Method::ExponentiatedGradient };
        assert_eq!(advice.method(), expected);
    }
    Ok(())
}

#[test]
fn optimality_is_not_claimed_outside_the_theorems() -> Result<()> {
    let mismatched = advise(&LpBall::new(1.5, 1.0)?, &Gradients::max_norm(1.0)?, 100, 100)?;
    // One coordinate matters, and there are too few rounds to visit the many that barely do.
    let mut beta = vec![10.0; 10_000];
    beta[0] = 1.0;
    let hurried = advise(&LpBall::new(INFINITY, 1.0)?, &weighted(1.0, &beta)?, 10_000, 100)?;
    for advice in [mismatched, hurried] {
        assert!(!advice.is_optimal() && advice.reason().contains("optimality is not established"));
    }
    Ok(())
}

#[test]
fn a_set_of_one_point_has_no_regret() -> Result<()> {
    let sets: [(AnySet, &[f64]); 3] = [
        (L1Ball::new(0.0)?.into(), &[0.0, 0.0]),
        (BoxSet::uniform(2.0, 2.0)?.into(), &[2.0, 2.0]),
        (Simplex::new(3.0)?.into(), &[3.0]),
    ];
    for (set, point) in sets {
        for ask in [advise, advise_adaptive] {
            for q in [1.0, INFINITY] {
                let advice = ask(&set, &Gradients::new(q, 1.0)?, point.len(), 10)?;
                assert_eq!(
                    (advice.method(), advice.upper(), advice.lower()),
                    (Method::Stay, 0.0, 0.0)
                );
                assert_eq!(advice.learner().point(), point);
            }
        }
    }
    Ok(())
}

#[test]
fn adaptive_learners_ignore_the_horizon_and_the_radius() -> Result<()> {
    let cases: [(AnySet, f64, &str, f64); 6] = [
        (BoxSet::cube(1.0)?.into(), 1.0, "adagrad", 2.0 * SQRT_2),
        (L2Ball::new(1.0)?.into(), 2.0, "adagrad-norm", 2.0 * SQRT_2),
        (
            LpBall::new(3.0, 1.0)?.with_weights((1..=99).map(f64::from).collect())?.into(),
            4.0,
            "preconditioned",
            2.0 * SQRT_2,
        ),
        (LpBall::new(1.5, 1.0)?.into(), 3.0, "p-norm", SQRT_2),
        (L1Ball::new(1.0)?.into(), INFINITY, "eg", SQRT_2),
        (Simplex::STANDARD.into(), INFINITY, "ada-hedge", SQRT_2),
    ];
    for (set, q, method, cost) in cases {
        let long = advise_adaptive(&set, &Gradients::new(q, 1.0)?, 99, 1 << 50)?;
        let short = advise_adaptive(&set, &Gradients::new(q, 1e6)?, 99, 3)?;
        assert_eq!(long.method().to_string(), method);
        assert_close(long.cost_of_adapting(), cost, 1e-6);
        let mut learners = [long.learner(), short.learner()];
        for round in 0..20 {
            let gradient: Vec<f64> = (0..99).map(|j| f64::from(j * round + 1).sin()).collect();
            learners.iter_mut().try_for_each(|learner| learner.update(&gradient))?;
        }
        let [first, second] = learners.each_ref().map(Learner::point);
        assert!(first.iter().zip(second).all(|(left, right)| (left - right).abs() < 1e-10));
    }
    Ok(())
}

#[test]
fn advice_survives_saving_and_is_checked_on_reading() -> Result<()> {
    let set: AnySet = L1Ball::new(2.0)?.into();
    let advice = advise(&set, &Gradients::max_norm(1.0)?, 20, 100)?;
    let text = serde_json::to_string(&advice).expect("advice is plain data");
    assert_eq!(serde_json::from_str::<Advice<AnySet>>(&text).expect("it reads back"), advice);
    let damages = [
        ("ExponentiatedGradient", "Hedge"),
        ("\"step\":", "\"step\":-"),
        ("\"upper\":", "\"upper\":-"),
    ];
    for (sound, damaged) in damages {
        assert!(serde_json::from_str::<Advice<AnySet>>(&text.replace(sound, damaged)).is_err());
    }
    Ok(())
}

/// One axis holds nearly all the stake, so descent's bound equals the best one to rounding.
#[test]
fn a_tie_with_descent_goes_to_the_theorems_preconditioner() -> Result<()> {
    let ball = LpBall::new(2.0, 1.0)?.with_weights(vec![1.0, 2.0])?;
    let gradients = Gradients::new(2.001, 1.0)?.with_weights(vec![1.0, 3.0])?;
    let advice = advise(&ball, &gradients, 2, 1 << 40)?;
    assert_eq!(advice.method(), Method::Preconditioned);
    assert_close(advice.preconditioner().expect("diagonal")[0], 0.25, 1e-12);
    Ok(())
}
