//! Solves a zero-sum game by self-play, and shows how much optimism speeds that up.
//!
//! ```text
//! cargo run --release --example game
//! ```
//!
//! The duality gap of the averaged strategies is the sum of the players' regrets over `T`. When each
//! guesses that the other will repeat its last move, that sum stays bounded.

use regretless::algorithms::{
    Averaged, Averaging, Engine, Form, Hints, Rate, Result, ScalarSchedule,
};
use regretless::analysis::PowerLaw;
use regretless::divergences::Entropy;
use regretless::geometry::Vector;
use regretless::prelude::*;

/// What the column player pays the row player.
const PAYOFFS: [[f64; 2]; 2] = [[2.0, -1.0], [-1.0, 1.0]];

type Player = Averaged<Engine<ScalarSchedule<Entropy>, Simplex>>;

struct Match {
    row: Player,
    column: Player,
    rounds: u32,
}

/// The row player's loss for each move, against a column strategy.
fn row_losses(column: &[f64]) -> Vec<f64> {
    PAYOFFS.iter().map(|payoffs| -payoffs.dot(column)).collect()
}

/// The column player's loss for each move, against a row strategy.
fn column_losses(row: &[f64]) -> Vec<f64> {
    let loss = |j: usize| PAYOFFS.iter().zip(row).map(|(payoffs, share)| share * payoffs[j]).sum();
    (0..PAYOFFS[0].len()).map(loss).collect()
}

impl Match {
    fn new(rate: Rate, hints: Hints) -> Result<Self> {
        let player = |moves: usize| -> Result<Player> {
            let schedule = ScalarSchedule::new(Entropy::default(), rate);
            let hedge = Engine::new(Form::Ftrl, schedule, Simplex::STANDARD, &vec![1.0; moves])?;
            Ok(Averaged::new(hedge.with_hints(hints)?, Averaging::Uniform))
        };
        Ok(Self { row: player(PAYOFFS.len())?, column: player(PAYOFFS[0].len())?, rounds: 0 })
    }

    /// Hints, with the constant step `1/(2·max|payoff|)`.
    fn optimistic() -> Result<Self> {
        Self::new(Rate::constant(0.25)?, Hints::LastGradient)
    }

    /// No hints, with the step `1/√t`.
    fn plain() -> Result<Self> {
        Self::new(Rate::inverse_sqrt(1.0)?, Hints::None)
    }

    fn play(&mut self) -> Result<()> {
        let losses = (row_losses(self.column.point()), column_losses(self.row.point()));
        self.rounds += 1;
        self.row.update(&losses.0)?;
        self.column.update(&losses.1)
    }

    /// What the averaged row strategy is sure to win, and the most that the column one can lose.
    /// The game's value lies between them.
    fn guarantees(&self) -> (f64, f64) {
        let least = |losses: Vec<f64>| losses.into_iter().fold(f64::INFINITY, f64::min);
        (least(column_losses(self.row.average())), -least(row_losses(self.column.average())))
    }

    fn gap(&self) -> f64 {
        let (lower, upper) = self.guarantees();
        upper - lower
    }

    fn until_gap(mut self, tolerance: f64) -> Result<Self> {
        while self.gap() > tolerance {
            self.play()?;
        }
        Ok(self)
    }

    /// The `k` for which the gap goes as `T^k`, from `T` = 1,000 to 100,000.
    fn exponent(mut self) -> Result<f64> {
        let mut gaps = Vec::new();
        while self.rounds < 100_000 {
            (0..1000).try_for_each(|_| self.play())?;
            gaps.push((f64::from(self.rounds), self.gap()));
        }
        Ok(PowerLaw::fit(&gaps)?.exponent().mean())
    }
}

fn main() -> Result<()> {
    let solved = Match::optimistic()?.until_gap(1e-5)?;
    println!("gap {:.1e} after {} rounds", solved.gap(), solved.rounds);
    println!("row     {:.4?}", solved.row.average());
    println!("column  {:.4?}", solved.column.average());
    println!("value   {:.4}", solved.guarantees().0);
    println!(
        "with hints and a constant step, the gap falls like T^{:.2}",
        Match::optimistic()?.exponent()?
    );
    println!("with no hints and step 1/√t, it falls like T^{:.2}", Match::plain()?.exponent()?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Match, Result};

    #[test]
    fn self_play_finds_the_equilibrium() -> Result<()> {
        let solved = Match::optimistic()?.until_gap(1e-4)?;
        for strategy in [solved.row.average(), solved.column.average()] {
            assert!((strategy[0] - 0.4).abs() < 1e-4);
        }
        assert!((solved.guarantees().0 - 0.2).abs() <= 1e-4);
        Ok(())
    }

    #[test]
    fn hints_square_the_rate() -> Result<()> {
        assert!((Match::optimistic()?.exponent()? + 1.0).abs() < 0.05);
        assert!((Match::plain()?.exponent()? + 0.5).abs() < 0.1);
        Ok(())
    }
}
