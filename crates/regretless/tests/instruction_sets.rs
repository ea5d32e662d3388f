//! Every kernel gives the bits of its scalar twin, on each instruction set that this processor has.
//! The geometry crate tests its own kernels likewise.

use std::fmt::{Debug, Write};

use regretless::algorithms::{FixedShare, Result, SparseLearner};
use regretless::divergences::ElasticNet;
use regretless::geometry::Row;
use regretless::models::{Input, Settings, fit};
use regretless::oracles::Loss;
use regretless::prelude::*;
use regretless_numerics::on_each_instruction_set;

const LENGTHS: [usize; 5] = [7, 17, 33, 97, 1001];
const SCALES: [f64; 5] = [1e-250, 1e-20, 1.0, 1e20, 1e100];

#[track_caller]
fn assert_alike<R: PartialEq + Debug>(job: impl FnMut() -> R) {
    let results = on_each_instruction_set(job);
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
}

fn irregular(len: usize, round: usize, scale: f64) -> Vec<f64> {
    (1..=len).map(|j| scale * ((j * j * round) as f64).sin()).collect()
}

#[track_caller]
fn check_dense<L: Learner<Point = [f64]>>(make: impl Fn(usize) -> Result<L>) {
    for (len, scale) in LENGTHS.into_iter().flat_map(|len| SCALES.map(|scale| (len, scale))) {
        assert_alike(|| {
            let mut learner = make(len).unwrap();
            (1..5).for_each(|round| learner.update(&irregular(len, round, scale)).unwrap());
            learner.point().to_vec()
        });
    }
}

#[test]
fn dense_steps() -> Result<()> {
    let (penalty, cube) = (ElasticNet::new(0.1, 0.2)?, BoxSet::cube(0.3)?);
    check_dense(|len| methods::gradient_descent(&cube, len, 0.5));
    check_dense(|len| methods::gradient_descent(Whole, len, 0.5)?.with_penalty(penalty));
    check_dense(|len| methods::adagrad(Whole, len, 0.5));
    check_dense(|len| methods::adagrad(L1Ball::new(1.0)?, len, 0.5));
    check_dense(|len| methods::ftrl_proximal(&cube, len, 0.5, 1.0, penalty));
    check_dense(|len| methods::p_norm(LpBall::new(1.2, 1.0)?, len, 1.2, 0.5));
    check_dense(|len| methods::hedge(Simplex::STANDARD, len, 0.5));
    check_dense(|len| methods::exponentiated_gradient(L1Ball::new(1.0)?, len, 0.5));
    check_dense(|len| FixedShare::new(len, 0.5));
    Ok(())
}

#[test]
fn sparse_steps() -> Result<()> {
    let (len, penalty) = (1001, ElasticNet::new(0.1, 0.2)?);
    for learner in [
        SparseLearner::new(&methods::adagrad(Whole, 0, 0.5)?)?,
        SparseLearner::new(&methods::ftrl_proximal(BoxSet::cube(0.3)?, 0, 0.5, 1.0, penalty)?)?,
        SparseLearner::new(&methods::p_norm(LpBall::new(1.2, 1.0)?, len, 1.2, Tuned)?)?,
        SparseLearner::new(&methods::exponentiated_gradient(L1Ball::new(1.0)?, len, Tuned)?)?,
    ] {
        assert_alike(|| {
            let mut learner = learner.clone();
            for (round, len) in (1..).zip(LENGTHS.repeat(3)) {
                let indices: Vec<u32> = (0..len as u32).collect();
                let values = irregular(len, round, SCALES[round % 4]);
                let row = Row::new(&indices, &values).unwrap();
                learner.learn(row, &Loss::LOGISTIC.at(1.0)).unwrap();
            }
            learner.weights()
        });
    }
    Ok(())
}

/// Rows of every length up to 70, unsorted, reach each path of the parser and of its sort.
#[test]
fn reading_and_the_untuned_default() {
    let mut text = String::new();
    for round in 1..300 {
        write!(text, "{}", round % 3 / 2).unwrap();
        for (j, value) in irregular(round % 71, round, 1.0).into_iter().enumerate() {
            write!(text, " {}:{:.3}", (37 * j + round) % 300, value.abs()).unwrap();
        }
        text.push('\n');
    }
    let input = Input::bytes("rows.svm", text);
    assert_alike(|| fit(Settings::new(), input.clone()).unwrap().into_model().to_bytes().unwrap());
}
