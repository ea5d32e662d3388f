//! Merged learners, beside least squares and beside one learner of all the rows.

use regretless_algorithms::Charge;
use regretless_divergences::ElasticNet;
use regretless_geometry::Row;
use regretless_oracles::Loss;
use regretless_untuned::{AutoLearner, Merge, Shard, SoftmaxLearner};

use crate::support::{
    Example, LOSSES, Random, assert_within, held_out_loss, learn, learner, stream, trained,
};

/// Copies of `start` that have each learned one of `count` runs of the rows.
fn shards(start: &AutoLearner, loss: Loss, rows: &[Example], count: usize) -> Vec<AutoLearner> {
    let resumed = |rows| {
        let mut shard = start.clone();
        learn(&mut shard, loss, rows);
        shard
    };
    rows.chunks(rows.len().div_ceil(count)).map(resumed).collect()
}

fn merge(shards: &[AutoLearner]) -> Merge<'_, AutoLearner> {
    Merge::new(shards.iter().map(Shard::new))
}

#[test]
fn eight_shards_do_as_well_as_one_learner_and_go_on_like_it() {
    for loss in LOSSES.map(|name| name.parse().unwrap()) {
        let (rows, new) = (stream(loss, 12_000, 1), stream(loss, 8000, 2));
        let mut merged = merge(&shards(&learner(loss), loss, &rows[..8000], 8)).finish().unwrap();
        let mut alone = trained(loss, &rows[..8000]);
        for more in [&[], &rows[8000..8020], &rows[8020..]] {
            learn(&mut merged, loss, more);
            learn(&mut alone, loss, more);
            let [ours, its] = [&merged, &alone].map(|it| held_out_loss(it, loss, &new));
            assert!(ours < 1.02 * its, "{loss}: {ours} for {its}");
        }
    }
}

/// A mean of the shards' weights would give a slope of 0 for the year.
#[test]
fn shards_at_other_origins_scales_and_ids_recover_one_plane() {
    let mut random = Random::new(3);
    let mut shard = |(year, width, is_swapped): (f64, f64, bool)| {
        let draw = |_| {
            let size = width * (1.0 + random.uniform());
            let label = 7.0 + 20.0 * (year - 2000.0) - 0.5 * size + 0.1 * random.normal();
            Example::new(&if is_swapped { [size, year] } else { [year, size] }, label)
        };
        trained(Loss::SQUARED, &(0..2000).map(draw).collect::<Vec<_>>())
    };
    let all =
        [(2000.0, 10.0, false), (2004.0, 1000.0, true), (2010.0, 100.0, false)].map(&mut shard);
    let shards =
        [Shard::new(&all[0]), Shard::new(&all[1]).with_ids(&[0, 2, 1]), Shard::new(&all[2])];
    let merged = Merge::new(shards).finish().unwrap();
    assert_within(0.01, merged.weights()[1], 20.0);
    assert_within(0.01, merged.weights()[2], -0.5);
    assert_within(0.01, merged.predict(Row::new(&[0, 1, 2], &[1.0, 2007.0, 50.0]).unwrap()), 122.0);
}

#[test]
fn rows_count_by_their_weights() {
    let mut random = Random::new(4);
    let mut rows = |count: usize, level: f64, weight: f64| -> Vec<_> {
        (0..count)
            .map(|_| Example { weight, ..Example::new(&[], level + random.normal()) })
            .collect()
    };
    let mean = |rows: &[Example]| {
        rows.iter().map(|it| it.weight * it.label).sum::<f64>()
            / rows.iter().map(|it| it.weight).sum::<f64>()
    };
    let (first, heavy) = (rows(4000, 0.0, 1.0), rows(4000, 1.0, 9.0));
    let merged = merge(&[&first, &heavy].map(|it| trained(Loss::SQUARED, it))).finish().unwrap();
    assert!((merged.weights()[0] - mean(&[first, heavy].concat())).abs() < 0.03);
}

