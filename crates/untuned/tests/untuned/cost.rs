//! Width and time bring no surprise.

use regretless_oracles::Loss;

use crate::support::*;

#[test]
fn a_warm_learner_does_not_allocate() {
    for loss in LOSSES.map(|loss| loss.parse().unwrap()) {
        let examples = stream(loss, 1000, 1);
        let mut learner = trained(loss, &examples[..500]);
        let counted = allocation_counter::measure(|| {
            for example in &examples[500..] {
                learner.predict(example.row());
                learner.learn(example.row(), &loss.at(example.label)).unwrap();
            }
        });
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn constant_columns_change_nothing() {
    let (loss, examples) = (Loss::LOGISTIC, stream(Loss::LOGISTIC, 1000, 2));
    let pad = |it: &Example| Example::new(&[&[1.0; 300][..], &it.values[1..]].concat(), it.label);
    let padded: Vec<_> = examples.iter().map(pad).collect();
    let [plain, padded] = [&examples, &padded].map(|rows| learn(&mut learner(loss), loss, rows));
    assert_within(0.01, mean_loss(loss, &examples, &padded), mean_loss(loss, &examples, &plain));
}
