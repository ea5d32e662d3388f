//! Portfolios, their certificate and their fees.

use regretless::algorithms::{Fees, SoftBayes};
use regretless::analysis::Certificate;
use regretless::geometry::Vector;
use regretless::prelude::*;

use crate::support::{Dice, Game, Outcome, assert_reaches, share};

/// Two assets, of which at most one is wiped out in a day.
fn market(moves: &[f64]) -> Vec<[f64; 2]> {
    moves.iter().map(|it| [1.0 + it, 1.0 - it]).collect()
}

/// Trades through `days`. Returns the regret against the best constant mix, found by bisection.
fn trade(learner: &mut impl Learner<Point = [f64]>, days: &[[f64; 2]]) -> Outcome<f64> {
    let (mut low, mut high) = (0.0, 1.0_f64);
    let growth = |share: f64, day: &[f64; 2]| share * day[0] + (1.0 - share) * day[1];
    for _ in 0..45 {
        let middle = high.midpoint(low);
        let slope: f64 = days.iter().map(|day| (day[0] - day[1]) / growth(middle, day)).sum();
        (low, high) = if slope > 0.0 { (middle, high) } else { (low, middle) };
    }
    let mut regret = 0.0;
    for day in days {
        let own = learner.point().dot(day);
        regret += (growth(high.midpoint(low), day) / own).ln();
        learner.update(&day.map(|relative| -relative / own))?;
    }
    Ok(regret)
}

#[test]
fn soft_bayes_keeps_its_bound() -> Outcome {
    let ratio = |moves: &[f64]| {
        let mut learner = SoftBayes::new(2)?;
        Ok(share(trade(&mut learner, &market(moves))?, learner.regret_bound()))
    };
    Game { width: 1, ratio }.holds_on_random_runs()?;
    assert_reaches(ratio(&vec![1.0; 5000])?, 0.3);
    Ok(())
}

#[test]
fn the_log_barrier_keeps_its_bound() -> Outcome {
    let ratio = |moves: &[f64]| {
        let rounds = moves.len() as f64;
        let range = 2.0 * rounds.ln_1p();
        let regret = trade(&mut methods::log_barrier(2, moves.len() as u64)?, &market(moves))?;
        Ok(share(regret, (2.0 * range * rounds).sqrt() + range + 1.0))
    };
    Game { width: 1, ratio }.holds_on_random_runs()?;

    // Each day wipes out all but the first of 20 assets.
    let (mut learner, mut regret) = (methods::log_barrier(20, 20_000)?, 0.0);
    for _ in 0..20_000 {
        let mut gradient = [0.0; 20];
        gradient[0] = -learner.point()[0].recip();
        regret -= learner.point()[0].ln();
        learner.update(&gradient)?;
    }
    let range = 20.0 * 20_001f64.ln();
    assert_reaches(regret / ((2.0 * range * 2e4).sqrt() + range + 1.0), 0.2);
    Ok(())
}

#[test]
fn the_barriers_step_meets_its_optimality_condition() -> Outcome {
    let (mut dice, mut learner) = (Dice::new(1), methods::log_barrier(7, 1000)?);
    let step = (1.0 + (1000.0 / (14.0 * 1001f64.ln())).sqrt()).recip();
    for _ in 0..200 {
        let (before, mut gradient) = (learner.point().to_vec(), dice.vector(7));
        gradient.scale(30.0);
        learner.update(&gradient)?;
        let multiplier = |j: usize| 1.0 / learner.point()[j] - 1.0 / before[j] - step * gradient[j];
        assert!((1..7).all(|j| (multiplier(j) - multiplier(0)).abs() < 1e-10));
    }
    Ok(())
}

#[test]
fn the_portfolio_certificate_lies_between_the_regret_and_the_linear_one() -> Outcome {
    let ratio = |moves: &[f64]| {
        let mut learner = Certified::new(SoftBayes::new(2)?);
        let regret = trade(&mut learner, &market(moves))?;
        let certificate = learner.certificate().portfolio_value()?;
        assert!(certificate <= learner.certificate().value(&Simplex::STANDARD)? + 1e-9);
        Ok(share(regret - 1e-12, certificate))
    };
    let game = Game { width: 1, ratio };
    game.holds_on_random_runs()?;
    game.is_approached(10, 0.98)?;

    let mut other = Certificate::new(2);
    other.record(&[0.5, 0.5], &[-1.0, -3.0])?;
    assert!(other.portfolio_value().is_err());
    Ok(())
}

/// A broker holds an amount of each asset, and finds the wealth that leaves no cash after its trades.
#[test]
fn wealth_after_fees_matches_a_count_of_each_trade() -> Outcome {
    for rate in [0.0, 0.002, 0.3, 0.95] {
        let (mut dice, mut learner) = (Dice::new(1), Fees::new(SoftBayes::new(4)?, rate)?);
        let (mut holdings, mut log_wealth) = (learner.point().to_vec(), 0.0);
        for _ in 0..300 {
            let mut day: Vec<f64> = dice.vector(4).into_iter().map(f64::exp).collect();
            day[dice.below(4)] *= dice.below(10).min(1) as f64;
            let growth = learner.point().dot(&day);
            log_wealth += growth.ln();
            learner.update(&day.iter().map(|relative| -relative / growth).collect::<Vec<_>>())?;

            holdings.iter_mut().zip(&day).for_each(|(amount, relative)| *amount *= relative);
            let cash_left = |wealth: f64| -> f64 {
                let orders =
                    learner.point().iter().zip(&holdings).map(|(it, held)| wealth * it - held);
                orders.map(|order| -order * if order > 0.0 { 1.0 + rate } else { 1.0 - rate }).sum()
            };
            let (mut low, mut high) = (0.0, holdings.iter().sum::<f64>());
            for _ in 0..70 {
                let middle = high.midpoint(low);
                (low, high) = if cash_left(middle) >= 0.0 { (middle, high) } else { (low, middle) };
            }
            holdings = learner.point().iter().map(|share| low * share).collect();
        }
        let counted = holdings.iter().sum::<f64>().ln();
        assert!((log_wealth - learner.cost() - counted).abs() < 1e-9, "at the rate {rate}");
        assert_eq!(learner.cost() == 0.0, rate == 0.0);
    }
    Ok(())
}

#[test]
fn a_days_fee_keeps_its_bound() -> Outcome {
    let ratio = |moves: &[f64]| {
        let (rate, day) = (0.9 * moves[0].abs(), market(moves)[1]);
        let mut learner = Fees::new(methods::hedge(Simplex::STANDARD, 2, 1.0)?, rate)?;
        trade(&mut learner, &[day])?;
        let distance = 2.0 * (learner.point()[0] - 0.5 * day[0]).abs();
        Ok(share(-(-learner.cost()).exp_m1() - 1e-15, rate * distance / (1.0 - rate)))
    };
    Game { width: 2, ratio }.is_approached(1, 0.99)
}
