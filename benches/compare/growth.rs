//! How the time of a step grows with the dimension.

use std::cell::LazyCell;

use anyhow::{Result, anyhow};
use regretless_benches::dense::Method;
use regretless_benches::projections::Projection;
use regretless_benches::stream::Stream;
use regretless_benches::{MILLION, normal_entries, sparse};
use regretless_geometry::ConvexSet;

use crate::context::Context;
use crate::timing::{FEW, in_turn, seconds};
use crate::{limits, report};

pub(crate) fn sparse_steps(context: &Context) -> Result<()> {
    const ROWS: usize = 100_000;
    const DIMENSIONS: [usize; 2] = [1 << 14, 1 << 20];
    let streams = LazyCell::new(|| DIMENSIONS.map(|dimension| Stream::uniform(ROWS, dimension)));
    for (name, recipe) in sparse::LEARNERS {
        let name = format!("sparse/{name}");
        if !context.wants(&name) {
            continue;
        }
        // A new learner each time, so that its rare O(d) work is counted.
        let step = |side: usize| {
            let stream = streams[side].as_ref().map_err(|error| anyhow!("{error}"))?;
            let mut learner = recipe(DIMENSIONS[side])?;
            Ok(seconds(|| sparse::pass(&mut learner, stream, None))? / ROWS as f64)
        };
        let times = in_turn(FEW, [&mut || step(0), &mut || step(1)])?;
        report::growth(&name, "2^14 to 2^20 features", report::time, times, 5.0);
    }
    Ok(())
}

pub(crate) fn tenfold_dimension(context: &Context) -> Result<()> {
    const DIMENSIONS: [usize; 2] = [4 * MILLION, 40 * MILLION];
    let points = LazyCell::new(|| DIMENSIONS.map(normal_entries));
    // Both sizes are past most caches. Where the smaller is not, even a bare sweep grows more than
    // tenfold.
    let compare = |name: &str, job: &mut dyn FnMut(usize) -> Result<f64>| {
        let (job, mut idle) = (std::cell::RefCell::new(job), points.clone());
        let warm = |side| (0..2).try_fold(0.0, |_, _| job.borrow_mut()(side));
        let [small, large] = &mut idle;
        let sweep = |point: &mut [f64]| Ok([(); 2].map(|()| limits::sweep(&[], point))[1]);
        let [before, after, sweep_before, sweep_after] = in_turn(
            FEW,
            [&mut || warm(0), &mut || warm(1), &mut || sweep(small), &mut || sweep(large)],
        )?;
        let ceiling = (sweep_after / sweep_before).max(10.0);
        report::growth(name, "d = 4 to 40 million", report::time, [before, after], ceiling);
        anyhow::Ok(())
    };
    for (name, projection) in Projection::ALL {
        let name = format!("tenfold/{name}");
        if context.wants(&name) {
            let sets = [projection.set(&points[0])?, projection.set(&points[1])?];
            let mut copies = points.clone();
            compare(&name, &mut |side| {
                copies[side].copy_from_slice(&points[side]);
                seconds(|| sets[side].project(&mut copies[side]))
            })?;
        }
    }
    for (name, method) in
        [("adagrad", Method::AdaGrad), ("p-norm", Method::PNorm), ("entropy", Method::Entropy)]
    {
        let name = format!("tenfold/{name}");
        if context.wants(&name) {
            let ([small, _], [large, _]) =
                (method.pair(DIMENSIONS[0])?, method.pair(DIMENSIONS[1])?);
            let mut learners = [small, large];
            compare(&name, &mut |side| seconds(|| learners[side].run(1)))?;
        }
    }
    Ok(())
}
