//! Weights that move.

use std::f64::consts::TAU;

use regretless_oracles::Loss;

use crate::support::*;

#[test]
fn weights_that_turn_are_followed() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (mut random, mut best) = (Random::new(1), Vec::new());
        let draw = |round| {
            let (sine, cosine) = (TAU * f64::from(round) / 5000.0).sin_cos();
            let features = [(); 5].map(|()| random.normal());
            let margin = 2.0 * (cosine * features[0] + sine * features[1]);
            best.push(margin);
            let is_class = loss.is_classification();
            Example::new(
                &features,
                if is_class { random.class(margin) } else { margin + random.normal() },
            )
        };
        let examples: Vec<_> = (0..20_000).map(draw).collect();
        let margins = learn(&mut learner(loss).with_drift(true), loss, &examples);
        assert_within(
            0.15,
            mean_loss(loss, &examples, &margins),
            mean_loss(loss, &examples, &best),
        );
    }
}

#[test]
fn a_steady_stream_loses_little() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let examples = stream(loss, 10_000, 2);
        let loss_with = |drift| {
            let margins = learn(&mut learner(loss).with_drift(drift), loss, &examples);
            mean_loss(loss, &examples[20..], &margins[20..])
        };
        assert_within(0.03, loss_with(true), loss_with(false));
    }
}
