//! The kinds of set that need clauses, on graphs too large for brute force.

use vsets_counting::{Error, Lister, Sampler, count, count_by_size};
use vsets_graph_core::generators::*;

use super::*;

fn total(graph: &Graph, of: Sets) -> String {
    exact_count(&Question::new(graph, of), &by(Method::Exact)).to_string()
}

#[test]
fn families_have_their_published_counts() {
    let published = [
        // OEIS A133515
        (grid(11, 11), Sets::DominatingSets, "57322477811272486520770053115140403"),
        // OEIS A287070
        (queen(7, 7), Sets::DominatingSets, "562919610049517"),
        // OEIS A284707
        (hypercube(6), Sets::MaximalIndependentSets, "1281402"),
        (hypercube(6), Sets::MinimalCovers, "1281402"),
        // OEIS A005271
        (hypercube(5), Sets::PerfectMatchings, "589185"),
        // The domino tilings of a chessboard, the involutions of 20, and the bound of Moon and Moser.
        (grid(8, 8), Sets::PerfectMatchings, "12988816"),
        (complete(20), Sets::Matchings, "23758664096"),
        (
            product(&edgeless(30), &complete(3)).complement(),
            Sets::MaximalCliques,
            "205891132094649",
        ),
    ];
    for (graph, of, count) in published {
        assert_eq!(total(&shuffled(&graph, 1), of), count, "{of:?}");
    }
}

/// By inclusion and exclusion: each clause is a new vertex of weight -1 that excludes its members.
fn by_signs(n: usize, conflicts: Vec<(usize, usize)>, clauses: Vec<Vec<usize>>) -> String {
    let members =
        clauses.iter().enumerate().flat_map(|(i, it)| it.iter().map(move |&v| (v, n + i)));
    let graph = Graph::from_edges(n + clauses.len(), members.chain(conflicts));
    let weights = graph.vertices().map(|v| fraction(if v < n { 1 } else { -1 }, 1)).collect();
    let weights = Weights::PerVertex(weights);
    exact_count(
        &Question::new(&graph, Sets::IndependentSets).weighted(&weights),
        &by(Method::Exact),
    )
    .to_string()
}

#[test]
fn every_kind_agrees_with_the_signed_encoding() {
    let bushy =
        |seed| Graph::from_edges(150, tree(150, seed).edges().chain(gnm(150, 14, seed).edges()));
    let graphs = (0..3)
        .flat_map(|seed| [regular(34, 3, seed), bushy(seed), product(&tree(14, seed), &path(3))]);
    for graph in graphs.chain([king(4, 9)]) {
        let (n, edges) = (graph.vertex_count(), Vec::from_iter(graph.edges()));
        let open: Vec<Vec<_>> = graph.vertices().map(|v| graph.neighbors(v).collect()).collect();
        let closed: Vec<_> = graph.vertices().map(|v| [&open[v][..], &[v]].concat()).collect();
        let star =
            |v| (0..edges.len()).filter(|&it| edges[it].0 == v || edges[it].1 == v).collect();
        let stars: Vec<Vec<_>> = graph.vertices().map(star).collect();
        let pairs = stars
            .iter()
            .flat_map(|it| it.iter().flat_map(move |&a| it.iter().map(move |&b| (a, b))));
        let line: Vec<_> = pairs.filter(|(a, b)| a < b).collect();
        let beside = edges.iter().map(|&(u, v)| [&stars[u][..], &stars[v]].concat()).collect();
        let encodings = [
            (Sets::DominatingSets, n, Vec::new(), closed.clone()),
            (Sets::TotalDominatingSets, n, Vec::new(), open),
            (Sets::MaximalIndependentSets, n, edges.clone(), closed),
            (Sets::Matchings, edges.len(), line.clone(), Vec::new()),
            (Sets::PerfectMatchings, edges.len(), line.clone(), stars),
            (Sets::MaximalMatchings, edges.len(), line, beside),
        ];
        for (of, n, conflicts, clauses) in
            encodings.into_iter().filter(|it| it.1 + it.3.len() < 400)
        {
            if of != Sets::MaximalMatchings || graph.edge_count() < 60 {
                assert_eq!(
                    total(&graph, of),
                    by_signs(n, conflicts, clauses),
                    "{of:?} of {graph:?}"
                );
            }
        }
    }
}

