//! Mixtures of forecasts, and intervals.

use regretless::algorithms::{Aggregation, ConformalInterval, Experts};
use regretless::divergences::ScalarLoss;
use regretless::oracles::Loss;

use crate::support::{Dice, Game, Outcome, assert_reaches, share};

const RULES: [Aggregation; 2] = [Aggregation::MlPoly, Aggregation::Boa];

/// A round is an outcome and the forecasts. After the first, a forecast of 0 is one who sleeps.
fn ratio(rule: Aggregation, loss: Loss, width: usize, moves: &[f64]) -> Outcome<f64> {
    let (mut experts, mut regrets) = (Experts::new(rule), vec![0.0; width - 1]);
    for round in moves.chunks(width) {
        let mut forecasts = round[1..].to_vec();
        forecasts[1..].iter_mut().filter(|it| **it == 0.0).for_each(|it| *it = f64::NAN);
        let loss = loss.at(if loss == Loss::POISSON { round[0].abs() } else { round[0] });
        let mixed = experts.predict(&forecasts)?;
        for (regret, forecast) in regrets.iter_mut().zip(&forecasts).filter(|it| !it.1.is_nan()) {
            *regret += loss.value(mixed) - loss.value(*forecast);
        }
        assert_eq!(experts.update(&forecasts, &loss)?, mixed);
    }
    assert!(experts.regrets().eq(regrets.iter().copied()));
    let ratios = regrets.iter().zip(experts.regret_bounds()).map(|(&it, bound)| share(it, bound));
    Ok(ratios.fold(0.0, f64::max))
}

#[test]
fn both_rules_keep_their_bounds_under_every_loss() -> Outcome {
    for loss in ["squared", "absolute", "huber:0.3", "quantile:0.9", "logistic", "hinge", "poisson"]
    {
        let loss: Loss = loss.parse()?;
        for rule in RULES {
            Game { width: 5, ratio: |moves: &[f64]| ratio(rule, loss, 5, moves) }
                .holds_on_random_runs()?;
        }
    }
    Ok(())
}

#[test]
fn an_adversary_comes_near_both_bounds() -> Outcome {
    for (rule, least) in RULES.into_iter().zip([0.5, 0.6]) {
        Game { width: 3, ratio: |moves: &[f64]| ratio(rule, Loss::ABSOLUTE, 3, moves) }
            .is_approached(40, least)?;
    }
    // One round sets the range. In the rest, the first of 100 experts is a little the best.
    let round = |error: f64| [vec![0.0; 2], vec![error; 99]].concat();
    let moves = [round(1.0), round(0.02).repeat(2000)].concat();
    assert_reaches(ratio(Aggregation::Boa, Loss::ABSOLUTE, 101, &moves)?, 0.85);
    Ok(())
}

#[test]
fn the_mixture_follows_the_best_expert_and_then_the_runner_up() -> Outcome {
    // The runner-up's error is 10 times the best's. BOA is the slower to drop the others.
    for (rule, allowed) in RULES.into_iter().zip([1.5, 2.0]) {
        let (mut dice, mut experts) = (Dice::new(1), Experts::new(rule));
        // Of the mixture and of the expert to follow, while the best is awake and while it sleeps.
        let mut squares = [[0.0; 2]; 2];
        for round in 0..4000 {
            let (outcome, sleeps) = (100.0 * dice.number(), round / 50 % 4 == 3);
            let error = |k: usize| [0.1, 1.0].get(k).map_or((5.0, 10.0), |&noise| (0.0, noise));
            let mut forecasts: Vec<f64> = (0..20)
                .map(error)
                .map(|(bias, noise)| outcome + bias + noise * dice.number())
                .collect();
            if sleeps {
                forecasts[0] = f64::NAN;
            }
            let (weights, leader) = (experts.weights(&forecasts)?, usize::from(sleeps));
            let mixed = experts.update(&forecasts, &Loss::SQUARED.at(outcome))?;
            if round >= 2000 {
                assert!(weights[leader] > 0.7, "{rule:?} in round {round}: {weights:?}");
                squares[leader][0] += (mixed - outcome).powi(2);
                squares[leader][1] += (forecasts[leader] - outcome).powi(2);
            }
        }
        let excess = squares.map(|[mixture, expert]| (mixture / expert).sqrt());
        println!("{rule:?}: the error is {excess:.3?} times the best's and the runner-up's");
        assert!(excess.iter().all(|&it| it < allowed), "{rule:?}: {excess:?}");
    }
    Ok(())
}

