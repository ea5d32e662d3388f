//! Small inputs on which other tools have gone wrong.

use regretless_algorithms::{
    Engine, Feedback, FixedShare, Form, Hints, Learner, Rate, Result, RowLearner, ScalarSchedule,
    SparseLearner, SparseSchedule, methods,
};
use regretless_divergences::{
    ElasticNet, Entropy, Euclidean, L1Penalty, Minimize, Penalty, Regularizer,
};
use regretless_geometry::{AnySet, L1Ball, L2Ball, Row, Simplex, Whole};

use crate::support::{FORMS, Loss, assert_near};

/// The engine and its sparse form.
fn both<S, X, P>(engine: Engine<S, X, P>) -> Result<[Box<dyn RowLearner>; 2]>
where
    S: SparseSchedule<Regularizer: Minimize<X, P>> + 'static,
    X: Clone + Into<AnySet> + 'static,
    P: Penalty + 'static,
{
    Ok([Box::new(SparseLearner::new(&engine)?), Box::new(engine)])
}

/// The weights after a step along `gradient`.
fn step(learner: &mut dyn RowLearner, gradient: &[f64]) -> Result<Vec<f64>> {
    learner.learn(Row::new(&[0, 1, 2, 3][..gradient.len()], gradient)?, &Loss::Linear(1.0))?;
    Ok(learner.weights())
}

fn constant_descent(dimension: usize, step: f64) -> Result<Engine<ScalarSchedule>> {
    let schedule = ScalarSchedule::new(Euclidean::DENSE, Rate::constant(step)?);
    Engine::new(Form::MirrorDescent, schedule, Whole, &vec![0.0; dimension])
}

#[test]
fn zero_over_zero_in_adagrad_is_no_move() -> Result<()> {
    for form in FORMS {
        let mut learners = Vec::from(both(methods::adagrad(Whole, 1, 1.0)?.with_form(form)?)?);
        learners.push(Box::new(methods::adagrad_norm(Whole, 1, 1.0)?.with_form(form)?));
        learners.extend(both(methods::adagrad_norm(L2Ball::new(9.0)?, 1, 1.0)?)?);
        #[cfg(feature = "matrix")]
        learners.push(Box::new(methods::full_matrix_adagrad(Whole, 1, 1.0)?.with_form(form)?));
        for mut learner in learners {
            assert_eq!(step(&mut *learner, &[0.0])?, [0.0]);
            assert_near(&step(&mut *learner, &[2.0])?, &[-1.0], 1e-13, "the second step");
        }
    }
    Ok(())
}

#[test]
fn ftrl_counts_its_l2_once() -> Result<()> {
    for mut learner in
        both(methods::ftrl_proximal(Whole, 1, 1.0, 1.0, ElasticNet::new(1.0, 1.0)?)?)?
    {
        assert_eq!(step(&mut *learner, &[-3.0])?, [0.4]);
    }
    Ok(())
}

#[test]
fn a_zero_gradient_keeps_the_start() -> Result<()> {
    for form in FORMS {
        let mut learners: Vec<Box<dyn Learner<Point = [f64]>>> = vec![
            Box::new(methods::adagrad(Whole, 1, 1.0)?.with_form(form)?.with_start(&[5.0])?),
            Box::new(methods::dual_averaging(Whole, 1, 1.0)?.with_form(form)?.with_start(&[5.0])?),
            Box::new(methods::adagrad_norm(Whole, 1, 1.0)?.with_form(form)?.with_start(&[5.0])?),
            Box::new(methods::p_norm(Whole, 1, 1.5, 1.0)?.with_form(form)?.with_start(&[5.0])?),
        ];
        for learner in &mut learners {
            learner.update(&[0.0])?;
            assert_eq!(learner.point(), [5.0]);
        }
    }
    Ok(())
}

#[test]
fn l1_returns_a_weight_to_exactly_zero() -> Result<()> {
    for mut learner in
        both(methods::ftrl_proximal(Whole, 1, 1.0, 1.0, ElasticNet::new(2.0, 0.0)?)?)?
    {
        assert_eq!(step(&mut *learner, &[-3.0])?, [0.25]);
        assert_eq!(step(&mut *learner, &[4.0])?, [0.0]);
    }
    Ok(())
}

#[test]
fn a_lazy_penalty_does_not_lag() -> Result<()> {
    for mut learner in both(constant_descent(3, 0.1)?.with_penalty(L1Penalty::new(1.0)?)?)? {
        learner.learn(Row::new(&[1], &[1.0])?, &Loss::Squared(5.0))?;
        for _ in 0..3 {
            learner.learn(Row::new(&[2], &[1.0])?, &Loss::Squared(0.0))?;
        }
        assert_near(&learner.weights(), &[0.0, 0.1, 0.0], 1e-15, "the weights");
        assert_eq!(learner.predict(Row::new(&[1], &[1.0])?), learner.weights()[1]);
    }
    Ok(())
}

