//! Runs that are long enough for batches, dense rows and packed slots.

use regretless_algorithms::{Scored, Scorer};
use regretless_numerics::on_each_instruction_set;
use regretless_oracles::Loss;
use regretless_untuned::{AutoLearner, Merge, Shard};

use crate::support::*;

const ROWS: usize = 14_000;

/// The weight of a feature in the true margin.
fn true_weight(index: u32) -> f64 {
    f64::from(index).sin()
}

fn true_margin(example: &Example) -> f64 {
    example.row().entries().map(|(index, value)| true_weight(index as u32) * value).sum()
}

fn labelled(mut example: Example, loss: Loss, random: &mut Random) -> Example {
    let margin = true_margin(&example);
    example.label =
        if loss.is_classification() { random.class(margin) } else { margin + random.normal() };
    example
}

/// 37 columns, each of which is mostly the one before it.
fn table(loss: Loss, rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut value = 0.0;
        let values = [(); 37].map(|()| {
            value = 0.9 * value + 0.4 * random.normal();
            value
        });
        labelled(Example::new(&values, 0.0), loss, &mut random)
    };
    (0..rows).map(draw).collect()
}

/// Each word tells little, so the members with loose priors fall behind.
fn documents(loss: Loss, rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut example = document(&mut random);
        example.values[1..].iter_mut().for_each(|value| *value *= 0.7);
        labelled(example, loss, &mut random)
    };
    (0..rows).map(draw).collect()
}

type Shape = fn(Loss, usize, u64) -> Vec<Example>;

fn cases() -> impl Iterator<Item = (Shape, Loss)> {
    [table, documents]
        .into_iter()
        .flat_map(|shape| [(shape, Loss::LOGISTIC), (shape, Loss::SQUARED)])
}

/// Whether the saved form shows that no member is a filter any more.
fn is_quick(learner: &AutoLearner) -> bool {
    let long_run = &serde_json::to_value(learner).unwrap()["long_run"];
    long_run["is_packed"] == true
        || !long_run["batched"].is_null()
        || !long_run["cautious"].is_null()
}

fn rests(learner: &AutoLearner) -> bool {
    serde_json::to_value(learner).unwrap()["long_run"]["batched"]["is_alone"] == true
}

#[test]
fn no_member_gives_up_its_lane_while_it_has_a_share() {
    let ids = |spread: f64| {
        let mut random = Random::new(14);
        let weights: Vec<_> = (0..80_000).map(|_| spread * random.normal()).collect();
        let draw = |_| {
            let id = |column: u32| 10_000 * column + 1e4_f64.powf(random.uniform()) as u32;
            let indices: Vec<_> = [0].into_iter().chain((0..8).map(id)).collect();
            let label = random.class(indices[1..].iter().map(|&id| weights[id as usize]).sum());
            Example { indices, values: vec![1.0; 9], label, weight: 1.0 }
        };
        trained(Loss::LOGISTIC, &(0..2 * ROWS).map(draw).collect::<Vec<_>>())
    };
    assert!(is_quick(&ids(0.5)) && !is_quick(&ids(1.5)));
}

#[test]
fn a_change_costs_members_that_rest_little_more_than_exact_ones() {
    let changes: [fn(&mut Example, f64); 5] = [
        |it, _| it.values[1..19].iter_mut().for_each(|value| *value = -*value),
        |it, _| it.values[3] *= 1000.0,
        |it, _| it.values[3] += 100.0,
        |it, time| it.values[2] += 2.0 * (time / 50.0).sin(),
        |it, time| it.values[2] += time / 3000.0,
    ];
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let examples = table(loss, 2 * ROWS + 6000, 11);
        let (before, after) = examples.split_at(2 * ROWS);
        let (quick, mut exact) = (trained(loss, before), exact_learner(loss));
        learn(&mut exact, loss, before);
        assert!(rests(&quick));
        for (number, change) in changes.iter().enumerate() {
            let (mut after, mut learners) = (after.to_vec(), [quick.clone(), exact.clone()]);
            after.iter_mut().zip(0..).for_each(|(example, time)| change(example, time.into()));
            // No learner foresees a change, and its first rows would outweigh all others.
            let (first, later) = after.split_at(100);
            for learner in &mut learners {
                learn(learner, loss, first);
            }
            assert!(
                number > 2 || !rests(&learners[0]),
                "{loss}, {number}: the first three are abrupt"
            );
            let cost = relative_loss(learners.each_mut(), loss, later);
            assert!(!rests(&learners[0]) && cost < 1.05, "{loss}, {number}: {cost}");
        }
    }
}

