//! Each vector kernel beside its scalar twin, on every instruction set that this processor has.

use regretless_numerics::{
    Error, check, exp, increasing_root, ln, on_each_instruction_set, reciprocal, reduce, vectorized,
};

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

#[track_caller]
fn assert_close(actual: f64, expected: f64, allowed: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= allowed,
        "{actual:e} is not {expected:e}"
    );
}

#[test]
fn reductions_match_plain_loops() {
    everywhere(|unit, scaled, scale| {
        for p in [1.0, 1.01, 1.5, 2.0, 3.0, 100.0] {
            let expected =
                scale * unit.iter().map(|x| x.abs().powf(p)).sum::<f64>().powf(p.recip());
            assert_close(reduce::lp_norm(scaled, p), expected, 1e-13 * expected);
        }
        assert_eq!(reduce::max_size(scaled), scaled.iter().fold(0.0, |top, x| x.abs().max(top)));
        let expected: f64 = unit.iter().zip(scaled).map(|(x, y)| x * y).sum();
        assert_close(reduce::dot(unit, scaled), expected, 1e-13 * expected);
    });
}

#[test]
fn a_bad_entry_is_found_at_any_position() {
    everywhere(|_, scaled, _| {
        assert!(check::finite("x", scaled).is_ok());
        for index in (0..scaled.len()).rev().step_by(1 + scaled.len() / 40) {
            let mut spoiled = scaled.to_vec();
            spoiled[index] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY][index % 3];
            let expected = format!("entry {index} ");
            assert!(check::finite("x", &spoiled).unwrap_err().to_string().starts_with(&expected));
        }
    });
}

#[test]
fn exp_and_ln_match_the_standard_library() {
    let mapped = |inputs: &[f64], logarithm: bool| {
        let mut outputs = inputs.to_vec();
        vectorized(
            outputs.len(),
            #[inline(always)]
            || {
                for value in &mut outputs {
                    *value = if logarithm { ln(*value) } else { exp(*value) };
                }
            },
        );
        outputs
    };
    let mut exponents: Vec<f64> = (-75_000..72_000).map(|k| f64::from(k) * 0.010_01).collect();
    exponents.extend([0.0, 1e-300, -1e-17, -1e300, 1e300, f64::NEG_INFINITY, f64::INFINITY]);
    let mut numbers: Vec<f64> =
        exponents.iter().map(|x| x.exp()).filter(|x| x.is_finite()).collect();
    numbers.extend((-999..999).map(|k| 1.0 + f64::from(k) * 1e-9));
    on_each_instruction_set(|| {
        for (x, actual) in exponents.iter().zip(mapped(&exponents, false)) {
            assert_close(actual, x.exp(), 2.0 * f64::EPSILON * x.exp().min(f64::MAX) + 5e-324);
        }
        for (x, actual) in numbers.iter().zip(mapped(&numbers, true)) {
            assert_close(actual, x.ln(), 2.0 * f64::EPSILON * x.ln().abs().min(f64::MAX));
        }
    });
}

#[test]
fn the_reciprocal_matches_division() {
    let numbers: Vec<f64> =
        (-99_999..100_000).map(|k| 1e300_f64.powf(f64::from(k) / 1e5)).collect();
    let results = on_each_instruction_set(|| {
        let mut inverses = numbers.clone();
        vectorized(
            inverses.len(),
            #[inline(always)]
            || inverses.iter_mut().for_each(|x| *x = reciprocal(*x)),
        );
        for (x, inverse) in numbers.iter().zip(&inverses) {
            assert!(inverse.to_bits().abs_diff(x.recip().to_bits()) <= 1, "1/{x:e}: {inverse:e}");
        }
        inverses
    });
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn roots_are_found_across_jumps_and_scales() {
    let root = |low, high, function: fn(f64) -> f64| {
        increasing_root::<Error>(low, high, |x| Ok(function(x))).unwrap()
    };
    assert_close(root(0.0, 2.0, |x| x * x - 2.0), 2f64.sqrt(), 5e-16);
    assert_close(root(-1.0, 1.0, |x| (x - 0.3).signum()), 0.3, 2e-16);
    assert_close(root(0.0, 1e200, |x| x.cbrt() - 1e-30), 1e-90, 1e-104);
    assert!(increasing_root::<Error>(0.0, 1.0, |_| Ok(f64::NAN)).is_err());
}
