//! Saved values come back with the same bits, and invalid ones do not come back.

use regretless_divergences::{
    Diagonal, ElasticNet, Entropy, Euclidean, GroupLasso, L1Penalty, L2Penalty, MirrorPoint,
    NoPenalty, Regularizer, SignedEntropy, SquaredNorm,
};
use regretless_geometry::{L1Ball, Simplex};

use crate::sample::{conform, refuses, round_trips};

conform! { round_trips;
    elastic_nets: |s| (NoPenalty, L1Penalty::new(s.radius)?, L2Penalty::new(s.radius)?, ElasticNet::new(s.radius, s.fraction)?),
    group_lasso: |s| GroupLasso::new(s.radius, s.groups())?,
    quadratics: |s| (Euclidean::DENSE, Diagonal::new(s.metric.clone())?),
    #[cfg(feature = "matrix")]
    full_matrix: |s| regretless_divergences::FullMatrix::new(s.matrix()?),
    squared_norm: |s| SquaredNorm::new(1.0 + s.fraction)?,
    entropies: |s| (Entropy::new(Simplex::new(s.radius)?), SignedEntropy::new(L1Ball::new(s.radius)?)?),
    logarithms_of_zero: |s| Entropy::default().iterate(&s.metric)?,
}

#[test]
fn invalid_values_are_refused() {
    for invalid in ["-3", "1e101"] {
        refuses::<L1Penalty>("3", "3", invalid);
        refuses::<L2Penalty>("3", "3", invalid);
        refuses::<ElasticNet>(r#"{"l1":3,"l2":4}"#, "3", invalid);
        refuses::<GroupLasso>(r#"{"strength":3,"groups":[[0]]}"#, "3", invalid);
    }
    refuses::<GroupLasso>(r#"{"strength":3,"groups":[[0]]}"#, "0", "1");
    refuses::<Diagonal>("[0,1]", "1", "-1");
    refuses::<SquaredNorm>("2", "2", "1");
    refuses::<SignedEntropy>(r#"{"radius":1}"#, "1", "0");
    refuses::<MirrorPoint>(r#"{"point":[0],"image":["-inf"]}"#, "-inf", "inf");
    refuses::<MirrorPoint>(r#"{"point":[0],"image":["-inf"]}"#, "0", "0,1");
}