#[test]
fn hubs_need_neither_long_keys_nor_a_line_graph() {
    let (n, two) = (30_000, BigInt::from(2));
    let star = star(n + 1);
    assert_eq!(total(&star, Sets::Matchings), (n + 1).to_string());
    assert_eq!(total(&star, Sets::DominatingSets), (two.pow(n as u32) + 1u32).to_string());
    // A hub with legs of two edges. Without the hub, each leg has 3 ways, and one must reach it.
    let legs = 900;
    let spider = Graph::from_edges(2 * legs + 1, (1..=legs).flat_map(|v| [(0, v), (v, legs + v)]));
    assert_eq!(
        total(&spider, Sets::DominatingSets),
        (BigInt::from(3).pow(legs as u32) * 2u32 - 1u32).to_string()
    );
    // In a windmill, a set without the hub dominates each blade.
    let windmill = join(&edgeless(1), &product(&edgeless(legs), &path(4)));
    let blade: BigInt = total(&path(4), Sets::DominatingSets).parse().unwrap();
    assert_eq!(
        total(&windmill, Sets::DominatingSets),
        (two.pow(4 * legs as u32) + blade.pow(legs as u32)).to_string()
    );
}

#[test]
fn the_maximal_cliques_of_a_sparse_graph_are_those_of_its_complement() {
    for seed in 0..6 {
        let graph =
            Graph::from_edges(200, gnm(200, 700, seed).edges().chain(gnp(25, 0.7, seed).edges()));
        let (complement, weights) =
            (graph.complement(), (0..200).map(|v| fraction(v % 5, 2)).collect());
        let weights = [Weights::Unit, Weights::PerVertex(weights)];
        let ask = |graph, of| {
            let question = Question::new(graph, of).weighted(&weights[seed as usize % 2]);
            let (options, control) = (Options::default(), Control::default());
            let mut sets: Vec<_> = Lister::new(&question, None, &options, &control)
                .unwrap()
                .map(Result::unwrap)
                .collect();
            sets.sort();
            (count_by_size(&question, &options, &control).unwrap().exact().unwrap(), sets)
        };
        assert_eq!(
            ask(&graph, Sets::MaximalCliques),
            ask(&complement, Sets::MaximalIndependentSets)
        );
    }
}

#[test]
fn lists_of_many_variables_have_each_set_once() {
    let graphs = [
        (gnp(90, 0.6, 1), Sets::IndependentSets),
        (gnp(110, 0.5, 1), Sets::MaximalCliques),
        (gnp(100, 0.5, 1), Sets::MinimalCovers),
        (product(&complete(4), &path(3)), Sets::MaximalMatchings),
        (join(&edgeless(2), &edgeless(40)), Sets::Matchings),
        (grid(6, 7), Sets::PerfectMatchings),
    ];
    // With no budget, nothing is recorded and the search does it all.
    for ((graph, of), exact_seconds) in graphs.iter().flat_map(|it| [(it, 0.0), (it, 8.0)]) {
        let (question, control) = (Question::new(graph, *of), Control::default());
        let counts =
            count_by_size(&question, &by(Method::Exact), &control).unwrap().exact().unwrap();
        for size in [None, Some(counts.len() - 1), Some(counts.len() - 2)] {
            let options = Options { exact_seconds, ..Options::default() };
            let lister = Lister::new(&question, size, &options, &control).unwrap().into_owned();
            let mut sets: Vec<_> = lister.map(Result::unwrap).collect();
            let expected = size.map_or_else(|| counts.iter().sum(), |size| counts[size].clone());
            assert_eq!(fraction(sets.len() as i64, 1), expected, "{of:?} of size {size:?}");
            let set = |it: &Vec<usize>| {
                VertexSet::from_vertices(of.concept().universe(graph), it.iter().copied())
            };
            assert!(sets.iter().step_by(17).all(|it| of.concept().holds(graph, &set(it))));
            sets.sort();
            assert!(sets.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
}

#[test]
fn a_graph_with_no_such_set_counts_zero_and_has_no_samples() {
    let odd = regular(2001, 6, 1);
    for (graph, of) in [
        (&odd, Sets::PerfectMatchings),
        (&disjoint_union(&odd, &edgeless(1)), Sets::TotalDominatingSets),
    ] {
        let (question, options) = (Question::new(graph, of), Options::default());
        assert_eq!(exact_count(&question, &options), fraction(0, 1));
        assert_eq!(
            Sampler::new(&question, None, &options, &Control::default()).err(),
            Some(Error::NoSets)
        );
        assert_eq!(Lister::new(&question, None, &options, &Control::default()).unwrap().count(), 0);
    }
}

#[test]
fn a_kind_with_no_estimator_is_refused_with_its_cost() {
    let graph = regular(600, 4, 1);
    let question = Question::new(&graph, Sets::MaximalIndependentSets);
    let control = Control::default();
    assert!(matches!(
        count(&question, &Options::default(), &control),
        Err(Error::OverBudget(Some(_)))
    ));
    assert_eq!(count(&question, &by(Method::Estimate), &control), Err(Error::NoEstimator));
}