/// The mean loss of quick rounds on these rows, over that of exact ones.
fn cost_of_quickness(loss: Loss, examples: &[Example]) -> f64 {
    let mut learners = [learner(loss), exact_learner(loss)];
    let cost = relative_loss(learners.each_mut(), loss, examples);
    assert!(is_quick(&learners[0]) && !is_quick(&learners[1]));
    cost
}

#[test]
fn the_first_rows_of_a_burst_cost_no_more_than_in_exact_rounds() {
    for shape in [table, documents] {
        let mut examples = shape(Loss::SQUARED, 2 * ROWS, 17);
        // In a larger one, the luck of a single row would outweigh the tolerance.
        examples[20_000..20_200].iter_mut().for_each(|example| example.label += 5.0);
        let cost = cost_of_quickness(Loss::SQUARED, &examples);
        assert!(cost < 1.005, "{cost}");
    }
}

#[test]
fn smaller_units_in_every_column_cost_little_more_than_in_exact_rounds() {
    let mut examples = table(Loss::SQUARED, 2 * ROWS, 18);
    examples[20_000..]
        .iter_mut()
        .flat_map(|it| &mut it.values[1..])
        .for_each(|value| *value *= 0.01);
    let cost = cost_of_quickness(Loss::SQUARED, &examples);
    assert!(cost < 1.03, "{cost}");
}

#[test]
fn rough_steps_follow_a_season_as_well_as_exact_ones() {
    let (mut examples, mut random) = (documents(Loss::LOGISTIC, 3 * ROWS, 19), Random::new(20));
    for (example, time) in examples.iter_mut().zip(0..) {
        example.label =
            random.class(0.3 * true_margin(example) + 2.0 * (f64::from(time) / 500.0).sin());
    }
    let cost = cost_of_quickness(Loss::LOGISTIC, &examples);
    assert!(cost < 1.005, "{cost}");
}

#[test]
fn members_rest_at_no_cost_unless_they_have_the_lead() {
    for loss in [Loss::LOGISTIC, Loss::HINGE, Loss::SQUARED, Loss::ABSOLUTE, Loss::POISSON] {
        let (mut examples, mut random) = (table(loss, 2 * ROWS, 11), Random::new(13));
        for example in examples.iter_mut().filter(|_| loss == Loss::POISSON) {
            example.label = random.count((0.3 * true_margin(example)).exp());
        }
        let mut quick = learner(loss);
        let cost = relative_loss([&mut quick, &mut exact_learner(loss)], loss, &examples);
        // Under the hinge loss, the matrix is not ahead.
        assert_eq!(rests(&quick), loss != Loss::HINGE, "{loss}");
        assert!(cost < 1.005, "{loss}: {cost}");
    }
}

#[test]
fn members_wake_for_new_features_and_learn_those_that_the_matrix_has_no_room_for() {
    let (loss, mut examples) = (Loss::SQUARED, table(Loss::SQUARED, ROWS + 2000, 12));
    let mut learner = trained(loss, &examples[..ROWS]);
    assert!(rests(&learner));
    for (example, turn) in examples[ROWS..].iter_mut().zip(0..) {
        example.indices.push(100 + turn % 400);
        example.values.push(1.0);
        example.label += 3.0 * f64::from(turn % 400 == 399);
    }
    learn(&mut learner, loss, &examples[ROWS..]);
    assert!(!rests(&learner) && learner.weights()[499] > 0.5);
}

