//! Advice from a sample.

use rand::RngExt;
use regretless_algorithms::{Learner, Tuned, methods};
use regretless_analysis::Result;
use regretless_analysis::advisor::{GradientSample, Gradients, Method, advise, choose_adaptive};
use regretless_geometry::{AnySet, BoxSet, L1Ball, L2Ball, LpBall, Norm, Row, Simplex, Vector};

use crate::support::{INFINITY, random, regret, scales};

const DIMENSION: usize = 120;

/// Indicators of categories, one from each of `fields` equal groups, with the first ones commonest.
fn one_hot_rows(fields: usize) -> Vec<Vec<f64>> {
    let (mut random, width) = (random(1), DIMENSION / fields);
    let row = |_| {
        let mut row = vec![0.0; DIMENSION];
        for field in row.chunks_mut(width) {
            field[(random.random::<f64>().powi(3) * width as f64) as usize] = 1.0;
        }
        row
    };
    (0..1000).map(row).collect()
}

fn sample_of(rows: &[Vec<f64>]) -> Result<GradientSample> {
    let mut sample = GradientSample::new();
    rows.iter().try_for_each(|row| sample.record(row))?;
    Ok(sample)
}

fn tuned(method: Method, set: &AnySet) -> Result<Box<dyn Learner<Point = [f64]>>> {
    Ok(match (method, set.clone()) {
        (Method::AdaGrad, set) => Box::new(methods::adagrad(set, DIMENSION, Tuned)?),
        (Method::AdaGradNorm, set) => Box::new(methods::adagrad_norm(set, DIMENSION, Tuned)?),
        (Method::PNorm { exponent }, AnySet::Ball(ball)) => {
            Box::new(methods::p_norm(ball, DIMENSION, exponent, Tuned)?)
        }
        (Method::ExponentiatedGradient, AnySet::Ball(ball)) => Box::new(
            methods::exponentiated_gradient(L1Ball::new(ball.radius())?, DIMENSION, Tuned)?,
        ),
        (Method::AdaHedge, AnySet::Simplex(simplex)) => {
            Box::new(methods::ada_hedge(simplex, DIMENSION)?)
        }
        other => panic!("{other:?} is not a choice"),
    })
}

#[test]
fn the_choice_follows_the_set_and_the_data_and_keeps_its_bound() -> Result<()> {
    let sides = scales(&mut random(2), DIMENSION, 3.0);
    let cases: [(AnySet, usize, &str); 9] = [
        (L2Ball::new(5.0)?.into(), 12, "adagrad-norm"),
        (BoxSet::cube(5.0)?.into(), 12, "adagrad"),
        // The tuned diagonal step suits the widest side, so uneven sides count against it.
        (BoxSet::new(vec![0.0; DIMENSION], sides)?.into(), 12, "adagrad-norm"),
        (LpBall::new(200.0, 5.0)?.into(), 12, "adagrad"),
        (LpBall::new(1.5, 5.0)?.into(), 12, "p-norm"),
        (L1Ball::new(5.0)?.into(), 12, "eg"),
        (L1Ball::new(5.0)?.into(), 1, "adagrad-norm"),
        (Simplex::new(2.0)?.into(), 12, "ada-hedge"),
        (Simplex::new(2.0)?.into(), 1, "adagrad-norm"),
    ];
    for (set, fields, expected) in cases {
        let rows = one_hot_rows(fields);
        let choice = choose_adaptive(&set, DIMENSION, &sample_of(&rows)?)?;
        assert_eq!(choice.method().to_string(), expected, "{}", choice.reason());
        // A row's sign changes no bound, so an adversary may pick it: greedily, or at random.
        let play = |is_greedy: bool| {
            let (learner, mut coin) = (tuned(choice.method(), &set)?, random(3));
            let start = learner.point().to_vec();
            regret(learner, &set, 1000, |round, point| {
                let row = &rows[round as usize];
                let is_up = if is_greedy { point.dot(row) > start.dot(row) } else { coin.random() };
                Ok(row.iter().map(|&entry| if is_up { entry } else { -entry }).collect())
            })
        };
        let regret = play(true)?.max(play(false)?);
        println!("{expected}: regret/bound {:.2}. {}", regret / choice.bound(), choice.reason());
        assert!((0.1..=1.0).contains(&(regret / choice.bound())));
    }
    Ok(())
}

#[test]
fn an_empty_sample_leaves_the_choice_to_the_set() -> Result<()> {
    let cases: [(AnySet, Method); 4] = [
        (L2Ball::new(1.0)?.into(), Method::AdaGradNorm),
        (LpBall::new(INFINITY, 1.0)?.into(), Method::AdaGrad),
        (L1Ball::new(1.0)?.into(), Method::ExponentiatedGradient),
        (Simplex::STANDARD.into(), Method::AdaHedge),
    ];
    for (set, method) in cases {
        assert_eq!(choose_adaptive(&set, 1 << 32, &GradientSample::new())?.method(), method);
    }
    Ok(())
}

#[test]
fn a_row_counts_as_its_dense_form() -> Result<()> {
    let mut sparse = GradientSample::new();
    sparse.record_row(Row::new(&[0, 1, 3], &[2.0, 0.0, -1.0])?);
    assert_eq!(sparse, sample_of(&[vec![2.0, 0.0, 0.0, -1.0]])?);
    Ok(())
}

#[test]
fn measured_scales_hold_the_sample_and_undo_its_units() -> Result<()> {
    let mut random = random(3);
    let units = scales(&mut random, 8, 1e3);
    let row = |_| units.iter().map(|unit| unit * random.random_range(-1.0..1.0)).collect();
    let rows: Vec<Vec<f64>> = (0..500).map(row).collect();
    for p in [1.0, 2.0, INFINITY] {
        let gradients = Gradients::measured(p, &sample_of(&rows)?, 8)?;
        let norms: Result<Vec<f64>> = rows.iter().map(|row| gradients.norm().norm(row)).collect();
        assert_eq!(norms?.into_iter().fold(0.0, f64::max), gradients.radius());
    }
    let gradients = Gradients::measured(INFINITY, &sample_of(&rows)?, 8)?;
    let advice = advise(&BoxSet::cube(1.0)?, &gradients, 8, 500)?;
    let largest = units.iter().copied().fold(0.0, f64::max);
    for (weight, unit) in advice.preconditioner().expect("diagonal").iter().zip(units) {
        assert!((weight * largest / unit - 1.0).abs() < 0.02);
    }
    Ok(())
}