/// Forty copies of each feature, among more than a matrix covers. Adding up diagonal steps diverges here.
#[test]
fn many_rounds_on_correlated_features_do_not_overshoot() {
    let (mut random, loss) = (Random::new(5), Loss::LOGISTIC);
    let draw = |_| {
        let topic = (random.uniform() * 30.0) as u32;
        let words = (1..=40).filter(|_| random.uniform() < 0.7).map(|word| 40 * topic + word);
        let indices: Vec<_> = [0].into_iter().chain(words).collect();
        let label = random.class(2.0 * f64::from(topic).sin());
        Example { values: vec![1.0; indices.len()], indices, label, weight: 1.0 }
    };
    let all: Vec<_> = (0..20_000).map(draw).collect();
    let (rows, new) = all.split_at(12_000);
    let mut merged = trained(loss, &rows[..2000]);
    for round in rows[2000..].chunks(1000) {
        merged = merge(&shards(&merged, loss, round, 8)).with_start(&merged).finish().unwrap();
    }
    let [ours, its] = [&merged, &trained(loss, rows)].map(|it| held_out_loss(it, loss, new));
    assert!(ours < 1.02 * its, "{ours} for {its}");
}

#[test]
fn a_tree_of_merges_is_close_to_one_merge() {
    let (loss, rows) = (Loss::LOGISTIC, stream(Loss::LOGISTIC, 9000, 6));
    let start = trained(loss, &rows[..1000]);
    let merged = |shards: &[_]| merge(shards).with_start(&start).finish().unwrap();
    let leaves = shards(&start, loss, &rows[1000..], 8);
    let tree = merged(&leaves.chunks(3).map(merged).collect::<Vec<_>>());
    for (tree, flat) in tree.weights().into_iter().zip(merged(&leaves).weights()) {
        assert!((tree - flat).abs() < 0.01, "{tree} for {flat}");
    }
}

#[test]
fn shards_within_their_warm_up_give_exactly_one_learner() {
    let (loss, rows) = (Loss::SQUARED, stream(Loss::SQUARED, 1000, 7));
    for shared in [0, 30] {
        let start = trained(loss, &rows[..shared]);
        let merged = merge(&shards(&start, loss, &rows[shared..], 10)).with_start(&start).finish();
        assert_eq!(merged.unwrap().weights(), trained(loss, &rows).weights());
    }
}

#[test]
fn penalties_and_drift_survive_a_merge() {
    let (loss, rows) = (Loss::SQUARED, stream(Loss::SQUARED, 4000, 8));
    let ridge = learner(loss).with_penalty(ElasticNet::new(0.0, 1000.0).unwrap(), Charge::Once);
    // The feature's slope is 3, and its squares add up to about 4000/3.
    for (start, slope) in [(ridge, 3.0 * 4000.0 / 7000.0), (learner(loss).with_drift(true), 3.0)] {
        let merged = merge(&shards(&start, loss, &rows, 4)).finish().unwrap();
        assert_within(0.05, merged.weights()[1], slope);
    }
}

#[test]
fn classes_match_by_their_numbers() {
    let shard = |order: &[u32]| {
        let mut learner = SoftmaxLearner::new().with_intercept(true);
        for (class, &feature) in order.iter().enumerate().cycle().take(600) {
            learner.learn(Row::new(&[0, 1 + feature], &[1.0; 2]).unwrap(), class, 1.0).unwrap();
        }
        learner
    };
    let orders: [&[u32]; 2] = [&[0, 1, 2], &[3, 2, 0]];
    let learners = orders.map(shard);
    let merged = Merge::new([0, 1].map(|at| Shard::new(&learners[at]).with_classes(orders[at])))
        .finish()
        .unwrap();
    for class in 0..4 {
        let margins: Vec<_> =
            merged.predict(Row::new(&[0, 1 + class], &[1.0; 2]).unwrap()).collect();
        assert_eq!(margins.iter().filter(|&&it| it >= margins[class as usize]).count(), 1);
    }
}

#[test]
fn what_cannot_be_merged_is_refused() {
    let (loss, rows) = (Loss::SQUARED, stream(Loss::SQUARED, 900, 9));
    let (one, other) = (trained(loss, &rows[..300]), trained(loss, &rows[300..]));
    let absolute = trained(Loss::ABSOLUTE, &rows);
    for merge in [
        Merge::new([]),
        Merge::new([&one, &absolute].map(Shard::new)),
        Merge::new([Shard::new(&other)]).with_start(&one),
        Merge::new([Shard::new(&one)]).with_step(f64::NAN),
        Merge::new([Shard::new(&one).with_ids(&[0, 1])]),
        Merge::new([Shard::new(&one).with_ids(&[0, 1, 2, 3, 4, 5, 5])]),
        Merge::new([Shard::new(&one).with_ids(&[1, 0, 2, 3, 4, 5, 6])]),
    ] {
        assert!(merge.finish().is_err());
    }
}
