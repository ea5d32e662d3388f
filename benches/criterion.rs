//! Criterion benchmarks, which remember the last run and so show what a change did.

#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use regretless_benches::dense::Method;
use regretless_benches::projections::Projection;
use regretless_benches::stream::Stream;
use regretless_benches::{MILLION, normal_entries, sparse};
use regretless_geometry::ConvexSet;

fn projections(criterion: &mut Criterion) {
    let point = normal_entries(MILLION);
    for (name, projection) in Projection::ALL {
        let set = projection.set(&point).unwrap();
        criterion.bench_function(&format!("project/{name}"), |bencher| {
            bencher.iter_batched_ref(
                || point.clone(),
                |point| set.project(point).unwrap(),
                BatchSize::PerIteration,
            );
        });
    }
}

fn dense_steps(criterion: &mut Criterion) {
    for (name, method, dimension) in Method::ALL {
        criterion.bench_function(&format!("dense/{name}"), |bencher| {
            bencher.iter_custom(|count| {
                let [mut learner, _] = method.pair(dimension).unwrap();
                learner.run(2).unwrap();
                let start = std::time::Instant::now();
                learner.run(count).unwrap();
                start.elapsed()
            });
        });
    }
}

fn sparse_passes(criterion: &mut Criterion) {
    const ROWS: usize = 50_000;
    let mut group = criterion.benchmark_group("sparse");
    group.throughput(Throughput::Elements(ROWS as u64));
    let stream = LazyCell::new(|| Stream::uniform(ROWS, Stream::DIMENSION).unwrap());
    for (name, recipe) in sparse::LEARNERS {
        let mut learner = None;
        group.bench_function(name, |bencher| {
            let learner = learner.get_or_insert_with(|| recipe(Stream::DIMENSION).unwrap());
            bencher.iter(|| sparse::pass(learner, &stream, None).unwrap());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = projections, dense_steps, sparse_passes
}
criterion_main!(benches);