#[test]
fn steps_project_without_cancellation_or_overflow() -> Result<()> {
    let mut learner = methods::gradient_descent(Simplex::STANDARD, 3, 1.0)?;
    assert_eq!(step(&mut learner, &[-1e17, -1e17, 0.0])?, [0.5, 0.5, 0.0]);
    let mut learner = methods::gradient_descent(L1Ball::new(3.0)?, 4, 1.0)?;
    assert_eq!(step(&mut learner, &[-2.0, 2.0, -2.0, -0.5])?, [1.0, -1.0, 1.0, 0.0]);
    for (radius, expected) in [(1.0, [0.6, 0.8]), (0.0, [0.0, 0.0])] {
        for mut learner in both(methods::gradient_descent(L2Ball::new(radius)?, 2, 1e100)?)? {
            learner.learn(Row::new(&[0, 1], &[3e49, 4e49])?, &Loss::Linear(-1e50))?;
            assert_near(&learner.weights(), &expected, 1e-15, "a step of length 5e199");
        }
    }
    Ok(())
}

#[test]
fn exponential_weights_neither_overflow_nor_underflow_for_good() -> Result<()> {
    for form in [Form::MirrorDescent, Form::Ftrl] {
        let hedge = methods::hedge(Simplex::STANDARD, 2, 1.0)?.with_form(form)?;
        for losses in [[-800.0, -799.0], [1000.0, 1001.0]] {
            let mut shared = FixedShare::new(2, 1.0)?.with_share(1e-100)?;
            shared.update(&losses)?;
            assert_near(shared.point(), &[0.731_059, 0.268_941], 1e-6, "fixed share");
            for mut learner in both(hedge.clone())? {
                assert_near(&step(&mut *learner, &losses)?, &[0.731_059, 0.268_941], 1e-6, "hedge");
            }
        }
        for mut learner in both(hedge)? {
            assert_eq!(step(&mut *learner, &[0.0, 2000.0])?, [1.0, 0.0]);
            assert_eq!(step(&mut *learner, &[2000.0, 0.0])?, [0.5, 0.5]);
        }
        let signed = methods::exponentiated_gradient(L1Ball::new(1.0)?, 2, 1.0)?.with_form(form)?;
        for mut learner in both(signed)? {
            assert_eq!(step(&mut *learner, &[0.0, 2000.0])?, [0.0, -1.0]);
            assert_eq!(step(&mut *learner, &[2000.0, 0.0])?, [-0.5, -0.5]);
        }
    }
    Ok(())
}

#[test]
fn a_large_feature_does_not_blow_up_an_implicit_step() -> Result<()> {
    for form in [Form::MirrorDescent, Form::Ftrl] {
        for mut learner in both(constant_descent(1, 0.01)?.with_form(form)?)? {
            learner.learn_implicit(Row::new(&[0], &[1000.0])?, &Loss::Squared(2000.0))?;
            assert_near(&learner.weights(), &[1.999_800_02], 1e-8, "the weight");
        }
    }
    Ok(())
}

#[test]
fn irrational_and_infinite_state_reloads_with_the_same_bits() -> Result<()> {
    let mut learner = methods::adagrad(Whole, 1, 1.0)?;
    [1.0, 2.0, 3.0].iter().try_for_each(|&gradient| learner.update(&[gradient]))?;
    learner = serde_json::from_str(&serde_json::to_string(&learner).unwrap()).unwrap();
    let curvature =
        regretless_algorithms::Schedule::regularizer(learner.schedule()).curvatures()[0];
    assert_eq!(curvature, 14f64.sqrt());

    let mut learner = methods::hedge(Simplex::STANDARD, 2, 1.0)?.with_start(&[1.0, 0.0])?;
    learner = serde_json::from_str(&serde_json::to_string(&learner).unwrap()).unwrap();
    assert_eq!(learner.iterate(), &Entropy::default().iterate(&[1.0, 0.0])?);
    assert_eq!(learner.iterate().image()[1], f64::NEG_INFINITY);
    Ok(())
}

#[test]
fn ftrl_forgets_a_wild_hint() -> Result<()> {
    let mut learner = methods::hedge(Simplex::STANDARD, 2, 1.0)?.with_hints(Hints::Given)?;
    learner.update(&[0.0, 1.0])?;
    learner.update_with(&Feedback::new(&[0.0, 0.0][..]).with_hint(&[0.0, 1e30]))?;
    learner.update(&[0.0, 0.0])?;
    assert_near(learner.point(), &[0.731_059, 0.268_941], 1e-6, "after the hint");
    Ok(())
}

/// Vowpal Wabbit 9.11 with `--ftrl --ftrl_alpha 0.5 --ftrl_beta 1 --l1 0.1 --l2 0.2`, in single
/// precision. Feature 0 is its intercept.
#[test]
fn ftrl_proximal_matches_vowpal_wabbit() -> Result<()> {
    let rows = [
        (Row::new(&[0, 1, 2], &[1.0, 1.0, 2.0])?, 1.0, 0.0),
        (Row::new(&[0, 1], &[1.0, 1.0])?, -1.0, 0.25),
        (Row::new(&[0, 2], &[1.0, 1.0])?, 1.0, 0.214_285_7),
    ];
    for mut learner in
        both(methods::ftrl_proximal(Whole, 3, 0.5, 1.0, ElasticNet::new(0.1, 0.2)?)?)?
    {
        for (row, label, margin) in rows {
            let outcome = learner.learn(row, &Loss::Logistic(label))?;
            assert_near(&[outcome.prediction()], &[margin], 1e-7, "the margin");
        }
        assert_near(&learner.weights(), &[0.087_988_8, 0.0, 0.316_014_7], 1e-7, "the weights");
        assert_eq!(learner.weights()[1], 0.0);
    }
    Ok(())
}
