//! The certificate, for any learner and in any space.

use regretless_algorithms::{Learner, Outcome as RowOutcome, Rate, methods};
use regretless_analysis::{Certificate, Certified, Ledger};
use regretless_divergences::{ElasticNet, Function, LinearLoss};
use regretless_geometry::{BoxSet, GaussianKernel, L1Ball, L2Ball, Result, Row, Vector};
use regretless_oracles::Loss;

use crate::support::{Dice, Outcome, assert_close};

/// A learner of the user's own, which learns nothing.
struct Wanderer(Vec<f64>, Dice);

impl Learner for Wanderer {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.0
    }

    fn update(&mut self, _: &[f64]) -> Result<()> {
        self.0 = self.1.vector(3, 0.3);
        Ok(())
    }
}

#[test]
fn the_certificate_is_the_regret_against_the_best_corner() -> Outcome {
    let mut learner = Certified::new(Wanderer(vec![0.0; 3], Dice::new(1)));
    let (mut dice, mut paid, mut sum) = (Dice::new(2), 0.0, vec![0.0; 3]);
    for _ in 0..100 {
        let gradient = dice.vector(3, 1.0);
        paid += gradient.dot(learner.point());
        sum.add_scaled(1.0, &gradient);
        learner.update(&gradient)?;
    }
    let (certificate, ball) = (learner.certificate(), L1Ball::new(2.0)?);
    let best = sum.iter().map(|entry| -2.0 * entry.abs()).fold(0.0, f64::min);
    assert_close(certificate.value(&ball)?, paid - best, 1e-14);
    assert_close(certificate.hardest_comparator(&ball)?.dot(&sum), best, 1e-14);
    assert!(certificate.value(&BoxSet::UNBOUNDED).is_err());
    Ok(())
}

#[test]
fn the_penalized_certificate_is_the_regret_against_the_best_point_of_a_grid() -> Outcome {
    let mut dice = Dice::new(3);
    for _ in 0..200 {
        let (lower, gradient) = (dice.pick(&[-1.0, -0.5, 0.0, 0.5]), dice.vector(1, 2.0));
        let penalty = ElasticNet::new(dice.pick(&[0.0, 0.3, 1.0]), dice.pick(&[0.0, 2.0]))?;
        let mut certificate = Certificate::new(1);
        certificate.record(&[0.75], &gradient)?;
        let loss = |x: f64| gradient[0] * x + penalty.value(&[x]).unwrap();
        let grid = (0..=4096).map(|step| loss(lower + f64::from(step) / 2048.0));
        let regret = loss(0.75) - grid.fold(f64::INFINITY, f64::min);
        let (set, paid) = (BoxSet::uniform(lower, lower + 2.0)?, penalty.value(&[0.75])?);
        let value = certificate.value_with_penalty(&set, penalty, paid)?;
        assert!((regret - 1e-14..regret + 1e-7).contains(&value), "{value} is not {regret}");
    }
    Ok(())
}

#[test]
fn sparse_rows_count_as_their_dense_gradients() -> Outcome {
    let (mut sparse, mut dense) = (Certificate::new(0), Certificate::new(4));
    let weights = [0.5, -1.0, 2.0, 0.25];
    for (indices, values) in [([0, 1], [1.0, 2.0]), ([3, 1], [-4.0, 0.5])] {
        let row = Row::new(&indices, &values)?;
        let outcome = RowOutcome::new(row.dot(&weights), &Loss::SQUARED.at(1.0))?;
        sparse.record_row(row.with_upcoming(&[2, u32::MAX]), outcome)?;
        let mut gradient = [0.0; 4];
        row.entries().for_each(|(index, value)| gradient[index] = outcome.slope() * value);
        dense.record(&weights, &gradient)?;
    }
    assert_eq!(sparse, dense);
    assert_eq!(serde_json::from_str::<Certificate>(&serde_json::to_string(&sparse)?)?, dense);
    Ok(())
}

#[test]
fn a_refused_round_is_not_recorded() -> Outcome {
    let mut learner = Certified::new(methods::adagrad(L2Ball::new(1.0)?, 2, 1.0)?);
    let mut certificate = Certificate::new(2);
    for bad in [&[1.0][..], &[f64::NAN, 0.0], &[1e101, 0.0]] {
        assert!(learner.update(bad).is_err());
        assert!(
            certificate.record(bad, &[0.0; 2]).is_err()
                && certificate.record(&[0.0; 2], bad).is_err()
        );
    }
    assert_eq!([learner.certificate(), &certificate], [&Certificate::new(2); 2]);
    Ok(())
}

#[test]
fn the_account_holds_in_a_kernel_space() -> Outcome {
    let ball = L2Ball::new(2.0)?;
    let mut engine =
        methods::kernel_descent(ball, GaussianKernel::new(1.0)?, 2, Rate::inverse_sqrt(2.0)?)?;
    let comparator = engine.point().feature(&[0.5, 0.5])?;
    let (mut ledger, mut dice) = (Ledger::new(&engine, &comparator)?, Dice::new(5));
    let mut certificate = Certificate::in_space_of(engine.point());
    for _ in 0..40 {
        let input = dice.vector(2, 1.0);
        let features = comparator.feature(&input)?;
        let loss = LinearLoss::new(Loss::LOGISTIC.at((input[0] + input[1]).signum()), &features);
        let mut gradient = features.origin();
        loss.subgradient(engine.point(), &mut gradient)?;
        certificate.record_vectors(engine.point(), &gradient)?;
        engine.update(&gradient)?;
        ledger.record(&engine, &loss, &gradient)?;
    }
    let terms = ledger.totals();
    assert_close(
        terms.forward_regret() + terms.step_drift() - terms.loss_divergence(),
        ledger.regret(),
        1e-9,
    );
    assert!(ledger.regret() <= certificate.value_on_ball(&ball).min(ledger.bound()?.value()));
    let linearized =
        terms.forward_regret() + terms.step_drift() + certificate.gradient_sum().dot(&comparator);
    assert_close(
        certificate.value_on_ball(&ball),
        linearized + 2.0 * certificate.gradient_sum().length(),
        1e-9,
    );
    Ok(())
}

#[test]
fn a_row_that_overflows_the_sum_changes_nothing() -> Outcome {
    let mut certificate = Certificate::new(1);
    let overflowing = RowOutcome::new(1e300, &Loss::ABSOLUTE.at(0.0).weighted(1e50))?;
    assert!(certificate.record_row(Row::new(&[7], &[1.0])?, overflowing).is_err());
    assert_eq!(certificate, Certificate::new(1));
    Ok(())
}
