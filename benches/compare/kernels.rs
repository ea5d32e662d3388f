//! Projections and dense steps, beside their peers.

use std::fs;

use anyhow::Result;
use optimization_engine::constraints::{Ball1, BallP, Constraint, Simplex};
use regretless_benches::dense::Method;
use regretless_benches::projections::Projection;
use regretless_benches::{MILLION, normal_entries};
use regretless_geometry::ConvexSet;

use crate::context::Context;
use crate::timing::{FEW, MANY, in_turn, require_same, seconds};
use crate::{limits, process, report};

pub(crate) fn projections(context: &Context) -> Result<()> {
    let point = normal_entries(MILLION);
    for (name, projection) in Projection::ALL {
        let name = format!("project/{name}");
        let (peer, target, runs) = match projection {
            Projection::Simplex => ("optimization_engine", 1.5, MANY),
            Projection::UnitL1Ball => ("optimization_engine", 8.0, MANY),
            Projection::HalfNorm(1.0) => ("a NumPy sort", 5.0, FEW),
            Projection::HalfNorm(_) => ("optimization_engine", 100.0, FEW),
        };
        if !context.wants(&name) || (runs == FEW && !context.has_peers()) {
            continue;
        }
        let (set, radius) = (projection.set(&point)?, projection.radius(&point)?);
        let [mut ours, mut theirs, mut idle] = [(); 3].map(|()| point.clone());
        // Every side is timed on its second run, with its memory mapped and its code warm.
        let mut project = || {
            ours.copy_from_slice(&point);
            seconds(|| set.project(&mut ours))
        };
        let [our_time, their_time, limit] = in_turn(
            runs,
            [
                &mut || project().and_then(|_| project()),
                &mut || {
                    let mut project = || {
                        theirs.copy_from_slice(&point);
                        peer_projection(context, projection, radius, &mut theirs)
                    };
                    if runs == MANY {
                        project()?;
                    }
                    project()
                },
                &mut || {
                    let mut sweep = || {
                        idle.copy_from_slice(&point);
                        limits::sweep(&idle, &mut []) + limits::sweep(&[], &mut idle)
                    };
                    Ok([sweep(), sweep()][1])
                },
            ],
        )?;
        require_same(&name, &ours, &theirs, 1e-8)?;
        let limit = format!("memory: {}", report::time(limit));
        report::speed_up(&name, peer, [our_time, their_time], target, &limit);
    }
    Ok(())
}

/// Projects `point` with the peer, and returns the seconds that it took.
fn peer_projection(
    context: &Context,
    projection: Projection,
    radius: f64,
    point: &mut [f64],
) -> Result<f64> {
    let set: &dyn Constraint = match projection {
        Projection::Simplex => &Simplex::new(radius),
        Projection::UnitL1Ball => &Ball1::new(None, radius),
        Projection::HalfNorm(1.0) => return numpy_projection(context, radius, point),
        // The tolerance is on each coordinate, and no looser one passes the comparison.
        Projection::HalfNorm(p) => &BallP::new(None, radius, p, 1e-9, 200),
    };
    seconds(|| set.project(point))
}

fn numpy_projection(context: &Context, radius: f64, point: &mut [f64]) -> Result<f64> {
    let (input, output) =
        (context.array("point.f64", point, f64::to_le_bytes)?, context.path("projected.f64")?);
    let mut python = context.python()?;
    python.args(["-c", include_str!("../peers/l1_ball.py")]);
    let printed = process::run(python.arg(input).arg(radius.to_string()).arg(&output))?.output;
    for (entry, bytes) in point.iter_mut().zip(fs::read(output)?.as_chunks().0) {
        *entry = f64::from_le_bytes(*bytes);
    }
    Ok(printed.trim().parse()?)
}

pub(crate) fn dense_steps(context: &Context) -> Result<()> {
    for (name, method, dimension) in Method::ALL {
        let name = format!("dense/{name}");
        if !context.wants(&name) {
            continue;
        }
        let (target, vectors) = match method {
            Method::AdaGrad => (if dimension < MILLION { 3.0 } else { 1.5 }, 2),
            Method::PNorm | Method::Entropy => (if dimension < MILLION { 4.0 } else { 3.0 }, 2),
            Method::BoxDescent => (0.7, 1),
        };
        let count = (200_000 / dimension).max(4) as u64;
        let [mut ours, mut theirs] = method.pair(dimension)?;
        let (gradient, mut state) =
            (normal_entries(dimension), normal_entries(vectors * dimension));
        let times = in_turn(
            MANY,
            [
                &mut || ours.run(1).and_then(|()| seconds(|| ours.run(count))),
                &mut || theirs.run(1).and_then(|()| seconds(|| theirs.run(count))),
                &mut || Ok([1, count].map(|count| limits::sweeps(count, &gradient, &mut state))[1]),
            ],
        )?;
        require_same(&name, ours.point(), theirs.point(), 1e-9)?;
        let [our_time, their_time, limit] = times.map(|time| time / count as f64);
        let limit = format!("memory: {}", report::time(limit));
        report::speed_up(&name, "a plain loop", [our_time, their_time], target, &limit);
    }
    Ok(())
}
