//! How long the advisor takes in a million dimensions.

use anyhow::Result;
use regretless_analysis::advisor::{Gradients, advise};
use regretless_benches::{MILLION, normal_entries};
use regretless_geometry::{AnySet, BoxSet, LpBall, Simplex};

use crate::context::Context;
use crate::report;
use crate::timing::{FEW, in_turn, seconds};

pub(crate) fn in_a_million_dimensions(context: &Context) -> Result<()> {
    let scales: Vec<f64> = normal_entries(2 * MILLION).into_iter().map(f64::exp).collect();
    let (weights, beta) = scales.split_at(MILLION);
    let uneven = |q| Gradients::new(q, 1.0)?.with_weights(beta.to_vec());
    let problems: [(&str, AnySet, Gradients); 5] = [
        ("l1", LpBall::new(1.0, 1.0)?.into(), Gradients::max_norm(1.0)?),
        ("l1.5", LpBall::new(1.5, 1.0)?.into(), Gradients::new(3.0, 1.0)?),
        (
            "weighted-l3",
            LpBall::new(3.0, 1.0)?.with_weights(weights.to_vec())?.into(),
            uneven(4.0)?,
        ),
        ("box", BoxSet::cube(1.0)?.into(), uneven(1.0)?),
        ("simplex", Simplex::STANDARD.into(), Gradients::max_norm(1.0)?),
    ];
    for (name, set, gradients) in problems {
        let name = format!("advise/{name}");
        if context.wants(&name) {
            let rounds = 4 * MILLION as u64;
            let [time] =
                in_turn(FEW, [&mut || seconds(|| advise(&set, &gradients, MILLION, rounds))])?;
            report::row(
                &["Job, d = 10^6", "Time", "At most"],
                [&format!("`{name}`"), &report::time(time), &report::verdict("1 s", time < 1.0)],
            );
        }
    }
    Ok(())
}
