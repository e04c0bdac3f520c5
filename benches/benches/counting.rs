//! The calls of `vsets-counting`, each on graphs for each engine.

use criterion::Criterion;
use vsets_counting::{
    Options, Question, Sampler, Sets, Share, count, count_by_size, count_of_size, count_shard,
    marginals, merge,
};
use vsets_graph_core::{Control, generators};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (options, control) = (Options::default(), Control::default());
    let graphs = [
        ("tiny", generators::gnp(10, 0.5, 1)),
        ("dense", generators::gnp(200, 0.5, 1)),
        ("cubic", generators::regular(100, 3, 1)),
        ("grid", generators::grid(14, 14)),
        ("strip50", generators::king(50, 4)),
        ("strip500", generators::king(500, 4)),
        ("tree300", generators::tree(300, 1)),
        ("tree3000", generators::tree(3000, 1)),
    ];
    for (name, graph) in &graphs {
        let question = Question::new(graph, Sets::IndependentSets);
        let mut group = criterion.benchmark_group(*name);
        group.bench_function("count", |bencher| {
            bencher.iter(|| count(&question, &options, &control))
        });
        group.bench_function("by size", |bencher| {
            bencher.iter(|| count_by_size(&question, &options, &control))
        });
        group.bench_function("size 5", |bencher| {
            bencher.iter(|| count_of_size(&question, 5, &options, &control))
        });
        let shard = |number| {
            let share = Share::new(number, 2).expect("there are two shards");
            count_shard(&question, share, &options, &control).expect("the graph is within reach")
        };
        group.bench_function("two shards", |bencher| bencher.iter(|| merge(&[1, 2].map(shard))));
        group.bench_function("marginals", |bencher| {
            bencher.iter(|| marginals(&question, &options, &control))
        });
        let mut sampler =
            Sampler::new(&question, None, &options, &control).expect("the graph has sets");
        group.bench_function("1000 samples", |bencher| bencher.iter(|| sampler.draw(1000)));
    }
    criterion.final_summary();
}
