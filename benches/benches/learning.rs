//! Whole games of a learner against the random teacher.

use criterion::{Criterion, criterion_group, criterion_main};
use vsets_graph_core::Concept::{Cover, DominatingSet, FeedbackSet, IndependentSet};
use vsets_graph_core::{Control, Family, generators};
use vsets_learning::learners::Order;
use vsets_learning::{Algorithm, Strategy, Teacher};

fn games(criterion: &mut Criterion) {
    let sparse = |n| generators::gnm(n, 3 * n, 1);
    let planted = |n, k| generators::planted_cover(n, k, 0.3, 1);
    let tree = Some(Algorithm::Tree(Order::BreadthFirst));
    let games = [
        ("covers/10", sparse(10), Family::all(Cover), None),
        ("covers/300", sparse(300), Family::all(Cover), None),
        ("covers/3000", sparse(3000), Family::all(Cover), None),
        ("dominating-sets/10", sparse(10), Family::all(DominatingSet), None),
        ("dominating-sets/300", sparse(300), Family::all(DominatingSet), None),
        ("dominating-sets/3000", sparse(3000), Family::all(DominatingSet), None),
        ("feedback-sets", generators::grid(6, 6), Family::all(FeedbackSet), None),
        ("10-covers", planted(100_000, 10), Family::of_size(Cover, 10), None),
        ("3-covers-by-tree", planted(2000, 3), Family::of_size(Cover, 3), tree),
        (
            "5-independent-sets",
            generators::gnp(200, 0.5, 1),
            Family::of_size(IndependentSet, 5),
            None,
        ),
        ("5-dominating-sets", generators::gnp(30, 0.3, 1), Family::of_size(DominatingSet, 5), None),
    ];
    let mut group = criterion.benchmark_group("learning");
    group.sample_size(10);
    for (name, graph, family, algorithm) in games {
        let algorithm = algorithm.unwrap_or(Algorithm::best_for(family));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let teacher = Teacher::new(&graph, family, Strategy::Random, 1).unwrap();
                algorithm.run(family, teacher, &Control::default()).unwrap()
            });
        });
    }
    group.finish();
}

criterion_group!(benches, games);
criterion_main!(benches);
