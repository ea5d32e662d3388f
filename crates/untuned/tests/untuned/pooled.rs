//! Many classes on sparse rows.

use regretless_numerics::on_each_instruction_set;
use regretless_untuned::{Merge, Shard, SoftmaxLearner};

use crate::support::*;

/// Each word votes for one class, and one label in ten is drawn at random.
fn topics(classes: usize, rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let (mut example, mut votes) = (document(&mut random), vec![0.0; classes]);
        example.row().entries().skip(1).for_each(|(index, value)| votes[index % classes] += value);
        let winner =
            (0..classes).max_by(|&left, &right| votes[left].total_cmp(&votes[right])).unwrap();
        example.label = if random.uniform() < 0.1 {
            (random.uniform() * classes as f64).floor()
        } else {
            winner as f64
        };
        example
    };
    (0..rows).map(draw).collect()
}

fn train(mut learner: SoftmaxLearner, examples: &[Example]) -> SoftmaxLearner {
    for example in examples {
        learner.learn(example.row(), example.label as usize, example.weight).unwrap();
    }
    learner
}

fn fresh() -> SoftmaxLearner {
    SoftmaxLearner::new().with_intercept(true)
}

fn is_pooled(learner: &SoftmaxLearner) -> bool {
    !serde_json::to_value(learner).unwrap()["long_run"]["pooled"].is_null()
}

/// The mean loss if every margin is multiplied by `factor`.
fn loss(learner: &SoftmaxLearner, examples: &[Example], factor: f64) -> f64 {
    let of = |example: &Example| {
        let margins: Vec<_> = learner.predict(example.row()).map(|it| factor * it).collect();
        margins.iter().map(|it| it.exp()).sum::<f64>().ln() - margins[example.label as usize]
    };
    examples.iter().map(of).sum::<f64>() / examples.len() as f64
}

#[test]
fn classes_that_come_in_runs_keep_their_own_sums() {
    let mut examples = topics(5, 600, 20);
    assert!(is_pooled(&train(fresh(), &examples)));
    for length in [50, 600] {
        examples.chunks_mut(length).for_each(|run| run.sort_by_key(|it| it.label as usize));
        assert!(!is_pooled(&train(fresh(), &examples)), "{length}");
    }
}

#[test]
fn it_does_as_well_as_eight_members_for_each_class_and_its_probabilities_are_right() {
    for classes in [2, 5, 12] {
        let (examples, new) = (topics(classes, 6000, 1), topics(classes, 3000, 2));
        let slight = regretless_divergences::ElasticNet::new(0.0, 1e-12).unwrap();
        let (pooled, full) = (
            train(fresh(), &examples),
            train(fresh().with_penalty(slight, regretless_algorithms::Charge::Once), &examples),
        );
        assert!(is_pooled(&pooled) && !is_pooled(&full));
        let [cooler, own, warmer] = [1.25, 1.0, 0.8].map(|factor| loss(&pooled, &new, factor));
        assert!(own < cooler && own < warmer, "{classes}: {cooler}, {own}, {warmer}");
        assert!(
            own < 1.03 * loss(&full, &new, 1.0),
            "{classes}: {own}, {}",
            loss(&full, &new, 1.0)
        );
    }
}

#[test]
fn a_dense_table_keeps_its_matrices() {
    let mut random = Random::new(3);
    let examples: Vec<_> = (0..300)
        .map(|row| Example::new(&[(); 9].map(|()| random.normal()), f64::from(row % 3)))
        .collect();
    assert!(!is_pooled(&train(fresh(), &examples)));
}

#[test]
fn the_weights_give_the_margins_that_learning_reports() {
    let mut examples = topics(7, 900, 4);
    for example in &mut examples {
        example.values.fill(1.0);
    }
    let mut learner = train(fresh(), &examples[..800]);
    for example in &examples[800..] {
        let expected: Vec<_> = learner.weights().map(|it| example.row().dot(&it)).collect();
        let margins = learner.learn(example.row(), example.label as usize, 1.0).unwrap();
        assert!(
            margins.iter().zip(expected).all(|(margin, expected)| (margin - expected).abs() < 1e-4)
        );
    }
}

#[test]
fn one_class_may_come_alone_and_the_others_late() {
    let (mut first, examples, new) = (topics(9, 3000, 5), topics(9, 6000, 6), topics(9, 2000, 7));
    first.retain(|example| example.label == 0.0);
    let early = train(fresh(), &first);
    assert!(is_pooled(&early) && early.classes() == 1);
    assert_within(
        0.03,
        loss(&train(early, &examples), &new, 1.0),
        loss(&train(fresh(), &examples), &new, 1.0),
    );
}

#[test]
fn a_row_takes_no_step_once_it_is_sure_but_does_however_light_it_is() {
    let (examples, mut row) = (topics(3, 1000, 21), topics(3, 1, 22));
    let (start, class) = (train(fresh(), &examples), row[0].label);
    let sure = train(start, &vec![row[0].clone(); 5000]);
    let steps = |learner: &SoftmaxLearner| {
        serde_json::to_value(learner).unwrap()["long_run"]["pooled"]["registers"].clone()
    };
    assert!(is_pooled(&sure) && steps(&train(sure.clone(), &row)) == steps(&sure));
    (row[0].label, row[0].weight) = ((class + 1.0) % 3.0, 1e-4);
    assert!(steps(&train(sure.clone(), &row)) != steps(&sure));
}

#[test]
fn one_wild_value_or_weight_is_harmless() {
    let (clean, new) = (topics(5, 4000, 8), topics(5, 2000, 9));
    for place in [0, 2000, 3999] {
        let mut examples = clean.clone();
        (examples[place].values[1], examples[3999 - place].weight) = (-9999.0, 1e9);
        assert_within(
            0.01,
            loss(&train(fresh(), &examples), &new, 1.0),
            loss(&train(fresh(), &clean), &new, 1.0),
        );
    }
}

#[test]
fn neither_the_instruction_set_nor_saving_changes_a_bit() {
    let examples = topics(11, 1500, 10);
    let resumed = |learner, part| {
        postcard::from_bytes(&postcard::to_stdvec(&train(learner, part)).unwrap()).unwrap()
    };
    let unbroken = train(fresh(), &examples);
    assert!(
        on_each_instruction_set(|| examples.chunks(211).fold(fresh(), resumed))
            .iter()
            .all(|it| *it == unbroken)
    );
}

#[test]
fn merged_shards_stay_pooled_and_do_nearly_as_well_as_one_learner() {
    let (examples, new) = (topics(5, 8000, 11), topics(5, 2000, 12));
    let whole = loss(&train(fresh(), &examples), &new, 1.0);
    let start = train(fresh(), &examples[..2000]);
    let [apart, resumed] = [(fresh(), 0), (start.clone(), 2000)].map(|(start, first)| {
        examples[first..].chunks(2000).map(|it| train(start.clone(), it)).collect::<Vec<_>>()
    });
    for merge in [
        Merge::new(apart.iter().map(Shard::new)),
        Merge::new(resumed.iter().map(Shard::new)).with_start(&start),
    ] {
        let merged = merge.finish().unwrap();
        assert!(is_pooled(&merged));
        assert_within(0.05, loss(&merged, &new, 1.0), whole);
    }
}
