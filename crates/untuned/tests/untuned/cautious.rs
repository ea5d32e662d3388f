//! Long runs on sparse, noisy rows, in which the members with short steps go on alone.

use regretless_algorithms::{Scored, Scorer};
use regretless_numerics::on_each_instruction_set;
use regretless_oracles::Loss;
use regretless_untuned::AutoLearner;

use crate::support::*;

const ROWS: usize = 20_000;

/// Rows of every length up to 31, on which the label depends weakly.
fn noisy(loss: Loss, rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut example = document(&mut random);
        let margin: f64 =
            example.row().entries().map(|(index, value)| 0.3 * (index as f64).sin() * value).sum();
        example.label = if loss.is_classification() {
            random.class(margin)
        } else {
            margin + 2.0 * random.normal()
        };
        example
    };
    (0..rows).map(draw).collect()
}

/// The same with tails, far values, zeros, weights, and features that come late.
fn rough(loss: Loss, seed: u64) -> Vec<Example> {
    let (mut examples, mut random) = (noisy(loss, ROWS, seed), Random::new(seed + 1));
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
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let examples = noisy(loss, 2 * ROWS, 1);
        let (mut quick, mut exact) = (learner(loss), exact_learner(loss));
        let [quick_loss, exact_loss] = [&mut quick, &mut exact]
            .map(|it| mean_loss(loss, &examples, &learn(it, loss, &examples)));
        assert!(
            is_cautious(&quick) && quick_loss < 1.002 * exact_loss,
            "{loss}: {quick_loss}, {exact_loss}"
        );
    }
}

#[test]
fn blocks_of_any_length_give_the_bits_of_single_rows_on_every_instruction_set() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (examples, mut single) = (rough(loss, 2), learner(loss));
        let rows: Vec<_> = examples
            .iter()
            .map(|it| {
                (it.row(), loss.at(it.label).weighted(it.weight).shifted(0.1 * it.weight.min(2.0)))
            })
            .collect();
        let answer = |(row, loss): &(_, _)| {
            (single.learn(*row, loss).unwrap(), single.outliers().doubtful_last_row())
        };
        let expected: Vec<_> = rows.iter().map(answer).collect();
        assert!(is_cautious(&single) && single.outliers().clipped_features().count() > 0);
        for length in [3, 8, 1013] {
            on_each_instruction_set(|| {
                let (mut learner, mut answers) = (learner(loss), Vec::new());
                for block in rows.chunks(length) {
                    learner
                        .learn_each(block.iter().copied(), |margin, doubt| {
                            answers.push((margin, doubt))
                        })
                        .unwrap();
                }
                assert!(learner == single && answers == expected, "{loss}, {length}");
            });
        }
    }
}

#[test]
fn a_block_is_learned_up_to_its_bad_row() {
    let (loss, examples) = (Loss::LOGISTIC, noisy(Loss::LOGISTIC, ROWS + 8, 3));
    let (mut learner, mut answers) = (trained(loss, &examples[..ROWS]), 0);
    let rows = examples[ROWS..].iter().zip(0..).map(|(it, at)| {
        (it.row(), loss.at(it.label).weighted(if at == 5 { f64::NAN } else { 1.0 }))
    });
    assert!(is_cautious(&learner) && learner.learn_each(rows, |_, _| answers += 1).is_err());
    assert!(answers == 5 && learner == trained(loss, &examples[..ROWS + 5]));
}

#[test]
fn a_run_split_by_saving_or_into_halves_of_rounds_equals_an_unbroken_one() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (mut examples, mut split) = (rough(loss, 4), learner(loss));
        examples.retain(|it| it.weight > 0.0);
        for part in examples.chunks(1013) {
            split = postcard::from_bytes(&postcard::to_stdvec(&split).unwrap()).unwrap();
            for example in part {
                split
                    .score(example.row())
                    .unwrap()
                    .step(&loss.at(example.label).weighted(example.weight))
                    .unwrap();
            }
        }
        assert!(is_cautious(&split) && split == trained(loss, &examples), "{loss}");
    }
}

#[test]
fn their_weights_give_the_margin_that_learning_reports_at_every_length() {
    let (loss, examples) = (Loss::SQUARED, noisy(Loss::SQUARED, ROWS + 500, 5));
    let mut learner = trained(loss, &examples[..ROWS]);
    for mut example in examples[ROWS..].iter().cloned() {
        // No value is then a record.
        example.values[1..].fill(0.9);
        let expected = learner.predict(example.row());
        assert!(
            (learner.learn(example.row(), &loss.at(example.label)).unwrap() - expected).abs()
                < 1e-4
        );
    }
    assert!(is_cautious(&learner));
}

#[test]
fn the_others_come_back_when_the_rows_change() {
    let (loss, mut examples) = (Loss::LOGISTIC, noisy(Loss::LOGISTIC, ROWS + 6000, 6));
    let (before, after) = examples.split_at_mut(ROWS);
    let (mut quick, mut exact) = (trained(loss, before), exact_learner(loss));
    learn(&mut exact, loss, before);
    assert!(is_cautious(&quick));
    for example in &mut *after {
        example.label =
            example.row().entries().map(|(index, _)| (index as f64).cos()).sum::<f64>().signum();
    }
    let [quick_loss, exact_loss] =
        [&mut quick, &mut exact].map(|it| mean_loss(loss, after, &learn(it, loss, after)));
    assert!(!is_cautious(&quick) && quick_loss < 1.03 * exact_loss, "{quick_loss}, {exact_loss}");
}

#[test]
fn a_value_that_no_record_can_hold_costs_little() {
    let (loss, new) = (Loss::LOGISTIC, noisy(Loss::LOGISTIC, 3000, 8));
    let clean = trained(loss, &noisy(loss, ROWS, 7));
    for value in [1e40, 1e-48] {
        let mut examples = noisy(loss, ROWS, 7);
        examples[ROWS - 1000].indices.push(WORDS + 1);
        examples[ROWS - 1000].values.push(value);
        let learner = trained(loss, &examples);
        assert!(is_cautious(&clean) && !is_cautious(&learner));
        assert_within(
            0.005,
            held_out_loss(&learner, loss, &new),
            held_out_loss(&clean, loss, &new),
        );
    }
}

#[test]
fn further_passes_overfit_no_more_than_those_of_exact_members() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (examples, new) = (noisy(loss, ROWS, 9), noisy(loss, 10_000, 10));
        let mut learners = [learner(loss), exact_learner(loss)];
        for (learner, pass) in (0..2).flat_map(|it| (0..8).map(move |pass| (it, pass))) {
            learners[learner].set_repeats(pass);
            learn(&mut learners[learner], loss, &examples);
        }
        let [quick, exact] = learners.each_ref().map(|it| held_out_loss(it, loss, &new));
        assert!(is_cautious(&learners[0]) && quick < 1.003 * exact, "{loss}: {quick}, {exact}");
    }
}

#[test]
fn their_shards_merge_as_well_as_exact_ones() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (examples, new) = (noisy(loss, 2 * ROWS, 11), noisy(loss, 10_000, 12));
        let [quick, exact] = [learner(loss), exact_learner(loss)]
            .map(|start| held_out_loss(&merged_halves(start, loss, &examples), loss, &new));
        assert!(
            is_cautious(&trained(loss, &examples[..ROWS])) && quick < 1.005 * exact,
            "{loss}: {quick}, {exact}"
        );
    }
}
