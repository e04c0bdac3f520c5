//! The inner loops of `vsets-sis`.

use std::hint::black_box;

use criterion::Criterion;
use vsets_graph_core::generators::{self, Model};
use vsets_graph_core::{Control, random};
use vsets_sis::slides::{Relaxation, Sampler};
use vsets_sis::{Options, estimate, estimate_by_size, estimate_marginals, estimate_size, sample};

fn sequential(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sequential");
    let graphs = [
        ("model2", generators::model(Model::Two, 1)),
        ("model3", generators::model(Model::Three, 1)),
        ("model4", generators::model(Model::Four, 1)),
        ("hypercube7", generators::hypercube(7)),
    ];
    for (name, graph) in &graphs {
        group.bench_function(format!("set-up/{name}"), |bencher| {
            bencher.iter(|| Sampler::new(black_box(graph)));
        });
        let (sampler, control) = (Sampler::new(graph), Control::default());
        let (mut scratch, mut random) = (sampler.scratch(), random::stream(1, &[]));
        group.bench_function(format!("draw/{name}"), |bencher| {
            bencher.iter(|| sampler.draw(&mut scratch, &mut random, &control));
        });
    }
}

fn relaxation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("relaxation");
    let control = Control::default();
    let large = Relaxation::new(&generators::grid(100, 100));
    group.bench_function("float/grid100", |bencher| bencher.iter(|| large.ln_expected(&control)));
    let small = Relaxation::new(&generators::grid(8, 8));
    group.bench_function("fraction/grid8", |bencher| bencher.iter(|| small.expected(&control)));
}

fn estimates(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("estimate");
    let (options, control) = (Options::default(), Control::default());
    let graphs = [
        ("hypercube7", generators::hypercube(7)),
        ("model3", generators::model(Model::Three, 1)),
        ("model4", generators::model(Model::Four, 1)),
        ("grid30", generators::grid(30, 30)),
    ];
    for (name, graph) in &graphs {
        let unweighted = vec![0.0; graph.vertex_count()];
        let uneven: Vec<_> = graph.vertices().map(|v| (v as f64).sin()).collect();
        for (kind, ln_weights) in [("count", &unweighted), ("weighted", &uneven)] {
            group.bench_function(format!("{kind}/{name}"), |bencher| {
                bencher.iter(|| estimate(graph, ln_weights, &options, &control));
            });
        }
        group.bench_function(format!("marginals/{name}"), |bencher| {
            bencher.iter(|| estimate_marginals(graph, &unweighted, &options, &control));
        });
    }
}

fn growth(criterion: &mut Criterion) {
    let (options, control) = (Options::default(), Control::default());
    for n in [10, 200, 2000] {
        let (graph, ln_weights) = (generators::regular(n, 4, 1), vec![0.0; n]);
        let mut group = criterion.benchmark_group(format!("quartic{n}"));
        group.sample_size(10);
        group.bench_function("count", |bencher| {
            bencher.iter(|| estimate(&graph, &ln_weights, &options, &control))
        });
        group.bench_function("one size", |bencher| {
            bencher.iter(|| estimate_size(&graph, &ln_weights, n / 5, &options, &control))
        });
        group.bench_function("marginals", |bencher| {
            bencher.iter(|| estimate_marginals(&graph, &ln_weights, &options, &control))
        });
        let draw = || {
            sample(&graph, &ln_weights, None, &options, &control)
                .map(|sets| sets.take(1000).count())
        };
        group.bench_function("1000 samples", |bencher| bencher.iter(draw));
        // Its ladder of fugacities takes seconds, so it gets a smaller graph.
        let graph = generators::regular(n / 5 + 8, 4, 1);
        let by_size =
            || estimate_by_size(&graph, &ln_weights[..graph.vertex_count()], &options, &control);
        group.bench_function(format!("by size, {} vertices", graph.vertex_count()), |bencher| {
            bencher.iter(by_size)
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    sequential(&mut criterion);
    relaxation(&mut criterion);
    estimates(&mut criterion);
    growth(&mut criterion);
    criterion.final_summary();
}
