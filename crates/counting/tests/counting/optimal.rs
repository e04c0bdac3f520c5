use std::collections::HashMap;

use vsets_counting::{
    Engine, Lister, Sampler, count_by_size, count_of_size, count_optimal, marginals,
};
use vsets_graph_core::generators::*;

use super::*;

/// The optimum and its sets, straight from the definition.
fn best_sets(question: &Question<'_>) -> (Option<Rational>, Vec<VertexSet>) {
    let sets = all_sets(question).into_iter().map(|(set, _)| set);
    let value = |set: &VertexSet| set.iter().map(|v| question.weights.of(v)[0]).sum::<Rational>();
    let values = sets.clone().map(|set| value(&set));
    let optimum = if question.of.is_minimised() { values.min() } else { values.max() };
    (optimum.clone(), sets.filter(|set| Some(value(set)) == optimum).collect())
}

#[test]
fn optimal_sets_agree_with_brute_force() {
    let control = Control::default();
    for (seed, of) in
        (0..150).filter(|seed| seed % 7 != 6).flat_map(|seed| Sets::ALL.map(|of| (seed, of)))
    {
        let (graph, weights) =
            small_case(seed, of, if seed % 5 == 0 { 14 } else { 9 }, -i64::from(seed % 11 == 0));
        let question = Question::new(&graph, of).weighted(&weights).optimal();
        let engine =
            [Engine::Best, Engine::Branching, Engine::Sweep, Engine::Slices][seed as usize % 4];
        let ((optimum, sets), options) =
            (best_sets(&question), Options { engine, ..Options::default() });
        let found = count_optimal(&question, &options, &control).unwrap();
        assert_eq!((found.optimum, found.count), (optimum, sets.len().into()), "{question:?}");
        assert_eq!(exact_count(&question, &options), fraction(sets.len() as i64, 1));

        let mut listed: Vec<_> =
            Lister::new(&question, None, &options, &control).unwrap().map(Result::unwrap).collect();
        let mut wanted: Vec<Vec<usize>> = sets.iter().map(|set| set.iter().collect()).collect();
        listed.sort();
        wanted.sort();
        assert_eq!(listed, wanted, "{question:?}");
        let Ok(chances) = marginals(&question, &options, &control) else {
            assert!(sets.is_empty());
            continue;
        };
        for (v, chance) in chances.exact().unwrap().into_iter().enumerate() {
            let share =
                sets.iter().filter(|set| set.contains(v)).count() as f64 / sets.len() as f64;
            assert!(
                if share.fract() == 0.0 { chance == share } else { (chance - share).abs() < 1e-12 },
                "{question:?}"
            );
        }
        let drawn = Sampler::new(&question, None, &options, &control).unwrap().draw(5).unwrap();
        assert!(drawn.iter().all(|set| sets.contains(set)), "{question:?}");
    }
}

#[test]
fn boards_have_their_published_optima() {
    // OEIS A000170, A002564 and A347632.
    let published = [
        (queen(9, 9), Sets::IndependentSets, 9, 352),
        (queen(5, 5), Sets::DominatingSets, 3, 186),
        (grid(4, 4), Sets::DominatingSets, 4, 2),
    ];
    for (graph, of, size, count) in published {
        let (question, options) = (Question::new(&graph, of).optimal(), Options::default());
        let found = count_optimal(&question, &options, &Control::default()).unwrap();
        assert_eq!((found.optimum, found.count), (Some(fraction(size, 1)), count.into()));
        let mut seen = HashMap::new();
        let mut sampler = Sampler::new(&question, None, &options, &Control::default()).unwrap();
        sampler
            .draw(40 * count)
            .unwrap()
            .into_iter()
            .for_each(|set| *seen.entry(set).or_insert(0) += 1);
        assert!(seen.len() == count && seen.values().all(|times| (12..80).contains(times)));
        let chances = marginals(&question, &options, &Control::default()).unwrap().exact().unwrap();
        assert!((chances.iter().sum::<f64>() - size as f64).abs() < 1e-10);
    }
}

#[test]
fn a_vertex_in_all_optima_but_one_is_not_marked_as_in_all() {
    // The optima take one end of each of 1,200 edges, or else the hub, which weighs as much.
    let graph = join(&edgeless(1), &product(&edgeless(1200), &path(2)));
    let weights = Weights::PerVertex(
        graph.vertices().map(|v| fraction(if v == 0 { 1200 } else { 1 }, 1)).collect(),
    );
    for of in [Sets::Covers, Sets::IndependentSets] {
        let question = Question::new(&graph, of).weighted(&weights).optimal();
        let found = count_optimal(&question, &Options::default(), &Control::default()).unwrap();
        assert_eq!(found.count, BigInt::from(2).pow(1200) + 1u32);
        let hub = marginals(&question, &Options::default(), &Control::default())
            .unwrap()
            .exact()
            .unwrap()[0];
        assert!(0.0 < hub && hub < 1.0);
    }
}

#[test]
fn a_size_near_the_optimum_needs_no_polynomial() {
    let (control, options) = (Control::default(), Options::default());
    // A path of n vertices has C(n - k + 1, k) independent sets of k.
    let long = path(40_000);
    let of_size = |size| {
        count_of_size(&Question::new(&long, Sets::IndependentSets), size, &options, &control)
            .unwrap()
            .exact()
            .unwrap()
    };
    assert_eq!(
        [20_001, 20_000, 19_999].map(of_size),
        [0, 20_001, 20_002 * 20_001 * 20_000 / 6].map(|it| fraction(it, 1))
    );

    let (graph, weights) =
        (tree(1500, 1), Weights::PerVertex((0..1500).map(|v| fraction(1 + v % 3, 2)).collect()));
    for of in [Sets::Covers, Sets::DominatingSets, Sets::Matchings] {
        let weights = if of == Sets::Matchings { &Weights::Unit } else { &weights };
        let question = Question::new(&graph, of).weighted(weights);
        let counts =
            count_by_size(&question, &by(Method::Exact), &control).unwrap().exact().unwrap();
        let first = counts.iter().position(|count| *count != fraction(0, 1)).unwrap();
        let size = if of.is_minimised() { first + 3 } else { counts.len() - 4 };
        let tight = Options { exact_seconds: 0.002, ..Options::default() };
        assert_eq!(
            count_of_size(&question, size, &tight, &control).unwrap().exact().as_ref(),
            Some(&counts[size])
        );
    }
}
