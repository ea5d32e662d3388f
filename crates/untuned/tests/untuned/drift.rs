//! Weights that move.

use std::f64::consts::TAU;

use regretless_oracles::Loss;
use regretless_untuned::Served;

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

/// The level wanders back to 0 within a few rows, so following it only pays while labels are prompt.
#[test]
fn late_labels_choose_a_slower_rate() {
    const DELAY: usize = 50;
    let (loss, mut random, mut level) = (Loss::SQUARED, Random::new(3), 0.0);
    let draw = |_| {
        level = 0.9 * level + random.normal();
        Example::new(&[random.normal()], level)
    };
    let examples: Vec<_> = (0..10_000).map(draw).collect();
    let served_loss = |tells: bool| {
        let (mut learner, mut served) = (learner(loss).with_drift(true), Vec::new());
        for (round, example) in examples.iter().enumerate() {
            served.push(learner.serve(example.row()));
            assert_eq!(served[round].margin(), learner.predict(example.row()));
            let Some(due) = round.checked_sub(DELAY) else { continue };
            let (row, loss) = (examples[due].row(), loss.at(examples[due].label));
            if tells {
                learner.learn_served(row, &loss, &served[due])
            } else {
                learner.learn(row, &loss)
            }
            .unwrap();
        }
        mean_loss(loss, &examples, &served.iter().map(Served::margin).collect::<Vec<_>>())
    };
    let best = mean_loss(loss, &examples, &vec![0.0; examples.len()]);
    assert_within(0.1, served_loss(true), best);
    assert!(served_loss(false) > 1.5 * best);
}

#[test]
fn a_row_that_is_served_at_once_is_learned_as_any_other() {
    let (loss, examples) = (Loss::SQUARED, stream(Loss::SQUARED, 1000, 4));
    let mut late = trained(loss, &examples[..500]);
    for example in &examples[500..] {
        late.learn_served(example.row(), &loss.at(example.label), &late.serve(example.row()))
            .unwrap();
    }
    for (late, prompt) in late.weights().into_iter().zip(trained(loss, &examples).weights()) {
        assert!((late - prompt).abs() < 1e-4, "{late} is not {prompt}");
    }
    let other = learner(loss).with_drift(true).serve(examples[0].row());
    assert!(late.learn_served(examples[0].row(), &loss.at(0.0), &other).is_err());
}
