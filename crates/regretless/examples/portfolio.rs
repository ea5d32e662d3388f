//! Rebalances a portfolio each day, and compares it with the best constant mix in hindsight.
//!
//! ```text
//! cargo run --release --example portfolio [FILE [FEE]]
//! ```
//!
//! Each row of the CSV file is a day's price relatives: each asset's close over its previous close.
//! The program prints the final wealth of each strategy, from 1. `FEE` is the share of each purchase
//! and sale that is paid, such as 0.001. The best constant mix pays none.

use std::error::Error;
use std::process::ExitCode;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless::algorithms::{Fees, Form, SoftBayes};
use regretless::analysis::Hindsight;
use regretless::data::{Source, Table};
use regretless::divergences::{Function, LinearLoss};
use regretless::oracles::{LogWealth, Mean};
use regretless::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The total loss of `learner`, which is minus the logarithm of its final wealth.
fn trade(learner: impl Learner<Point = [f64]>, losses: &[impl Function], fee: f64) -> Result<f64> {
    let mut learner = Fees::new(learner, fee)?;
    let (mut total, mut gradient) = (0.0, learner.point().to_vec());
    for loss in losses {
        // The weights are fixed before the learner sees the day.
        total += loss.value(learner.point())?;
        loss.subgradient(learner.point(), &mut gradient)?;
        learner.update(&gradient)?;
    }
    Ok(total + learner.cost())
}

fn final_wealths(days: &[Vec<f64>], fee: f64) -> Result<[(&'static str, f64); 6]> {
    let (simplex, assets) = (Simplex::STANDARD, days.first().ok_or("there are no days")?.len());
    if let Some(day) = days.iter().position(|day| day.iter().any(|&relative| relative <= 0.0)) {
        return Err(format!("day {} has a price relative that is not above 0", day + 1).into());
    }
    // A day's loss is `−ln⟨relatives, weights⟩`.
    let losses: Vec<_> = days.iter().map(|day| LinearLoss::new(LogWealth, &day[..])).collect();
    let eg = trade(methods::hedge(simplex, assets, 0.05)?, &losses, fee)?;
    // With a step too small to count, it restores even shares each day.
    let uniform = trade(methods::hedge(simplex, assets, 1e-100)?, &losses, fee)?;
    // The settings usual for portfolios. Centred on 0, they lean towards past losers: that pays
    // where prices revert, but gives up the logarithmic regret of the default form.
    let newton = methods::online_newton(simplex, assets, 4.0, 4.0)?.with_form(Form::Ftrl)?;
    let ons = trade(newton, &losses, fee)?;
    let soft_bayes = trade(SoftBayes::new(assets)?, &losses, fee)?;
    let barrier = trade(methods::log_barrier(assets, days.len() as u64)?, &losses, fee)?;

    let (mean, count) = (Mean::new(losses)?, days.len() as f64);
    let best = Hindsight::new(assets, 1e-7 / count)?.minimize(&simplex, &mean)?;
    let totals = [
        ("uniform", uniform),
        ("eg", eg),
        ("ons", ons),
        ("soft-bayes", soft_bayes),
        ("log-barrier", barrier),
        ("best", count * best.loss()),
    ];
    let wealths = totals.map(|(name, total)| (name, (-total).exp()));
    if wealths.iter().any(|(_, wealth)| wealth.is_infinite()) {
        return Err("the wealth overflows: are these prices, and not price relatives?".into());
    } else if count * best.gap() > 1e-4 {
        eprintln!("warning: the best mix may make {:.4} times as much", (count * best.gap()).exp());
    }
    Ok(wealths)
}

/// Cash, and three stocks that swing widely and go nowhere. Only rebalancing makes money.
fn simulated_market() -> Vec<Vec<f64>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut relative = |swing: f64| (swing * random.random_range(-1.0..1.0)).exp();
    (0..2000).map(|_| [0.0, 0.05, 0.1, 0.15].map(&mut relative).to_vec()).collect()
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let days = match &arguments[..] {
        [] => simulated_market(),
        [file] | [file, _] => {
            Table::read(Source::path(file))?.rows().map(<[f64]>::to_vec).collect()
        }
        _ => return Err("usage: portfolio [FILE [FEE]]".into()),
    };
    let fee = arguments.get(1).map_or(Ok(0.0), |fee| fee.to_string_lossy().parse());
    for (name, wealth) in final_wealths(&days, fee.map_err(|_| "the fee must be a number")?)? {
        println!("{name:<13}{wealth:.6}");
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::{Result, final_wealths};

    /// Beside cash, a stock triples and halves in turn. A mix with a share `b` in the stock grows by
    /// `(1 + 2b)(1 − b/2)` every two days, which is greatest at `b = 3/4`.
    #[test]
    fn a_known_market_has_its_closed_forms() -> Result<()> {
        let days: Vec<_> =
            [vec![1.0, 3.0], vec![1.0, 0.5]].into_iter().cycle().take(1000).collect();
        let [uniform, eg, .., best] = final_wealths(&days, 0.0)?.map(|(_, wealth)| wealth.ln());
        assert!((uniform - 500.0 * 1.5f64.ln()).abs() < 1e-9);
        assert!((best - 500.0 * 1.5625f64.ln()).abs() < 1e-6);
        assert!(uniform < eg && eg < best);
        Ok(())
    }

    #[test]
    fn a_day_does_not_affect_the_weights_held_on_it() -> Result<()> {
        let [_, eg, ons, .., best] =
            final_wealths(&[vec![1.0, 9.0]], 0.0)?.map(|(_, wealth)| wealth);
        assert!([eg - 5.0, ons - 5.0, best - 9.0].iter().all(|error| error.abs() < 1e-9));
        Ok(())
    }
}
