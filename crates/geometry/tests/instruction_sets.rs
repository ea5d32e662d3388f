//! Projections at odd lengths and extreme scales, on every instruction set that this processor has.

use regretless_geometry::{ConvexSet, L1Ball, L2Ball, LpBall, Simplex};
use regretless_numerics::on_each_instruction_set;

const LENGTHS: [usize; 9] = [0, 1, 7, 17, 31, 33, 97, 1001, 5003];
const SCALES: [f64; 5] = [1e-250, 1e-20, 1.0, 1e20, 1e250];

/// Calls `test(unit, scaled, scale)` on irregular vectors. It must give the same with each
/// instruction set in force.
fn everywhere<R: PartialEq>(test: impl Fn(&[f64], &[f64], f64) -> R) {
    for len in LENGTHS {
        let unit: Vec<f64> = (1..=len).map(|j| ((j * j) as f64).sin()).collect();
        for scale in SCALES {
            let scaled: Vec<f64> = unit.iter().map(|value| value * scale).collect();
            let results = on_each_instruction_set(|| test(&unit, &scaled, scale));
            assert!(results.iter().all(|result| *result == results[0]), "{len} at {scale:e}");
        }
    }
}

#[test]
fn projections_give_the_same_bits_on_every_instruction_set() {
    everywhere(|unit, scaled, scale| {
        let radius = 0.1 * scale * (unit.len() as f64).sqrt() + scale * 1e-3;
        let sets: [&dyn ConvexSet; 4] = [
            &L1Ball::new(radius).unwrap(),
            &L2Ball::new(radius).unwrap(),
            &LpBall::new(1.5, radius).unwrap(),
            &Simplex::new(radius).unwrap(),
        ];
        let project = |set: &dyn ConvexSet| {
            let mut point = scaled.to_vec();
            set.project(&mut point).unwrap();
            assert!(set.contains(&point));
            point
        };
        (!unit.is_empty()).then(|| sets.map(project))
    });
}

#[test]
fn a_projection_names_a_bad_entry_at_any_position() {
    everywhere(|_, scaled, _| {
        for index in (0..scaled.len()).rev().step_by(1 + scaled.len() / 40) {
            let mut spoiled = scaled.to_vec();
            spoiled[index] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY][index % 3];
            let refusal = Simplex::STANDARD.project(&mut spoiled).unwrap_err();
            assert!(refusal.to_string().starts_with(&format!("entry {index} ")));
        }
    });
}
