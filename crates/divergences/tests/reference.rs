//! Mirror steps against answers solved at 80 digits.

#[path = "../../geometry/tests/support/cases.rs"]
mod cases;

use std::borrow::Borrow;

use cases::{Set, TOLERANCE, check_file, relative_error};
use regretless_divergences::{
    Diagonal, ElasticNet, Entropy, Euclidean, GroupLasso, L1Penalty, Minimize, NoPenalty, Result,
    SquaredNorm, Step,
};
use regretless_geometry::{
    BoxSet, CappedSimplex, ConvexSet, L1Ball, L2Ball, LpBall, Simplex, Whole,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Diagonal { a: Vec<f64> },
    Matrix { a: Vec<Vec<f64>> },
    Pnorm { a: f64 },
    Entropy,
}

#[derive(Deserialize)]
struct Case {
    tag: String,
    regularizer: Kind,
    set: Option<Set>,
    l1: f64,
    l2: f64,
    x: Vec<f64>,
    g: Vec<f64>,
    step: f64,
    next: Vec<f64>,
}

impl Case {
    fn tolerance(&self) -> f64 {
        let is_matrix = matches!(self.regularizer, Kind::Matrix { .. });
        if is_matrix && self.tag.contains("1e8") { 1e-6 } else { TOLERANCE }
    }

    fn error<X, P>(
        &self,
        regularizer: &impl Minimize<X, P, Point = [f64]>,
        set: &X,
        penalty: &P,
    ) -> Result<f64> {
        let mut iterate = regularizer.iterate(&self.x)?;
        let step = Step::new(&self.g[..], self.step)?.with_penalty(penalty, 1.0)?;
        regularizer.minimize(set, &step, &mut iterate)?;
        Ok(relative_error(iterate.borrow(), &self.next))
    }

    fn sets(&self) -> Result<Vec<Box<dyn ConvexSet>>> {
        self.set
            .as_ref()
            .map_or_else(|| Ok(vec![Box::new(Whole), Box::new(BoxSet::UNBOUNDED)]), Set::forms)
    }

    fn diagonal_errors(&self, curvatures: &[f64]) -> Result<Vec<f64>> {
        let (diagonal, net) =
            (Diagonal::new(curvatures.to_vec())?, ElasticNet::new(self.l1, self.l2)?);
        let singletons = GroupLasso::new(self.l1, (0..self.x.len()).map(|j| vec![j]).collect())?;
        let mut errors = Vec::new();
        for set in self.sets()? {
            errors.push(self.error(&diagonal, &set, &net)?);
            if self.l2 == 0.0 {
                errors.push(self.error(&diagonal, &set, &L1Penalty::new(self.l1)?)?);
                errors.push(self.error(&diagonal, &set, &singletons)?);
            }
            if curvatures.iter().all(|&curvature| curvature == 1.0) {
                errors.push(self.error(&Euclidean::DENSE, &set, &net)?);
            }
        }
        let row =
            |i| (0..curvatures.len()).map(|j| if i == j { curvatures[j] } else { 0.0 }).collect();
        errors.extend(self.matrix_errors(&(0..curvatures.len()).map(row).collect::<Vec<_>>())?);
        Ok(errors)
    }

    #[cfg(feature = "matrix")]
    fn matrix_errors(&self, rows: &[Vec<f64>]) -> Result<Vec<f64>> {
        let metric = regretless_geometry::MatrixMetric::from_rows(rows)?;
        let (matrix, net) =
            (regretless_divergences::FullMatrix::new(metric), ElasticNet::new(self.l1, self.l2)?);
        self.sets()?.iter().map(|set| self.error(&matrix, set, &net)).collect()
    }

    #[cfg(not(feature = "matrix"))]
    #[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "it matches its twin")]
    fn matrix_errors(&self, _: &[Vec<f64>]) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn squared_norm_errors(&self, exponent: f64) -> Result<Vec<f64>> {
        let (regularizer, penalty) = (SquaredNorm::new(exponent)?, L1Penalty::new(self.l1)?);
        let (p, radius) = match self.set {
            None => return Ok(vec![self.error(&regularizer, &Whole, &penalty)?]),
            Some(Set::LpBall { p, radius, weights: None }) => (p.0, radius),
            Some(_) => panic!("the squared norm takes only unweighted balls"),
        };
        let mut errors = vec![self.error(&regularizer, &LpBall::new(p, radius)?, &penalty)?];
        if p == 1.0 {
            errors.push(self.error(&regularizer, &L1Ball::new(radius)?, &penalty)?);
        } else if p == 2.0 {
            errors.push(self.error(&regularizer, &L2Ball::new(radius)?, &penalty)?);
        }
        Ok(errors)
    }

    fn entropy_errors(&self) -> Result<Vec<f64>> {
        let Some(Set::Simplex { total }) = self.set else { panic!("the entropy takes a simplex") };
        let entropy = Entropy::new(Simplex::new(total)?);
        Ok(vec![
            self.error(&entropy, &entropy.simplex(), &NoPenalty)?,
            self.error(&entropy, &CappedSimplex::new(total, total)?, &NoPenalty)?,
        ])
    }
}

#[test]
fn mirror_steps() {
    check_file("mirror_steps.jsonl", Case::tolerance, |case| match &case.regularizer {
        Kind::Diagonal { a } => case.diagonal_errors(a),
        Kind::Matrix { a } => case.matrix_errors(a),
        Kind::Pnorm { a } => case.squared_norm_errors(*a),
        Kind::Entropy => case.entropy_errors(),
    });
}
