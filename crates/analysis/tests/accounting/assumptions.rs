//! A broken assumption is named with its round, and gives no number. Misuse is refused.

use regretless_algorithms::{
    Engine, Feedback, Form, Hints, Learner, Rate, ScalarSchedule, Tuned, methods,
};
use regretless_analysis::{Assumption, Ledger, Theorem};
use regretless_divergences::{Closures, Euclidean, Function, L1Penalty};
use regretless_geometry::{BoxSet, L2Ball, Simplex, Whole};
use regretless_oracles::{Delayed, Linear, NonConvexSum, Problem, Quadratic};

use crate::support::{Outcome, assert_close};

type Plain = Engine<ScalarSchedule>;

fn descent(form: Form, rate: Rate) -> Outcome<Plain> {
    Ok(Engine::new(form, ScalarSchedule::new(Euclidean::DENSE, rate), Whole, &[1.0])?)
}

#[track_caller]
fn assert_refused(
    ledger: &Ledger<ScalarSchedule>,
    row: Theorem,
    why: Assumption,
    round: Option<u64>,
) {
    let violation = ledger.bound_by(row).unwrap_err();
    assert_eq!((violation.assumption(), violation.round()), (why, round));
    assert!(round.is_none() || row.assumptions().contains(&why));
}

/// Six rounds of `x²/2` against −1, of which the third and fifth have `odd` and its gradient plus
/// `error`. The row must hold until then.
fn spoiled(
    form: Form,
    row: Theorem,
    odd: &dyn Function,
    error: f64,
) -> Outcome<Ledger<ScalarSchedule>> {
    let mut engine = descent(form, Rate::strongly_convex(1.0)?.with_smoothness(2.0)?)?;
    let mut ledger = Ledger::new(&engine, &[-1.0])?.with_tau(0.5)?;
    if row == Theorem::Smooth {
        ledger = ledger.with_smoothness(1.0)?;
    }
    let usual = Quadratic::isotropic(1.0, vec![-1.0])?;
    for round in 1..=6 {
        assert_eq!(ledger.bound_by(row).is_ok(), round <= 3);
        let (loss, error) =
            if round == 3 || round == 5 { (odd, error) } else { (&usual as _, 0.0) };
        let mut gradient = [0.0];
        loss.subgradient(engine.point(), &mut gradient)?;
        gradient[0] += error;
        engine.update(&gradient)?;
        ledger.record(&engine, loss, &gradient)?;
    }
    Ok(ledger)
}

#[test]
fn a_loss_that_breaks_an_assumption_is_named_with_its_first_round() -> Outcome {
    let concave =
        Closures::new(|x: &[f64]| -x[0] * x[0], |x: &[f64], g: &mut [f64]| g[0] = -2.0 * x[0]);
    let (flat, steep) = (Linear::new(vec![1.0])?, Quadratic::isotropic(1.01, vec![-1.0])?);
    let cases: [(_, _, &dyn Function, _, _); 8] = [
        (Form::MirrorDescent, Theorem::MirrorDescent, &concave, 0.0, Assumption::Convexity),
        (Form::Ftrl, Theorem::Ftrl, &concave, 0.0, Assumption::Convexity),
        (Form::Ftrl, Theorem::Implicit, &concave, 0.0, Assumption::Convexity),
        (Form::Ftrl, Theorem::TauStarConvex, &concave, 0.0, Assumption::TauStarConvexity),
        (Form::Ftrl, Theorem::Ftrl, &flat, -1e-6, Assumption::Subgradient),
        (Form::MirrorDescent, Theorem::StronglyConvex, &flat, 0.0, Assumption::StrongConvexity),
        (Form::FtrlProximal, Theorem::FollowTheLeader, &flat, 0.0, Assumption::StrongConvexity),
        (Form::MirrorDescent, Theorem::Smooth, &steep, 0.0, Assumption::Smoothness),
    ];
    for (form, row, odd, error, why) in cases {
        assert_refused(&spoiled(form, row, odd, error)?, row, why, Some(3));
    }
    let refusal = spoiled(Form::Ftrl, Theorem::Ftrl, &concave, 0.0)?.bound().unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the bound needs that each loss is convex towards the comparator, which failed in round 3"
    );
    Ok(())
}

#[test]
fn a_step_that_breaks_an_assumption_is_named_with_its_first_round() -> Outcome {
    let loss = Linear::new(vec![1.0])?;
    let mut engine = descent(Form::Ftrl, Rate::delayed(1.0)?)?;
    let mut ledger = Ledger::new(&engine, &[0.0])?.with_smoothness(0.0)?;
    for delay in [0, 5, 0] {
        engine.update_with(&Feedback::new(&[1.0][..]).with_delay(delay))?;
        ledger.record(&engine, &loss, &[1.0])?;
    }
    assert_refused(&ledger, Theorem::Ftrl, Assumption::GrowingRegularizer, Some(3));
    assert!(ledger.regret() <= ledger.bound_by(Theorem::OptimisticFtrl)?.value());
    engine.update_implicit_convex(&loss, 1e-9)?;
    ledger.record(&engine, &loss, &[1.0])?;
    assert_refused(&ledger, Theorem::OptimisticFtrl, Assumption::ExplicitSteps, Some(4));

    let mut problem = Problem::quadratic(vec![0.0], 1.0)?;
    for (step, delay, why, round) in
        [(2.0, 0, Assumption::SpareCurvature, 1), (0.5, 1, Assumption::NoDelay, 2)]
    {
        let mut engine = descent(Form::MirrorDescent, Rate::constant(step)?)?;
        let mut ledger = Ledger::new(&engine, &[0.0])?.with_smoothness(1.0)?;
        ledger.run_stochastic(&mut engine, &mut Delayed::fixed(problem.clone(), delay), 5)?;
        assert_refused(&ledger, Theorem::Smooth, why, Some(round));
    }

    let mut engine =
        descent(Form::Ftrl, Rate::constant(0.5)?)?.with_penalty(L1Penalty::new(0.1)?)?;
    let mut ledger = Ledger::new(&engine, &[0.0])?.with_tau(1.0)?;
    ledger.run(&mut engine, &mut problem, 5)?;
    assert_refused(&ledger, Theorem::TauStarConvex, Assumption::NoRoundPenalty, Some(1));
    Ok(())
}

