//! Once its buffers exist, a step with a scalar or diagonal regularizer does not allocate.

use regretless_algorithms::{
    Averaged, Averaging, Engine, FixedShare, Form, Hints, Learner, Mixture, Result, RowLearner,
    Schedule, SparseLearner, Tuned, methods,
};
use regretless_divergences::{ElasticNet, L1Penalty, LinearLoss, Minimize, Regularizer};
use regretless_geometry::{AnySet, BoxSet, L1Ball, L2Ball, LpBall, Row, Simplex, Whole};

use crate::support::{FORMS, HINTS, Loss, Random};

const D: usize = 37;

#[track_caller]
fn assert_no_allocation(context: &str, mut step: impl FnMut(&[f64]) -> Result<()>) {
    let mut random = Random::new(1);
    let mut run = || (0..20).for_each(|_| step(&random.array::<D>()).unwrap());
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0, "{context}");
}

fn row(values: &[f64]) -> Result<Row<'_>> {
    Row::new(&[0, 5, 36], &values[..3])
}

fn assert_no_variation_allocates<S, X, P>(method: &Engine<S, X, P>) -> Result<()>
where
    S: Schedule<Regularizer: Regularizer<Point = [f64]> + Minimize<X, P>>,
    X: Clone + std::fmt::Debug,
    P: Clone,
{
    for (form, hints) in FORMS.into_iter().flat_map(|form| HINTS.map(|hints| (form, hints))) {
        let mut learner = method.clone().with_form(form)?.with_hints(hints)?;
        let context = format!("{:?}, {form:?}, {hints:?}", method.set());
        assert_no_allocation(&context, |entries| {
            let loss = LinearLoss::new(Loss::Logistic(1.0), entries);
            learner.update(entries)?;
            learner.update_linear(&loss)?;
            learner.update_implicit(&loss)?;
            learner.learn(row(entries)?, loss.loss()).map(drop)
        });
    }
    Ok(())
}

#[test]
fn quadratic_regularizers() -> Result<()> {
    let sets: [AnySet; 6] = [
        Whole.into(),
        BoxSet::new(vec![-0.1; D], vec![0.2; D])?.into(),
        L2Ball::new(0.5)?.into(),
        L1Ball::new(0.5)?.into(),
        LpBall::new(3.0, 0.5)?.into(),
        Simplex::STANDARD.into(),
    ];
    for (set, penalty) in sets.into_iter().zip([0.01, 0.0].into_iter().cycle()) {
        let penalty = ElasticNet::new(penalty, penalty)?;
        assert_no_variation_allocates(
            &methods::adagrad_norm(set.clone(), D, 1.0)?.with_penalty(penalty)?,
        )?;
        assert_no_variation_allocates(&methods::adagrad(set, D, 1.0)?.with_penalty(penalty)?)?;
    }
    Ok(())
}

#[test]
fn mirror_maps() -> Result<()> {
    let penalty = L1Penalty::new(0.01)?;
    let p_norm = methods::p_norm(LpBall::new(1.5, 1.0)?, D, 1.5, Tuned)?;
    let signed = methods::exponentiated_gradient(L1Ball::new(1.0)?, D, Tuned)?;
    assert_no_variation_allocates(&p_norm.with_penalty(penalty)?)?;
    assert_no_variation_allocates(&signed.with_penalty(penalty)?)?;
    assert_no_variation_allocates(&methods::ada_hedge(Simplex::STANDARD, D)?.with_penalty(penalty)?)
}

#[test]
fn wrappers() -> Result<()> {
    let member = |step| methods::adagrad(Whole, D, step)?.with_form(Form::Ftrl);
    let mut averaged = Averaged::new(member(1.0)?, Averaging::Uniform);
    assert_no_allocation("averaged", |gradient| averaged.update(gradient));
    let mut shared = FixedShare::new(D, 1.0)?;
    assert_no_allocation("fixed share", |losses| shared.update(losses));
    let mut mixture = Mixture::new(vec![member(0.1)?, member(1.0)?])?;
    assert_no_allocation("mixture", |gradient| mixture.update(gradient));
    let mut mixture = Mixture::with_mixer(mixture.members().to_vec(), FixedShare::new(2, 1.0)?)?;
    assert_no_allocation("mixture by fixed share", |gradient| mixture.update(gradient));
    Ok(())
}

#[test]
fn sparse_learners() -> Result<()> {
    for hints in [Hints::None, Hints::LastGradient] {
        let lazy = methods::adagrad(Whole, D, 1.0)?.with_penalty(L1Penalty::new(0.01)?)?;
        let p_norm = methods::p_norm(LpBall::new(1.5, 1.0)?, D, 1.5, Tuned)?;
        let signed = methods::exponentiated_gradient(L1Ball::new(1.0)?, D, 1.0)?;
        for mut learner in [
            SparseLearner::new(&lazy.with_hints(hints)?)?,
            SparseLearner::new(&p_norm.with_hints(hints)?)?,
            SparseLearner::new(&signed.with_hints(hints)?)?,
        ] {
            assert_no_allocation(&format!("{hints:?}"), |values| {
                learner.learn(row(values)?, &Loss::Logistic(1.0)).map(drop)
            });
        }
    }
    Ok(())
}
