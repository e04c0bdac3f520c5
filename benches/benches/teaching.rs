//! Building, verifying and learning from teaching sets, through the library.

use criterion::{Criterion, criterion_group, criterion_main};
use vsets_graph_core::generators::{gnm, gnp, hypercube};
use vsets_graph_core::{Concept, Control, Family};
use vsets_teaching::{Options, learn, teach, verify};

fn independent_sets(criterion: &mut Criterion) {
    let graphs = [
        ("random12-20", gnm(12, 20, 1)),
        ("hypercube7", hypercube(7)),
        ("random200-half", gnp(200, 0.5, 1)),
        ("random1000-3000", gnm(1_000, 3_000, 1)),
        ("random10000-100", gnm(10_000, 100, 1)),
    ];
    let (family, control) = (Family::all(Concept::IndependentSet), Control::default());
    for (name, graph) in graphs {
        let build = |effort| {
            teach(&graph, family, &Options { effort, ..Options::default() }, &control).unwrap()
        };
        let examples = build(0.0).examples;
        let mut group = criterion.benchmark_group(format!("teaching/{name}"));
        group.sample_size(10);
        group.bench_function("greedy", |bencher| bencher.iter(|| build(0.0)));
        group.bench_function("effort-0.05", |bencher| bencher.iter(|| build(0.05)));
        group.bench_function("verify", |bencher| {
            bencher.iter(|| verify(&graph, &examples, &control))
        });
        group.bench_function("learn", |bencher| bencher.iter(|| learn(&examples, &control)));
        group.finish();
    }
}

criterion_group!(benches, independent_sets);
criterion_main!(benches);