#[test]
fn shards_that_rest_merge_into_a_better_model_than_either() {
    let (loss, new) = (Loss::LOGISTIC, table(Loss::LOGISTIC, 20_000, 16));
    let shards = [11, 12].map(|seed| trained(loss, &table(loss, 2 * ROWS, seed)));
    let merged = Merge::new(shards.iter().map(Shard::new)).finish().unwrap();
    assert!(
        shards
            .iter()
            .all(|it| rests(it)
                && held_out_loss(&merged, loss, &new) < held_out_loss(it, loss, &new))
    );
}

#[test]
fn threads_do_not_change_a_wide_matrix() {
    let mut random = Random::new(15);
    let mut draw = || {
        labelled(
            Example::new(&[(); 150].map(|()| random.normal()), 0.0),
            Loss::SQUARED,
            &mut random,
        )
    };
    let examples: Vec<_> = (0..2000).map(|_| draw()).collect();
    let [alone, shared] = [1, 3].map(|threads| {
        let mut learner = learner(Loss::SQUARED);
        learner.set_threads(threads);
        learn(&mut learner, Loss::SQUARED, &examples);
        learner
    });
    assert!(is_quick(&alone) && alone == shared);
}

#[test]
fn a_table_ends_near_its_true_weights() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (learner, new) = (trained(loss, &table(loss, 30_000, 1)), table(loss, 5000, 2));
        let best = mean_loss(loss, &new, &new.iter().map(true_margin).collect::<Vec<_>>());
        assert!(is_quick(&learner));
        assert_within(0.01, held_out_loss(&learner, loss, &new), best);
    }
}

#[test]
fn quick_rounds_lose_no_more_than_exact_ones() {
    for (shape, loss) in cases() {
        let cost = cost_of_quickness(loss, &shape(loss, 2 * ROWS, 3));
        assert!(cost < 1.005, "{loss}: {cost}");
    }
}

