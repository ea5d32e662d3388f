//! Settings and saved states that make no sense are refused.

use regretless_algorithms::{
    Charge, Engine, Feedback, FixedShare, Form, Hints, Learner, Mixture, Rate, Result, RowLearner,
    SparseLearner, Tuned, methods,
};
use regretless_divergences::{ElasticNet, GroupLasso, L1Penalty};
use regretless_geometry::{BoxSet, L1Ball, L2Ball, Row, Simplex, Whole};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::Loss;

macro_rules! assert_refused {
    ($($attempt:expr),* $(,)?) => {$(assert!($attempt.is_err(), "{}", stringify!($attempt));)*};
}

#[test]
fn bad_numbers() -> Result<()> {
    for bad in [-1.0, 0.0, 1e-200, 1e200, f64::INFINITY, f64::NAN] {
        assert_refused![
            methods::gradient_descent(Whole, 1, bad),
            methods::adagrad(Whole, 1, bad),
            methods::follow_the_leader(Whole, 1, bad),
            methods::hedge(Simplex::STANDARD, 2, bad),
            methods::p_norm(Whole, 1, bad, 1.0),
            Rate::adaptive(bad, 0.0),
            FixedShare::new(2, bad),
        ];
    }
    assert_refused![
        methods::ftrl_proximal(Whole, 1, 1.0, -1.0, ElasticNet::ZERO),
        methods::preconditioned_descent(Whole, vec![1.0, 0.0], 1.0),
        methods::adagrad(BoxSet::UNBOUNDED, 1, Tuned),
        methods::exponentiated_gradient(L1Ball::new(0.0)?, 2, 1.0),
        methods::adagrad(Whole, 1, 1.0)?.with_start(&[f64::NAN]),
        FixedShare::new(2, 1.0)?.with_share(1.5),
    ];
    Ok(())
}

#[test]
fn dimensions_that_disagree() -> Result<()> {
    let plane = methods::adagrad(Whole, 2, 1.0)?;
    assert_refused![
        methods::adagrad(BoxSet::new(vec![0.0; 3], vec![1.0; 3])?, 2, Tuned),
        methods::hedge(Simplex::STANDARD, 0, Tuned),
        methods::ada_hedge(Simplex::STANDARD, 0),
        methods::adagrad(Simplex::STANDARD, 0, 1.0),
        plane.clone().with_start(&[0.0]),
        plane.clone().with_penalty(GroupLasso::new(1.0, vec![vec![0, 1, 2]])?),
        plane.clone().learn(Row::new(&[2], &[1.0])?, &Loss::Linear(1.0)),
        FixedShare::new(0, 1.0),
        Mixture::new(vec![plane.clone(), methods::adagrad(Whole, 3, 1.0)?]),
        Mixture::<FixedShare>::new(Vec::new()),
        Mixture::with_mixer(vec![plane], FixedShare::new(2, 1.0)?),
    ];
    Ok(())
}

#[test]
fn variations_that_do_not_combine() -> Result<()> {
    let (descent, lasso) = (methods::gradient_descent(Whole, 1, 1.0)?, L1Penalty::new(1.0)?);
    let mut used = descent.clone();
    used.update(&[1.0])?;
    assert_refused![
        used.clone().with_form(Form::Ftrl),
        used.clone().with_hints(Hints::Given),
        used.clone().with_penalty(lasso),
        used.update_with(&Feedback::new(&[1.0][..]).with_hint(&[1.0])),
        used.update_with(&Feedback::new(&[1.0][..]).with_curvature(-1.0, &[1.0])),
        descent.clone().with_charged_penalty(lasso, Charge::Once),
        descent.clone().with_hints(Hints::Given)?.with_first_hint(&[1.0]),
        descent.with_form(Form::Ftrl)?.with_first_hint(&[1.0]),
    ];
    #[cfg(feature = "matrix")]
    assert_refused![methods::recursive_least_squares(Whole, 1, 1.0)?.update(&[1.0])];
    Ok(())
}

/// Requires that `learner` loads, but not with any one of the changes.
#[track_caller]
fn assert_refuses<L: Serialize + DeserializeOwned>(learner: &L, changes: &[(&str, Value)]) {
    let saved = serde_json::to_value(learner).unwrap();
    assert!(serde_json::from_str::<L>(&saved.to_string()).is_ok());
    for (path, value) in changes {
        let mut corrupt = saved.clone();
        *corrupt.pointer_mut(path).unwrap_or_else(|| panic!("no {path} in {saved}")) =
            value.clone();
        assert!(serde_json::from_str::<L>(&corrupt.to_string()).is_err(), "{corrupt}");
    }
}

#[test]
fn a_saved_engine_that_contradicts_itself() -> Result<()> {
    let mut engine: Engine<_, _> = methods::adagrad(L2Ball::new(1.0)?, 2, 1.0)?;
    engine.update(&[1.0, 2.0])?;
    assert_refuses(
        &engine,
        &[
            ("/form", json!("Ftrl")),
            ("/hints", json!("Given")),
            ("/charge", json!("Once")),
            ("/iterate/0", json!(5.0)),
            ("/set/radius", json!(0.5)),
            ("/schedule/step", json!(0.0)),
            ("/schedule/roots", json!([1.0])),
        ],
    );
    let hedge = methods::hedge(Simplex::STANDARD, 2, 1.0)?;
    assert_refuses(
        &hedge,
        &[
            ("/iterate/point", json!([0.9, 0.1])),
            ("/anchor/image", json!(["-inf", "-inf"])),
            ("/set/total", json!(2.0)),
            ("/sum", json!([0.0])),
        ],
    );
    Ok(())
}

#[test]
fn a_saved_wrapper_that_contradicts_itself() -> Result<()> {
    let shared = FixedShare::new(2, 1.0)?.with_share(0.1)?;
    let changes =
        [("/share", json!(1.5)), ("/weights", json!([0.9, 0.9])), ("/weights", json!([]))];
    assert_refuses(&shared, &changes);
    let mixture = Mixture::with_mixer(vec![shared.clone(); 2], shared)?;
    assert_refuses(&mixture, &[("/members", json!([])), ("/members/0/weights", json!([1.0]))]);
    Ok(())
}

#[test]
fn a_saved_sparse_learner_that_contradicts_itself() -> Result<()> {
    let hedge = methods::hedge(Simplex::STANDARD, 2, 1.0)?.with_hints(Hints::LastGradient)?;
    assert_refuses(
        &SparseLearner::new(&hedge)?,
        &[
            ("/hint", json!([[2, 1.0]])),
            ("/hint", json!([[1, 1.0], [1, 1.0]])),
            ("/storage/Normalized/values", json!([])),
            ("/storage/Normalized/header/pivot", json!(1e6)),
            ("/storage/Normalized/header/form", json!("FtrlProximal")),
        ],
    );
    let mut on_a_ball = SparseLearner::new(&methods::adagrad_norm(L2Ball::new(1.0)?, 0, 9.0)?)?;
    on_a_ball.learn(Row::new(&[1], &[1.0])?, &Loss::Linear(1.0))?;
    assert_refuses(&on_a_ball, &[("/storage/Normalized/values/0", json!(5.0))]);
    assert_refuses(
        &SparseLearner::new(&methods::gradient_descent(Whole, 0, 1.0)?)?,
        &[
            ("/storage/Separable/rule/form", json!("FtrlProximal")),
            ("/storage/Separable/rule/charge", json!("Once")),
        ],
    );
    Ok(())
}
