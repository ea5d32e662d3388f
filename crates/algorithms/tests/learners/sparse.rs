//! Every sparse form equals its engine, and touches only the features of a row.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use regretless_algorithms::{
    Charge, DiagonalSchedule, Engine, Form, Hints, Rate, Result, RowLearner, ScalarSchedule,
    SparseLearner, SparseSchedule, Tuned, methods,
};
use regretless_divergences::{
    ElasticNet, Entropy, Euclidean, L1Penalty, Minimize, Penalty, Regularizer, SignedEntropy,
    SquaredNorm,
};
use regretless_geometry::{AnySet, BoxSet, L1Ball, L2Ball, LpBall, Row, Simplex, Whole};
use tracing::{Event, Metadata, Subscriber, span};

use crate::support::{FORMS, Loss, Random, assert_near};

const D: usize = 24;
const CENTRED: [Form; 2] = [Form::MirrorDescent, Form::Ftrl];

/// Runs the two side by side, with implicit steps in every third round if there are any.
fn assert_same_run(
    dense: &mut dyn RowLearner,
    sparse: &mut SparseLearner,
    rounds: usize,
    context: &str,
) -> Result<()> {
    let mut random = Random::new(context.len() as u64);
    for round in 0..rounds {
        let example = random.example(D);
        let row = example.row();
        let loss =
            if round < 2 { Loss::Linear(0.0) } else { Loss::Logistic(example.label.signum()) };
        let outcomes = if round % 3 == 0 && rounds < 1000 && sparse.has_implicit_step() {
            [sparse.learn_implicit(row, &loss)?, dense.learn_implicit(row, &loss)?]
        } else {
            [sparse.learn(row, &loss)?, dense.learn(row, &loss)?]
        };
        let [actual, expected] = outcomes.map(|outcome| [outcome.prediction(), outcome.slope()]);
        assert_near(&actual, &expected, 1e-10, context);
    }
    let (actual, expected) = (sparse.weights(), dense.weights());
    assert_near(&actual, &expected, 1e-10, context);
    let zeros = |weights: &[f64]| weights.iter().map(|&weight| weight == 0.0).collect::<Vec<_>>();
    assert_eq!(zeros(&actual), zeros(&expected), "{context}");
    Ok(())
}

fn assert_equals_dense<S, X, P>(
    engine: &Engine<S, X, P>,
    forms: &[Form],
    rounds: usize,
) -> Result<()>
where
    S: SparseSchedule<Regularizer: Minimize<X, P>> + std::fmt::Debug,
    X: Clone + Into<AnySet> + std::fmt::Debug,
    P: Penalty + Clone + std::fmt::Debug,
{
    let hints =
        if rounds < 1000 { &[Hints::None, Hints::LastGradient][..] } else { &[Hints::None] };
    for (&form, &hints) in
        forms.iter().flat_map(|form| hints.iter().map(move |hints| (form, hints)))
    {
        let mut dense = engine.clone().with_form(form)?.with_hints(hints)?;
        let (mut sparse, context) = (SparseLearner::new(&dense)?, format!("{dense:?}"));
        assert_same_run(&mut dense, &mut sparse, rounds, &context)?;

        let (before, context) = (sparse.weights(), format!("with a new step: {context}"));
        dense.scale_step(0.3)?;
        sparse.scale_step(0.3)?;
        assert_near(&sparse.weights(), &before, 1e-10, &context);
        assert_same_run(&mut dense, &mut sparse, 30, &context)?;
    }
    Ok(())
}

fn rates() -> Result<[Rate; 5]> {
    Ok([
        Rate::constant(0.3)?,
        Rate::inverse_sqrt(2.0)?.with_smoothness(0.5)?,
        Rate::strongly_convex(0.5)?,
        Rate::adaptive(1.0, 0.0)?,
        Rate::delayed(1.0)?.in_stairs(),
    ])
}

