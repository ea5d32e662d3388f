//! The order of rows, the law of delays and the path of drift.

use regretless_oracles::{Dataset, Delayed, Drifting, Loss, Oracle, Problem, Result};

use crate::{CENTRE, assert_mean, assert_near, distance};

#[test]
fn an_epoch_plays_every_row_once() -> Result<()> {
    let labels: Vec<f64> = (0..12).map(f64::from).collect();
    let data = Dataset::new([[1.0]; 12], &labels, Loss::SQUARED)?;
    let epoch = |oracle: &mut dyn Oracle| -> Vec<f64> {
        labels.iter().map(|_| -oracle.gradient_at(&[0.0]).unwrap()[0]).collect()
    };
    let (mut in_order, mut shuffled) = (data.in_order(), data.shuffled(1));
    let mut orders = vec![labels.clone()];
    for _ in 0..3 {
        assert_eq!(epoch(&mut in_order), labels);
        let order = epoch(&mut shuffled);
        assert!(labels.iter().all(|label| order.contains(label)) && !orders.contains(&order));
        orders.push(order);
    }
    Ok(())
}

#[test]
fn delays_follow_their_law() -> Result<()> {
    let delays = |mut oracle: Delayed<Problem>, rounds| -> Vec<u64> {
        (0..rounds).map(|_| oracle.query(&[0.0]).unwrap().delay()).collect()
    };
    let problem = Problem::non_smooth(vec![0.0])?;
    assert_eq!(delays(Delayed::fixed(problem.clone(), 2), 5), [0, 1, 2, 2, 2]);
    assert_eq!(delays(Delayed::fixed(problem.clone(), u64::MAX), 3), [0, 1, 2]);
    let random = delays(Delayed::random(problem, 3, 1), 4000);
    for wanted in 0..=3 {
        assert_mean(
            random.iter().map(|&delay| f64::from(delay == wanted)),
            0.25,
            "a delay's share",
        );
    }
    Ok(())
}

#[test]
fn the_minimizer_follows_the_shift() -> Result<()> {
    let mut oracle = Drifting::random_walk(Problem::quadratic(vec![0.0; 3], 2.0)?, 0.25, 1)?;
    for _ in 0..10 {
        let shift = oracle.shift().to_vec();
        assert_eq!(oracle.query(&CENTRE)?.loss().value(&shift)?, 0.0);
        assert_near(distance(oracle.shift(), &shift), 0.25, 1e-12, "a step of the walk");
    }
    Ok(())
}
