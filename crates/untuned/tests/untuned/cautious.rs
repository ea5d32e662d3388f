//! Long runs on sparse, noisy rows, in which the members with short steps go on alone.

use regretless_algorithms::{Scored, Scorer};
use regretless_oracles::Loss;
use regretless_untuned::AutoLearner;

use crate::support::*;

const ROWS: usize = 20_000;
const LOSS: Loss = Loss::LOGISTIC;

/// Rows of every length up to 31, on which the label depends weakly.
fn noisy(rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut example = document(&mut random);
        let margin: f64 =
            example.row().entries().map(|(index, value)| 0.3 * (index as f64).sin() * value).sum();
        example.label = random.class(margin);
        example
    };
    (0..rows).map(draw).collect()
}

/// The same with tails, far values, zeros, weights, and features that come late.
fn rough(seed: u64) -> Vec<Example> {
    let (mut examples, mut random) = (noisy(ROWS, seed), Random::new(seed + 1));
    for (example, turn) in examples.iter_mut().zip(0_u32..) {
        for value in &mut example.values[1..] {
            *value *= [0.0, 1.5, 40.0].get((300.0 * random.uniform()) as usize).unwrap_or(&1.0);
        }
        example.weight = [0.0, 0.5, 1.0, 1.0, 1.0, 2.0, 1.0][turn as usize % 7]
            + 1e4 * f64::from(turn == 15_001);
        example.indices.push(WORDS + 1 + turn / 40);
        example.values.push(random.normal());
    }
    examples
}

fn is_cautious(learner: &AutoLearner) -> bool {
    !serde_json::to_value(learner).unwrap()["long_run"]["cautious"].is_null()
}

#[test]
fn they_lose_no_more_than_all_exact_members() {
    let examples = noisy(2 * ROWS, 1);
    let (mut quick, mut exact) = (learner(LOSS), exact_learner(LOSS));
    let cost = relative_loss([&mut quick, &mut exact], LOSS, &examples);
    assert!(is_cautious(&quick) && cost < 1.002, "{cost}");
}

#[test]
fn blocks_of_any_length_give_the_bits_of_single_rows_on_every_instruction_set() {
    let learner = assert_blocks_equal_single_rows(&learner(LOSS), LOSS, &rough(2));
    assert!(is_cautious(&learner) && learner.outliers().clipped_features().count() > 0);
}

#[test]
fn a_block_is_learned_up_to_its_bad_row() {
    let examples = noisy(ROWS + 8, 3);
    let (mut learner, mut answers) = (trained(LOSS, &examples[..ROWS]), 0);
    let rows = examples[ROWS..].iter().zip(0..).map(|(it, at)| {
        (it.row(), LOSS.at(it.label).weighted(if at == 5 { f64::NAN } else { 1.0 }))
    });
    assert!(is_cautious(&learner) && learner.learn_each(rows, |_, _| answers += 1).is_err());
    assert!(answers == 5 && learner == trained(LOSS, &examples[..ROWS + 5]));
}

#[test]
fn a_run_split_by_saving_or_into_halves_of_rounds_equals_an_unbroken_one() {
    let (mut examples, mut split) = (rough(4), learner(LOSS));
    examples.retain(|it| it.weight > 0.0);
    for part in examples.chunks(1013) {
        split = postcard::from_bytes(&postcard::to_stdvec(&split).unwrap()).unwrap();
        for example in part {
            split
                .score(example.row())
                .unwrap()
                .step(&LOSS.at(example.label).weighted(example.weight))
                .unwrap();
        }
    }
    assert!(is_cautious(&split) && split == trained(LOSS, &examples));
}

#[test]
fn their_weights_give_the_margin_that_learning_reports_at_every_length() {
    let examples = noisy(ROWS + 500, 5);
    let mut learner = trained(LOSS, &examples[..ROWS]);
    for mut example in examples[ROWS..].iter().cloned() {
        // No value is then a record.
        example.values[1..].fill(0.9);
        let expected = learner.predict(example.row());
        assert!(
            (learner.learn(example.row(), &LOSS.at(example.label)).unwrap() - expected).abs()
                < 1e-4
        );
    }
    assert!(is_cautious(&learner));
}

#[test]
fn the_others_come_back_when_the_rows_change() {
    let mut examples = noisy(ROWS + 6000, 6);
    let (before, after) = examples.split_at_mut(ROWS);
    let (mut quick, mut exact) = (trained(LOSS, before), exact_learner(LOSS));
    learn(&mut exact, LOSS, before);
    assert!(is_cautious(&quick));
    for example in &mut *after {
        example.label =
            example.row().entries().map(|(index, _)| (index as f64).cos()).sum::<f64>().signum();
    }
    let cost = relative_loss([&mut quick, &mut exact], LOSS, after);
    assert!(!is_cautious(&quick) && cost < 1.03, "{cost}");
}

#[test]
fn a_value_that_no_record_can_hold_costs_little() {
    let new = noisy(3000, 8);
    let clean = trained(LOSS, &noisy(ROWS, 7));
    for value in [1e40, 1e-48] {
        let mut examples = noisy(ROWS, 7);
        examples[ROWS - 1000].indices.push(WORDS + 1);
        examples[ROWS - 1000].values.push(value);
        let learner = trained(LOSS, &examples);
        assert!(is_cautious(&clean) && !is_cautious(&learner));
        assert_within(
            0.005,
            held_out_loss(&learner, LOSS, &new),
            held_out_loss(&clean, LOSS, &new),
        );
    }
}

#[test]
fn further_passes_overfit_no_more_than_those_of_exact_members() {
    let [(learner, quick), (_, exact)] = after_passes(LOSS, &noisy(ROWS, 9), &noisy(10_000, 10));
    assert!(is_cautious(&learner) && quick < 1.003 * exact, "{quick}, {exact}");
}

#[test]
fn their_shards_merge_as_well_as_exact_ones() {
    let (examples, new) = (noisy(2 * ROWS, 11), noisy(10_000, 12));
    let [quick, exact] = [learner(LOSS), exact_learner(LOSS)]
        .map(|start| held_out_loss(&merged_halves(start, LOSS, &examples), LOSS, &new));
    assert!(
        is_cautious(&trained(LOSS, &examples[..ROWS])) && quick < 1.005 * exact,
        "{quick}, {exact}"
    );
}

#[test]
fn all_members_stay_where_words_tell_much_or_the_loss_is_another() {
    let (mut telling, mut random) = (noisy(2 * ROWS, 13), Random::new(14));
    assert!(is_cautious(&trained(LOSS, &telling)) && !is_cautious(&trained(Loss::HINGE, &telling)));
    for example in &mut telling {
        let margin = example.row().entries().map(|(index, value)| (index as f64).sin() * value);
        example.label = random.class(margin.sum());
    }
    assert!(!is_cautious(&trained(LOSS, &telling)));
}