fn scalar<R, X>(
    regularizer: R,
    rate: Rate,
    set: X,
    start: f64,
) -> Result<Engine<ScalarSchedule<R>, X>>
where
    R: Regularizer<Point = [f64]> + Minimize<X>,
{
    Engine::new(Form::Ftrl, ScalarSchedule::new(regularizer, rate), set, &[start; D])
}

#[test]
fn quadratics_on_boxes_with_lazy_penalties() -> Result<()> {
    let lower: Vec<f64> = (0..D).map(|j| 0.2 * (j % 5) as f64 - 0.6).collect();
    let uneven = BoxSet::new(lower.clone(), lower.iter().map(|low| low + 0.5).collect())?;
    for set in [BoxSet::UNBOUNDED, BoxSet::cube(0.4)?, BoxSet::uniform(0.1, 0.9)?, uneven] {
        for (l1, l2) in [(0.0, 0.0), (0.01, 0.0), (0.0, 0.05), (0.005, 0.02)] {
            let (set, penalty) = (AnySet::from(set.clone()), ElasticNet::new(l1, l2)?);
            for offset in [0.0, 0.5] {
                let schedule = DiagonalSchedule::new(D, 0.7, offset)?;
                let engine = Engine::new(Form::Ftrl, schedule, set.clone(), &[0.0; D])?;
                assert_equals_dense(&engine.clone().with_penalty(penalty)?, &FORMS, 400)?;
                let once = engine.with_charged_penalty(penalty, Charge::Once)?;
                assert_equals_dense(&once, &FORMS[1..], 400)?;
            }
            for rate in rates()? {
                let engine = scalar(Euclidean::DENSE, rate, set.clone(), 0.0)?;
                assert_equals_dense(&engine.clone().with_penalty(penalty)?, &CENTRED, 400)?;
                let once = engine.with_charged_penalty(penalty, Charge::Once)?;
                assert_equals_dense(&once, &[Form::Ftrl], 400)?;
            }
        }
    }
    Ok(())
}

#[test]
fn quadratics_on_the_ball() -> Result<()> {
    for (rate, radius) in rates()?.into_iter().flat_map(|rate| [0.0, 0.01, 2.0].map(|r| (rate, r)))
    {
        let engine = scalar(Euclidean::DENSE, rate, AnySet::from(L2Ball::new(radius)?), 0.0)?;
        for l2 in [0.0, 0.05] {
            let penalty = ElasticNet::new(0.0, l2)?;
            assert_equals_dense(&engine.clone().with_penalty(penalty)?, &CENTRED, 400)?;
            let once = engine.clone().with_charged_penalty(penalty, Charge::Once)?;
            assert_equals_dense(&once, &[Form::Ftrl], 400)?;
        }
    }
    Ok(())
}

#[test]
fn squared_norms() -> Result<()> {
    for (rate, a) in rates()?.into_iter().flat_map(|rate| [1.1, 1.5, 2.0].map(|a| (rate, a))) {
        let regularizer = SquaredNorm::new(a)?;
        assert_equals_dense(&scalar(regularizer, rate, Whole, 0.0)?, &CENTRED, 400)?;
        assert_equals_dense(&scalar(regularizer, rate, LpBall::new(a, 0.3)?, 0.0)?, &CENTRED, 400)?;
    }
    Ok(())
}

#[test]
fn entropies() -> Result<()> {
    let (simplex, ball) = (Simplex::new(3.0)?, L1Ball::new(3.0)?);
    for rate in rates()? {
        for (rate, forms) in [(rate, &CENTRED[..1]), (rate.in_stairs(), &CENTRED[..])] {
            assert_equals_dense(&scalar(Entropy::new(simplex), rate, simplex, 1.0)?, forms, 400)?;
            assert_equals_dense(&scalar(SignedEntropy::new(ball)?, rate, ball, 0.0)?, forms, 400)?;
        }
    }
    Ok(())
}

