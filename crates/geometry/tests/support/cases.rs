//! Reading high-precision cases, and comparing with their answers.
//!
//! To try new ones, run `geometry/tests/cases/make_refs.py --seed N --out FOLDER` and set
//! `REGRETLESS_REFERENCE_DIR` to that folder.

use std::path::PathBuf;

use regretless_geometry::{BoxSet, CappedSimplex, ConvexSet, L1Ball, L2Ball, LpBall, Simplex};
use regretless_numerics::extended::Extended;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) const TOLERANCE: f64 = 1e-9;

/// Checks each case of a file. `errors` gives one error for each way to express the case, in the
/// units of [`relative_error`], and `tolerance` the largest that may be.
pub(crate) fn check_file<Case: DeserializeOwned>(
    name: &str,
    tolerance: impl Fn(&Case) -> f64,
    errors: impl Fn(&Case) -> regretless_geometry::Result<Vec<f64>>,
) {
    let folder = std::env::var_os("REGRETLESS_REFERENCE_DIR").map_or_else(
        || [env!("CARGO_MANIFEST_DIR"), "tests", "cases"].iter().collect(),
        PathBuf::from,
    );
    let path = folder.join(name);
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let (mut comparisons, mut worst) = (0, (0.0, 0));
    for (number, line) in (1..).zip(text.lines()) {
        let case =
            serde_json::from_str(line).unwrap_or_else(|error| panic!("{name}:{number}: {error}"));
        for error in errors(&case).unwrap_or_else(|error| panic!("{name}:{number}: {error}")) {
            assert!(error <= tolerance(&case), "{name}:{number}: off by {error:e}\n{line}");
            comparisons += 1;
            if error > worst.0 {
                worst = (error, number);
            }
        }
    }
    assert!(comparisons > 0, "{} has no cases", path.display());
    let cases = text.lines().count();
    println!(
        "{name}: {cases} cases, {comparisons} comparisons, worst {:.1e} at line {}",
        worst.0, worst.1
    );
}

/// The error in the max norm, relative to the answer. It is NaN if any entry is.
pub(crate) fn relative_error(actual: &[f64], answer: &[f64]) -> f64 {
    assert_eq!(actual.len(), answer.len());
    let size = answer.iter().fold(f64::MIN_POSITIVE, |size, entry| size.max(entry.abs()));
    let errors = actual.iter().zip(answer).map(|(actual, answer)| ((actual - answer) / size).abs());
    errors.max_by(f64::total_cmp).unwrap_or(0.0)
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Set {
    LpBall { p: Extended, radius: f64, weights: Option<Vec<f64>> },
    Simplex { total: f64 },
    Box { lower: Vec<f64>, upper: Vec<f64> },
}

impl Set {
    /// The set as each type that can express it.
    pub(crate) fn forms(&self) -> regretless_geometry::Result<Vec<Box<dyn ConvexSet>>> {
        Ok(match *self {
            Self::LpBall { p: Extended(p), radius, weights: Some(ref weights) } => {
                let ball = LpBall::new(p, radius)?.with_weights(weights.clone())?;
                let sides =
                    |sign: f64| weights.iter().map(|weight| sign * radius / weight).collect();
                if p.is_infinite() {
                    vec![Box::new(ball), Box::new(BoxSet::new(sides(-1.0), sides(1.0))?)]
                } else {
                    vec![Box::new(ball)]
                }
            }
            Self::LpBall { p: Extended(p), radius, weights: None } => {
                let ball = Box::new(LpBall::new(p, radius)?);
                match p {
                    1.0 => vec![ball, Box::new(L1Ball::new(radius)?)],
                    2.0 => vec![ball, Box::new(L2Ball::new(radius)?)],
                    f64::INFINITY => vec![ball, Box::new(BoxSet::cube(radius)?)],
                    _ => vec![ball],
                }
            }
            Self::Simplex { total } => {
                vec![Box::new(Simplex::new(total)?), Box::new(CappedSimplex::new(total, total)?)]
            }
            Self::Box { ref lower, ref upper } => {
                vec![Box::new(BoxSet::new(lower.clone(), upper.clone())?)]
            }
        })
    }
}
