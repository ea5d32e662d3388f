//! What one round does, and what many lead to.

use regretless_algorithms::{Scored, Scorer};
use regretless_geometry::Row;
use regretless_numerics::on_each_instruction_set;
use regretless_oracles::Loss;
use regretless_untuned::AutoLearner;

use crate::support::*;

#[test]
fn every_loss_ends_near_that_of_the_true_rule() {
    for loss in ["logistic", "squared", "absolute", "huber:0.5"].map(|it| it.parse().unwrap()) {
        let (learner, new) = (trained(loss, &stream(loss, 3000, 1)), stream(loss, 3000, 2));
        let best = mean_loss(loss, &new, &new.iter().map(truth).collect::<Vec<_>>());
        assert_within(0.03, held_out_loss(&learner, loss, &new), best);
    }
}

#[test]
fn a_quantile_has_its_share_of_labels_below_it() {
    let loss = Loss::quantile(0.8).unwrap();
    let (learner, new) = (trained(loss, &stream(loss, 5000, 1)), stream(loss, 5000, 2));
    let below = new.iter().filter(|it| it.label < learner.predict(it.row())).count();
    assert_within(0.03, below as f64, 4000.0);
}

#[test]
fn the_weights_give_the_margin_that_learning_reports() {
    let (loss, examples) = (Loss::LOGISTIC, stream(Loss::LOGISTIC, 600, 3));
    let mut learner = trained(loss, &examples[..300]);
    for example in &examples[300..] {
        let expected = example.row().dot(&learner.weights());
        assert!((learner.predict(example.row()) - expected).abs() < 1e-12);
        let margin = learner.learn(example.row(), &loss.at(example.label)).unwrap();
        assert!((margin - expected).abs() < 1e-5, "{margin}, {expected}");
    }
}

#[test]
fn scoring_and_then_stepping_is_learning() {
    for loss in LOSSES.map(|loss| loss.parse::<Loss>().unwrap()) {
        let (mut whole, mut halves) = (learner(loss), learner(loss));
        for example in stream(loss, 300, 4) {
            let scored = halves.score(example.row()).unwrap();
            assert_eq!(Ok(scored.margin()), whole.learn(example.row(), &loss.at(example.label)));
            scored.step(&loss.at(example.label)).unwrap();
        }
        assert_eq!(whole, halves);
    }
}

/// A class's share of the softmax loss is the logistic loss, shifted by the other classes' margins.
#[test]
fn learners_compose_into_a_softmax() {
    let margins = |x: &[f64]| [2.0 * x[0], -x[1], x[1] - x[0]];
    let total = |margins: &[f64]| margins.iter().map(|margin| margin.exp()).sum::<f64>();
    let mut learners = [(); 3].map(|()| learner(Loss::LOGISTIC));
    let (mut random, mut losses) = (Random::new(5), [0.0; 2]);
    for _ in 0..4000 {
        let features = [random.normal(), random.normal()];
        let (example, truth) = (Example::new(&features, 0.0), margins(&features));
        let mut left = random.uniform() * total(&truth);
        let class = (0..2).take_while(|&it| (left -= truth[it].exp(), left > 0.0).1).count();
        let scored = learners.each_mut().map(|learner| learner.score(example.row()).unwrap());
        let played = scored.each_ref().map(Scored::margin);
        for (sum, margins) in losses.iter_mut().zip([played, truth]) {
            *sum += total(&margins).ln() - margins[class];
        }
        for (own, scored) in scored.into_iter().enumerate() {
            let others = total(&[played[(own + 1) % 3], played[(own + 2) % 3]]).ln();
            scored.step(&Loss::LOGISTIC.at(f64::from(own == class)).shifted(-others)).unwrap();
        }
    }
    assert_within(0.03, losses[0], losses[1]);
}

#[test]
fn a_refused_row_changes_nothing() {
    let mut learner = learner(Loss::SQUARED);
    let (row, good) = (Row::new(&[0, 4], &[1.0, 2.0]).unwrap(), Loss::SQUARED.at(3.0));
    learner.learn(row, &good).unwrap();
    let before = learner.clone();
    for (row, loss) in [
        (row, Loss::LOGISTIC.at(1.0)),
        (row, Loss::SQUARED.at(f64::NAN)),
        (row, Loss::SQUARED.at(1e200)),
        (row, good.weighted(-1.0)),
        (Row::new(&[4], &[2.0]).unwrap(), good),
        (Row::new(&[0, u32::MAX - 1], &[1.0, 1.0]).unwrap(), good),
    ] {
        assert!(learner.learn(row, &loss).is_err());
        assert_eq!(learner, before);
    }
}

/// The splits fall before, at and after the end of the warm-up. Postcard does not name its fields.
#[test]
fn a_run_split_by_saving_equals_an_unbroken_one() {
    let (loss, examples) = (Loss::SQUARED, stream(Loss::SQUARED, 400, 6));
    for split in [0, 3, 100, 256, 300] {
        let bytes = postcard::to_stdvec(&trained(loss, &examples[..split])).unwrap();
        let mut resumed: AutoLearner = postcard::from_bytes(&bytes).unwrap();
        learn(&mut resumed, loss, &examples[split..]);
        assert_eq!(resumed, trained(loss, &examples));
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let learners = on_each_instruction_set(|| trained(loss, &stream(loss, 400, 7)));
        assert!(learners.iter().all(|learner| *learner == learners[0]));
    }
}
