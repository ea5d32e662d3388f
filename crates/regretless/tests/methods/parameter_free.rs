//! Learners with no set and no step.

use regretless::algorithms::{Constrained, FreeGrad, Kt, LengthDirection, ParameterFree};
use regretless::geometry::Vector;
use regretless::prelude::*;

use crate::support::{Dice, Game, Outcome, assert_reaches, share};

/// The worst ratio over comparators of these lengths, each opposite the sum of the gradients.
fn ratio(
    mut learner: impl ParameterFree,
    moves: &[f64],
    lengths: impl IntoIterator<Item = f64>,
) -> Outcome<f64> {
    let (mut played, mut sum) = (0.0, learner.point().origin());
    for gradient in moves.chunks(sum.len()) {
        played += gradient.dot(learner.point());
        sum.add_scaled(1.0, gradient);
        learner.update(gradient)?;
    }
    let at = |length: f64| share(played + length * sum.length(), learner.regret_bound(length));
    Ok(lengths.into_iter().map(at).fold(0.0, f64::max))
}

fn every_length() -> impl Iterator<Item = f64> {
    (-20..330).step_by(2).map(|power| f64::from(power).exp2()).chain([0.0])
}

/// Signs that lean one way, so that a bettor grows rich and the bound's main term decides.
fn leaning(rounds: usize, period: usize) -> Vec<f64> {
    (0..rounds).map(|round| if round % period % 2 == 1 { -1.0 } else { 1.0 }).collect()
}

#[test]
fn kt_keeps_its_bound() -> Outcome {
    let game = Game {
        width: 2,
        ratio: |moves: &[f64]| ratio(Kt::new(2, 0.5, 1.5)?, moves, every_length()),
    };
    game.holds_on_random_runs()?;
    let far = every_length().filter(|&length| length > 1.0);
    assert_reaches(ratio(Kt::new(1, 1.0, 1.0)?, &leaning(9000, 5), far)?, 0.93);
    Ok(())
}

#[test]
fn free_grad_keeps_its_bound() -> Outcome {
    let game = Game {
        width: 2,
        ratio: |moves: &[f64]| ratio(FreeGrad::new(2, 0.5)?, moves, every_length()),
    };
    game.holds_on_random_runs()?;
    game.is_approached(8, 0.9)?;
    // Against far comparators its bound has 2 where the best constant is √2.
    let far = every_length().filter(|&length| length > 1.0);
    assert_reaches(ratio(FreeGrad::new(1, 1.0)?, &leaning(40_000, 11), far)?, 0.69);
    Ok(())
}

#[test]
fn length_times_direction_keeps_its_bound() -> Outcome {
    let learner = || LengthDirection::new(Kt::new(1, 1.0, 1.5)?, 2);
    Game { width: 2, ratio: |moves: &[f64]| ratio(learner()?, moves, every_length()) }
        .holds_on_random_runs()?;
    let far = every_length().filter(|&length| length > 1.0);
    let learner = LengthDirection::new(Kt::new(1, 1.0, 1.0)?, 1)?;
    assert_reaches(ratio(learner, &leaning(9000, 5), far)?, 0.85);
    Ok(())
}

#[test]
fn a_constrained_learner_keeps_the_inner_bound() -> Outcome {
    let ratio = |moves: &[f64]| {
        let learner = Constrained::new(FreeGrad::new(2, 1.0)?, L2Ball::new(0.3)?)?;
        ratio(learner, moves, [0.0, 0.01, 0.1, 0.3])
    };
    let game = Game { width: 2, ratio };
    game.holds_on_random_runs()?;
    game.is_approached(20, 0.45)
}

/// Projecting alone would let the inner learner run off while the constraint binds.
#[test]
fn a_constrained_learner_comes_back_from_the_boundary() -> Outcome {
    let mut learner = Constrained::new(Kt::new(1, 1.0, 1.0)?, BoxSet::uniform(2.0, 3.0)?)?;
    for round in 0..1100 {
        learner.update(&[if round < 1000 { -1.0 } else { 1.0 }])?;
        assert!(round != 999 || learner.point() == [3.0]);
    }
    assert_eq!(learner.point(), [2.0]);
    Ok(())
}

#[test]
fn free_grad_plays_the_same_points_in_any_unit() -> Outcome {
    let moves = Dice::new(1).vector(300);
    let last_point = |unit: f64| -> Outcome<Vec<f64>> {
        let mut learner = FreeGrad::new(3, 1.0)?;
        for gradient in moves.chunks(3) {
            learner.update(&[0, 1, 2].map(|j| unit * (gradient[j] + 0.3)))?;
        }
        Ok(learner.point().to_vec())
    };
    let plain = last_point(1.0)?;
    for unit in [1e-250, 1e-9, 1e90] {
        assert!(last_point(unit)?.minus(&plain).length() < 1e-10 * plain.length());
    }
    Ok(())
}

#[test]
fn kt_refuses_a_gradient_past_its_bound() -> Outcome {
    let refusal = Kt::new(2, 1.0, 4.0)?.update(&[3.0, 4.0]).unwrap_err();
    assert!(refusal.to_string().contains("within the stated bound, but is 5"));
    Ok(())
}