#[test]
fn an_expert_who_joins_late_takes_over_in_any_unit() -> Outcome {
    for rule in RULES {
        let last_weights = |unit: f64| -> Outcome<Vec<f64>> {
            let (mut dice, mut experts) = (Dice::new(2), Experts::new(rule));
            for round in 0..700 {
                let forecasts =
                    [2.0 + dice.number(), 3.0, 0.01 * dice.number()].map(|it| unit * it);
                experts.update(
                    &forecasts[..if round < 500 { 2 } else { 3 }],
                    &Loss::SQUARED.at(0.0),
                )?;
            }
            assert!(
                experts.waking_rounds().eq([700, 700, 200]) && experts.predict(&[0.0; 2]).is_err()
            );
            Ok(experts.weights(&[0.0; 3])?)
        };
        let plain = last_weights(1.0)?;
        assert!(plain[2] > 0.95, "{rule:?}: {plain:?}");
        for unit in [1e-90, 1e90] {
            assert!((last_weights(unit)?[2] - plain[2]).abs() < 1e-9);
        }
    }
    Ok(())
}

/// A Cauchy error, whose scale is multiplied by `jump` halfway through 3,000 rounds.
fn wild_error(dice: &mut Dice, round: usize, jump: f64) -> f64 {
    (std::f64::consts::FRAC_PI_2 * dice.number()).tan() * if round < 1500 { 1.0 } else { jump }
}

#[test]
fn coverage_meets_its_aim_on_heavy_tails_with_a_jump_in_any_unit() -> Outcome {
    let mut worst = 0.0_f64;
    for aim in [0.5, 0.8, 0.9, 0.95, 0.99] {
        for (seed, jump) in [(1, 1e-4), (2, 0.1), (3, 10.0), (4, 1e4)] {
            for unit in [1e-9, 1.0, 1e9] {
                let (mut dice, mut interval) = (Dice::new(seed), ConformalInterval::new(aim)?);
                let mut covered = 0.0;
                for round in 0..3000 {
                    let error = unit * wild_error(&mut dice, round, jump);
                    let (lower, upper) = interval.around(0.0);
                    assert!(round == 0 || (upper - lower).is_finite());
                    covered += f64::from((lower..=upper).contains(&error));
                    interval.update(error)?;
                }
                assert!((covered / 3000.0 - interval.coverage()).abs() < 1e-12);
                worst = worst.max((covered / 3000.0 - aim).abs());
            }
        }
    }
    println!("coverage is off by at most {:.2} points", 100.0 * worst);
    assert!(worst < 0.015);
    Ok(())
}

#[test]
fn the_bound_on_coverage_holds_for_radii_that_were_served_earlier() -> Outcome {
    let (mut dice, mut interval) = (Dice::new(1), ConformalInterval::with_inertia(0.9, 25.0)?);
    let (mut waiting, mut covered) = (std::collections::VecDeque::new(), 0.0);
    for round in 0..200_024 {
        let score = wild_error(&mut dice, round % 3000, 100.0).abs();
        waiting.push_back((score, score <= interval.radius()));
        if let Some((score, is_covered)) = (round >= 24).then(|| waiting.pop_front()).flatten() {
            interval.update_served(score, is_covered)?;
            covered += f64::from(is_covered);
        }
    }
    assert!((covered / 2e5 - 0.9).abs() <= interval.coverage_bound());
    assert!(interval.coverage_bound() < 0.01);
    Ok(())
}

/// Covering by turns with huge and empty intervals would meet the aim too.
#[test]
fn the_radius_stays_near_the_true_quantile() -> Outcome {
    let (mut dice, mut interval) = (Dice::new(1), ConformalInterval::new(0.9)?);
    let mut pair = interval.clone();
    for round in 0..5000 {
        let outcome = dice.number();
        interval.update(outcome)?;
        pair.update_pair(-1.9, 2.9, 0.5 + outcome)?;
        let (lower, upper) = pair.around_pair(-1.9, 2.9);
        let errors = [interval.radius() - 0.9, lower + 0.4, upper - 1.4];
        assert!(round < 500 || errors.iter().all(|it| it.abs() < 0.15), "{errors:?}");
    }
    Ok(())
}

#[test]
fn the_coverage_bound_holds_and_is_approached() -> Outcome {
    let ratio = |aim: f64, errors: &mut dyn Iterator<Item = f64>| -> Outcome<f64> {
        let mut interval = ConformalInterval::new(aim)?;
        for error in errors {
            interval.update(error)?;
        }
        Ok((interval.coverage() - aim).abs() / interval.coverage_bound())
    };
    Game { width: 1, ratio: |moves: &[f64]| ratio(0.5, &mut moves.iter().copied()) }
        .holds_on_random_runs()?;
    // Errors that only shrink are all covered, and those that only grow are all missed.
    assert_reaches(ratio(0.95, &mut (0..3000).map(|round| 1.0 / f64::from(round + 1)))?, 0.95);
    assert_reaches(ratio(0.02, &mut (0..12_000).map(f64::from))?, 0.95);
    Ok(())
}

#[test]
fn errors_that_are_all_zero_leave_the_interval_ready() -> Outcome {
    let (mut dice, mut interval) = (Dice::new(1), ConformalInterval::new(0.9)?);
    for _ in 0..5000 {
        assert!(interval.update(0.0)? && interval.radius() == 0.0);
    }
    let covered = (0..3000).filter(|_| interval.update(dice.number()) == Ok(true)).count();
    assert!((2640..2760).contains(&covered), "{covered}");
    Ok(())
}