/// Long enough for the penalty's clock to restart, and for scales and pivots to be renewed.
#[test]
fn long_runs_do_not_drift() -> Result<()> {
    let (step, penalty) = (Rate::constant(0.3)?, ElasticNet::new(0.002, 0.001)?);
    let lazy = scalar(Euclidean::DENSE, step, AnySet::from(Whole), 0.0)?.with_penalty(penalty)?;
    assert_equals_dense(&lazy, &CENTRED[..1], 1_100_000)?;
    let adagrad = methods::adagrad(AnySet::from(Whole), D, 1.0)?.with_penalty(penalty)?;
    assert_equals_dense(&adagrad, &FORMS, 100_000)?;
    let ball = LpBall::new(1.2, 0.5)?;
    assert_equals_dense(&methods::p_norm(ball, D, 1.2, 1.0)?, &CENTRED, 100_000)?;
    let signed = methods::exponentiated_gradient(L1Ball::new(5.0)?, D, Tuned)?;
    assert_equals_dense(&signed, &CENTRED, 100_000)?;
    assert_equals_dense(&methods::hedge(Simplex::STANDARD, D, Tuned)?, &CENTRED, 100_000)
}

#[test]
fn a_method_with_no_sparse_form_says_so() -> Result<()> {
    let (ball, lasso) = (L2Ball::new(1.0)?, L1Penalty::new(0.1)?);
    let descent = methods::gradient_descent(Whole, 2, 1.0)?;
    let mut used = descent.clone();
    used.learn(Row::new(&[0], &[1.0])?, &Loss::Linear(1.0))?;
    let changing = scalar(Entropy::default(), Rate::inverse_sqrt(1.0)?, Simplex::STANDARD, 1.0)?;
    let attempts = [
        SparseLearner::new(&used),
        SparseLearner::new(&changing),
        SparseLearner::new(&descent.clone().with_start(&[1.0, 0.0])?),
        SparseLearner::new(&descent.clone().with_form(Form::FtrlProximal)?),
        SparseLearner::new(&descent.with_hints(Hints::RunningMean)?),
        SparseLearner::new(&methods::adagrad(ball, 2, 1.0)?),
        SparseLearner::new(&methods::adagrad_norm(ball, 2, 1.0)?.with_penalty(lasso)?),
        SparseLearner::new(&methods::p_norm(ball, 2, 1.5, 1.0)?),
    ];
    assert!(attempts.iter().all(Result::is_err), "{attempts:?}");
    Ok(())
}

/// Counts events. A sparse learner has one for each pass over all its features.
#[derive(Default)]
struct Passes(AtomicUsize);

impl Subscriber for Passes {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn event(&self, _: &Event<'_>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn the_optimal_methods_rarely_pass_over_a_million_features() -> Result<()> {
    const WIDE: usize = 1 << 20;
    let exponent = 1.0 + (2.0 * WIDE as f64).ln().recip();
    let passes = Arc::new(Passes::default());
    let _guard = tracing::subscriber::set_default(passes.clone());
    for mut learner in [
        SparseLearner::new(&methods::exponentiated_gradient(L1Ball::new(5.0)?, WIDE, Tuned)?)?,
        SparseLearner::new(&methods::p_norm(LpBall::new(exponent, 5.0)?, WIDE, exponent, Tuned)?)?,
        SparseLearner::new(&methods::adagrad_norm(L2Ball::new(5.0)?, WIDE, Tuned)?)?,
    ] {
        let mut random = Random::new(1);
        for _ in 0..50_000 {
            let example = random.example(WIDE);
            learner.learn(example.row(), &Loss::Logistic(example.label.signum()))?;
        }
        // Four stairs for each doubling of √Σ‖g‖², which ends below 2⁷.
        let count = passes.0.swap(0, Ordering::Relaxed);
        assert!(count <= 45, "{count} passes");
    }
    Ok(())
}