#[test]
fn the_weights_give_the_margin_that_learning_reports() {
    for (shape, loss) in cases() {
        let examples = shape(loss, ROWS, 4);
        let mut learner = trained(loss, &examples[..ROWS - 300]);
        let agrees = |example: &&Example| {
            let expected = learner.predict(example.row());
            (learner.learn(example.row(), &loss.at(example.label)).unwrap() - expected).abs() < 1e-4
        };
        // The others have a value beyond their feature's scale.
        assert!(examples[ROWS - 300..].iter().filter(agrees).count() > 200, "{loss}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for (shape, loss) in cases() {
        let examples = shape(loss, ROWS, 5);
        let learners = on_each_instruction_set(|| trained(loss, &examples));
        assert!(learners.iter().all(|learner| is_quick(learner) && *learner == learners[0]));
    }
}

#[test]
fn blocks_of_any_length_give_the_bits_of_single_rows() {
    for shape in [table, documents] {
        let mut examples = shape(Loss::SQUARED, ROWS, 21);
        examples.iter_mut().skip(5).step_by(7).for_each(|example| example.weight = 0.5);
        examples[ROWS - 500].label = 1e6;
        let start = learner(Loss::SQUARED);
        assert!(is_quick(&assert_blocks_equal_single_rows(&start, Loss::SQUARED, &examples)));
    }
}

#[test]
fn rows_that_are_scored_ahead_give_the_bits_of_single_rows() {
    // With the intercept, a row is part of a block of numbers, exactly two, or a little more.
    for (loss, width) in [(Loss::LOGISTIC, 38), (Loss::SQUARED, 32), (Loss::LOGISTIC, 13)] {
        let mut random = Random::new(22);
        let cut = |mut example: Example| {
            example.indices.truncate(width);
            example.values.truncate(width);
            labelled(example, loss, &mut random)
        };
        let mut earlier: Vec<_> = table(loss, 2 * ROWS + 600, 22).into_iter().map(cut).collect();
        let (mut examples, start) = (earlier.split_off(2 * ROWS), trained(loss, &earlier));
        let rests_after =
            |examples: &[Example]| rests(&assert_blocks_equal_single_rows(&start, loss, examples));
        for (at, example) in examples.iter_mut().enumerate() {
            match at % 37 {
                0 => example.weight = 0.0,
                9 => example.weight = 0.5,
                20 => (_, _) = (example.indices.remove(3), example.values.remove(3)),
                _ => {}
            }
        }
        assert!(rests_after(&examples), "{loss}, {width}");
        // Each of these ends the rest, with rows behind it that have their margins already.
        let endings: [fn(&mut Example); 3] =
            [|it| it.values[2] = 1e3, |it| it.indices[5] = 100, |it| it.weight = 25.0];
        for end in endings {
            let mut examples = examples.clone();
            examples[300..][..8].iter_mut().for_each(end);
            assert!(!rests_after(&examples), "{loss}, {width}");
        }
    }
}

#[test]
fn margins_that_were_found_ahead_end_with_a_short_batch() {
    // A batch has a row for every 64 before it, and room for 128.
    let (loss, mut random) = (Loss::SQUARED, Random::new(23));
    let draw = |_| {
        let shared = random.normal();
        let values = [(); 100].map(|()| shared + 0.2 * random.normal());
        Example::new(&values, 20.0 * (values[0] - values[1]) + random.normal())
    };
    let examples: Vec<_> = (0..8000).map(draw).collect();
    assert!(rests(&assert_blocks_equal_single_rows(&learner(loss), loss, &examples)));
}

#[test]
fn further_passes_overfit_no_more_than_exact_ones() {
    for shape in [table, documents] {
        let loss = Loss::SQUARED;
        let [(learner, quick), (_, exact)] =
            after_passes(loss, &shape(loss, ROWS, 22), &shape(loss, 10_000, 23));
        assert!(is_quick(&learner) && quick < 1.003 * exact, "{quick}, {exact}");
    }
}

#[test]
fn a_run_split_by_saving_or_into_halves_of_rounds_equals_an_unbroken_one() {
    for (shape, loss) in cases() {
        let examples = shape(loss, ROWS, 6);
        let mut split = learner(loss);
        for part in examples.chunks(1013) {
            split = postcard::from_bytes(&postcard::to_stdvec(&split).unwrap()).unwrap();
            for example in part {
                split.score(example.row()).unwrap().step(&loss.at(example.label)).unwrap();
            }
        }
        assert!(split == trained(loss, &examples), "{loss}");
    }
}

#[test]
fn a_value_that_no_packed_slot_can_hold_costs_little() {
    let (loss, mut examples) = (Loss::LOGISTIC, documents(Loss::LOGISTIC, ROWS, 7));
    let (clean, new) = (trained(loss, &examples), documents(loss, 3000, 8));
    examples[ROWS - 1000].indices.push(WORDS + 1);
    examples[ROWS - 1000].values.push(1e40);
    let learner = trained(loss, &examples);
    assert!(is_quick(&clean) && !is_quick(&learner));
    assert_within(0.005, held_out_loss(&learner, loss, &new), held_out_loss(&clean, loss, &new));
}

#[test]
fn quick_shards_merge_as_well_as_exact_ones() {
    for (shape, loss) in cases() {
        let (examples, new) = (shape(loss, 2 * ROWS, 9), shape(loss, 3000, 10));
        let [quick, exact] = [learner(loss), exact_learner(loss)]
            .map(|start| held_out_loss(&merged_halves(start, loss, &examples), loss, &new));
        assert!(quick < 1.01 * exact, "{loss}: {quick}, {exact}");
    }
}