#[test]
fn settings_that_rule_out_a_bound_are_named_without_a_round() -> Outcome {
    let engine = descent(Form::Ftrl, Rate::constant(1.0)?)?;
    let ledger = Ledger::new(&engine, &[0.0])?;
    assert_refused(&ledger, Theorem::MirrorDescent, Assumption::MatchingEngine, None);
    assert_refused(&ledger, Theorem::FollowTheLeader, Assumption::MatchingEngine, None);
    assert_refused(&ledger, Theorem::Smooth, Assumption::KnownConstant, None);
    assert_refused(&ledger, Theorem::TauStarConvex, Assumption::KnownConstant, None);
    let optimistic = Ledger::new(&engine.with_hints(Hints::LastGradient)?, &[0.0])?;
    assert_refused(&optimistic, Theorem::Ftrl, Assumption::NoHints, None);
    Ok(())
}

#[test]
fn a_comparator_at_infinite_divergence_gives_no_number() -> Outcome {
    let mut engine = methods::hedge(Simplex::STANDARD, 2, 1.0)?.with_start(&[1.0, 0.0])?;
    let mut ledger = Ledger::new(&engine, &[0.5, 0.5])?;
    assert_eq!(ledger.bound().unwrap_err().assumption(), Assumption::FiniteDivergence);
    engine.update(&[1.0, 0.0])?;
    ledger.record(&engine, &Linear::new(vec![1.0, 0.0])?, &[1.0, 0.0])?;
    assert_eq!(ledger.bound().unwrap_err().assumption(), Assumption::FiniteDivergence);
    Ok(())
}

#[test]
fn a_sum_of_non_convex_terms_has_a_bound_only_through_its_mean() -> Outcome {
    let engine = methods::adagrad(BoxSet::cube(4.0)?, 1, Tuned)?;
    let oracle = NonConvexSum::new(vec![1.0], 3.0, 2)?;
    let (mut terms, mut mean) = (Ledger::new(&engine, &[1.0])?, Ledger::new(&engine, &[1.0])?);
    terms.run(&mut engine.clone(), &mut oracle.clone(), 200)?;
    mean.run_stochastic(&mut engine.clone(), &mut oracle.clone(), 200)?;
    assert_eq!(terms.bound().unwrap_err().assumption(), Assumption::Convexity);
    assert!(0.0 < mean.regret() && mean.regret() <= mean.bound()?.value());
    Ok(())
}

#[test]
fn an_implicit_step_on_a_noisy_loss_keeps_its_bound() -> Outcome {
    let (objective, sample) =
        (Quadratic::isotropic(1.0, vec![0.0])?, Quadratic::isotropic(1.0, vec![-9.0])?);
    let mut engine = descent(Form::MirrorDescent, Rate::constant(1.0)?)?;
    let mut ledger = Ledger::new(&engine, &[-4.0])?.with_noisy_gradients();
    engine.update_implicit_convex(&sample, 1e-12)?;
    ledger.record(&engine, &objective, &[10.0])?;
    assert!(ledger.regret() <= ledger.bound()?.value());
    Ok(())
}

#[test]
fn theorem_one_holds_before_the_first_round() -> Outcome {
    let engine = descent(Form::Ftrl, Rate::constant(1.0)?)?;
    let ledger = Ledger::new(&engine.with_hints(Hints::Given)?.with_first_hint(&[2.0])?, &[1.0])?;
    assert_close(ledger.slack(), 2.0, 1e-15);
    assert_close(ledger.forward_bound(), 2.0, 1e-15);
    assert!(ledger.bound()?.value() >= 0.0);
    Ok(())
}

#[test]
fn misuse_is_refused_and_changes_nothing() -> Outcome {
    let mut engine = methods::adagrad(L2Ball::new(1.0)?, 2, Tuned)?;
    for comparator in [&[0.8, 0.8][..], &[0.0], &[f64::NAN, 0.0]] {
        assert!(Ledger::new(&engine, comparator).is_err());
    }
    let fresh = || Ledger::new(&engine, &[0.6, 0.8]);
    assert!(fresh()?.with_tau(0.0).is_err() && fresh()?.with_smoothness(-1.0).is_err());

    let (mut ledger, loss) = (fresh()?, Linear::new(vec![1.0, 2.0])?);
    assert!(ledger.record(&engine, &loss, loss.gradient()).is_err());
    engine.update(loss.gradient())?;
    assert!(Ledger::new(&engine, &[0.0, 0.0]).is_err());
    assert!(ledger.record(&engine, &loss, &[1.0]).is_err());
    assert!(ledger.record(&engine, &Linear::new(vec![1.0])?, loss.gradient()).is_err());
    assert_eq!(ledger.rounds(), 0);
    assert_close(ledger.record(&engine, &loss, loss.gradient())?.regret(), -2.2, 1e-15);
    assert!(ledger.record(&engine, &loss, loss.gradient()).is_err());

    let mut problem = Problem::non_smooth(vec![0.0, 0.0])?;
    assert!(ledger.run_stochastic(&mut engine, &mut problem, 1).is_err());
    assert_eq!((ledger.rounds(), engine.rounds()), (1, 1));
    assert!(ledger.with_tau(0.5).is_err());
    Ok(())
}
