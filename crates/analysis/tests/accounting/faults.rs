//! The checks can fail.

use regretless_algorithms::{
    Engine, Feedback, Form, Hints, Learner, Rate, Round, ScalarSchedule, Schedule,
};
use regretless_analysis::{Assumption, Certified, Ledger};
use regretless_divergences::{Euclidean, Minimize, Regularizer, Step};
use regretless_geometry::{BoxSet, ConvexSet, Result, Vector, Whole};
use regretless_oracles::{Adversary, Linear, Noisy, Oracle, Problem};

use crate::support::{Outcome, assert_close};

/// `‖x‖²/2`, except that each step is this many times as long as it should be.
#[derive(Clone)]
struct Hasty(f64);

impl Regularizer for Hasty {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, point: &[f64]) -> Result<Vec<f64>> {
        Ok(point.to_vec())
    }

    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        Euclidean::DENSE.distance(to, from)
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        Ok(vector.length())
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        Ok(gradient.length())
    }

    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        sum.add_scaled(factor, &to.minus(from));
    }
}

impl<X: ConvexSet> Minimize<X> for Hasty {
    fn minimize(&self, set: &X, step: &Step<'_>, iterate: &mut Vec<f64>) -> Result<()> {
        iterate.add_scaled(-self.0 * step.size(), step.linear());
        set.project(iterate)
    }
}

fn hasty<X: ConvexSet>(form: Form, haste: f64, set: X) -> Result<Engine<ScalarSchedule<Hasty>, X>> {
    Engine::new(form, ScalarSchedule::new(Hasty(haste), Rate::inverse_sqrt(1.0)?), set, &[0.0])
}

#[test]
fn a_step_wrong_by_one_part_in_a_million_fails_the_tightness_test() -> Outcome {
    for form in [Form::MirrorDescent, Form::Ftrl, Form::FtrlProximal] {
        let error = |haste| -> Outcome<f64> {
            let mut engine = hasty(form, haste, Whole)?;
            let mut oracle = Noisy::gaussian(Problem::non_smooth(vec![3.0])?, 1.0, 1)?;
            let mut ledger = Ledger::new(&engine, &[3.0])?;
            ledger.run(&mut engine, &mut oracle, 100)?;
            let with_slack = ledger.totals().forward_regret() + ledger.slack();
            Ok((with_slack / ledger.forward_bound() - 1.0).abs())
        };
        assert!(error(1.0)? < 1e-12);
        assert!(error(1.0 + 1e-6)? > 1e-8 && error(1.0 - 1e-6)? > 1e-8);
    }
    Ok(())
}

#[test]
fn a_step_far_too_long_is_named_in_place_of_a_bound() -> Outcome {
    for (haste, is_caught) in [(1.0, false), (10.0, true)] {
        let set = BoxSet::cube(1.0)?;
        let mut learner = Certified::new(hasty(Form::MirrorDescent, haste, &set)?);
        let mut oracle = Adversary::new(1, |x: &[f64], g: &mut [f64]| g[0] = x[0].signum());
        let mut ledgers =
            [Ledger::new(learner.learner(), &[-1.0])?, Ledger::new(learner.learner(), &[1.0])?];
        for _ in 0..1000 {
            let sample = oracle.query(learner.point())?;
            learner.update(sample.gradient())?;
            for ledger in &mut ledgers {
                ledger.record_sample(learner.learner(), &sample)?;
            }
        }
        for ledger in &ledgers {
            assert!(ledger.regret() <= learner.certificate().value(&set)? + 1e-9);
            let broken = ledger.bound().err().map(|violation| violation.assumption());
            assert_eq!(broken, is_caught.then_some(Assumption::MinimizingSteps));
        }
    }
    Ok(())
}

/// `q_0 = x²/2` and `p_t = 2(x − x_t)²`.
#[derive(Clone)]
struct Stiffening(f64);

impl Schedule for Stiffening {
    type Regularizer = Euclidean;

    fn regularizer(&self) -> &Euclidean {
        &Euclidean::DENSE
    }

    fn weight(&self) -> f64 {
        self.0
    }

    fn observe(&mut self, _: &Round<'_, Euclidean>) -> Result<()> {
        self.0 += 4.0;
        Ok(())
    }
}

#[test]
fn the_optimistic_bound_as_printed_is_false() -> Outcome {
    let mut engine = Engine::new(Form::FtrlProximal, Stiffening(1.0), BoxSet::cube(1.0)?, &[0.0])?
        .with_hints(Hints::Given)?
        .with_first_hint(&[1.0])?;
    let mut ledger = Ledger::new(&engine, &[1.0])?;
    for (point, gradient, hint) in [(-1.0, [1.0], [-2.0]), (-0.6, [-2.0], [0.0])] {
        assert_close(engine.point()[0], point, 1e-15);
        engine.update_with(&Feedback::new(&gradient[..]).with_hint(&hint))?;
        ledger.record(&engine, &Linear::new(gradient.to_vec())?, &gradient)?;
    }
    let corrected = ledger.bound()?.value();
    let printed = corrected - ledger.totals().growth();
    assert_close(ledger.regret(), 1.2, 1e-15);
    assert_close(printed, 0.0, 1e-14);
    assert_close(corrected, 2.0 * 2.0_f64.powi(2) + 2.0 * 1.6_f64.powi(2), 1e-14);
    assert!(printed < ledger.regret() && ledger.regret() < corrected);
    Ok(())
}
