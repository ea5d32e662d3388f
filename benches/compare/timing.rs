//! Medians of runs taken in turn, so that a change in the machine's load falls on every side.

use std::time::Instant;

use anyhow::Result;

/// The number of runs of a job that takes seconds.
pub(crate) const FEW: usize = 5;
/// The number of runs of a job that takes milliseconds.
pub(crate) const MANY: usize = 41;

/// One run of one side, which returns the seconds that count.
pub(crate) type Trial<'a> = &'a mut dyn FnMut() -> Result<f64>;

/// The seconds that `job` takes.
pub(crate) fn seconds<T, E: Into<anyhow::Error>>(
    job: impl FnOnce() -> Result<T, E>,
) -> Result<f64> {
    let start = Instant::now();
    std::hint::black_box(job().map_err(Into::into)?);
    Ok(start.elapsed().as_secs_f64())
}

/// The median time of each side, over an odd number of runs.
pub(crate) fn in_turn<const N: usize>(runs: usize, mut sides: [Trial<'_>; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.push(side()?);
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1))
}

/// Requires two sides' answers to differ by at most `tolerance` of the largest entry.
pub(crate) fn require_same(name: &str, ours: &[f64], theirs: &[f64], tolerance: f64) -> Result<()> {
    let allowed = tolerance * theirs.iter().fold(0.0, |largest, entry| entry.abs().max(largest));
    anyhow::ensure!(ours.len() == theirs.len(), "{name}: the answers differ in length");
    for (j, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        anyhow::ensure!(
            (ours - theirs).abs() <= allowed,
            "{name}: entry {j} is {ours}, not {theirs}"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{in_turn, require_same};

    #[test]
    fn sides_alternate_and_each_gets_its_median() {
        let script = std::cell::RefCell::new([9.0, 1.0, 2.0, 7.0, 3.0, 5.0].into_iter());
        let next = || Ok(script.borrow_mut().next().unwrap());
        assert_eq!(in_turn(3, [&mut { next }, &mut { next }]).unwrap(), [3.0, 5.0]);
    }

    #[test]
    fn a_different_answer_is_refused() {
        assert!(require_same("job", &[1.0, 1e-10], &[1.0, 0.0], 1e-9).is_ok());
        assert!(require_same("job", &[1.0, 1e-8], &[1.0, 0.0], 1e-9).is_err());
        assert!(require_same("job", &[f64::NAN], &[1.0], 1e-9).is_err());
    }
}
