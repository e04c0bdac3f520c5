use num_traits::{ToPrimitive, Zero};
use vsets_counting::{Error, count_by_size, count_of_size, ln_of, marginals};

use super::*;

fn assert_counts(question: &Question<'_>, sets: &[(VertexSet, Rational)]) {
    let (options, control) = (Options::default(), Control::default());
    let mut expected = vec![Rational::zero(); question.graph.vertex_count() + 2];
    sets.iter().for_each(|(set, weight)| expected[set.len()] += weight);
    assert_eq!(exact_count(question, &options), expected.iter().sum(), "{question:?}");
    for (size, expected) in expected.iter().enumerate().take(18) {
        let count = count_of_size(question, size, &options, &control).unwrap().exact();
        assert_eq!(count.as_ref(), Some(expected), "size {size} of {question:?}");
    }
    while expected.pop_if(|count| count.is_zero()).is_some() {}
    assert_eq!(
        count_by_size(question, &options, &control).unwrap().exact(),
        Some(expected),
        "{question:?}"
    );
}

fn assert_marginals(question: &Question<'_>, sets: &[(VertexSet, Rational)], options: &Options) {
    let total: Rational = sets.iter().map(|(_, weight)| weight).sum();
    let found = marginals(question, options, &Control::default());
    if total.is_zero() {
        return assert_eq!(found, Err(Error::NoSets));
    }
    let chances = found.unwrap().exact().unwrap();
    assert_eq!(chances.len(), question.graph.vertex_count());
    for (v, chance) in chances.into_iter().enumerate() {
        let share = sets
            .iter()
            .filter(|(set, _)| set.contains(v))
            .map(|(_, weight)| weight)
            .sum::<Rational>()
            / &total;
        let expected = share.numer().to_f64().unwrap() / share.denom().to_f64().unwrap();
        assert!((chance - expected).abs() < 1e-12, "vertex {v} of {question:?}");
    }
}

#[test]
fn counts_of_all_kinds_with_loops_and_any_weights() {
    for seed in 0..240 {
        let (graph, weights) = small_case(seed, if seed % 8 == 0 { 15 } else { 9 }, -2);
        for of in Sets::ALL {
            let question = Question::new(&graph, of).weighted(&weights);
            assert_counts(&question, &all_sets(&question));
        }
    }
}

#[test]
fn marginals_of_all_kinds_with_loops_and_zero_weights() {
    for seed in 0..180 {
        let (graph, weights) = small_case(seed, if seed % 8 == 0 { 15 } else { 9 }, 0);
        for of in Sets::ALL {
            let question = Question::new(&graph, of).weighted(&weights);
            assert_marginals(&question, &all_sets(&question), &Options::default());
        }
    }
}

#[test]
fn cliques_of_a_sparse_graph_need_no_complement() {
    for seed in 0..9 {
        let n = 90;
        let planted = generators::complete(6);
        let graph = Graph::from_edges(
            n,
            generators::gnp(n, 0.07, seed).edges().chain(planted.edges()).chain([(3, 3)]),
        );
        let weights = match seed % 3 {
            0 => Weights::Unit,
            1 => Weights::Fugacity(fraction(2, 3)),
            _ => Weights::PerVertex(
                (0..n as i64).map(|v| fraction((v + 1) % 7, 1 + v % 4)).collect(),
            ),
        };
        let mut cliques = vec![VertexSet::empty(n)];
        for v in graph.vertices() {
            let mut grown: Vec<_> = cliques
                .iter()
                .filter(|set| set.iter().all(|u| graph.has_edge(u, v)))
                .cloned()
                .collect();
            grown.iter_mut().for_each(|set| set.extend([v]));
            cliques.append(&mut grown);
        }
        let sets: Vec<_> =
            cliques.into_iter().map(|set| (set.clone(), weight_of(&set, &weights))).collect();
        let question = Question::new(&graph, Sets::Cliques).weighted(&weights);
        assert_counts(&question, &sets);
        assert_marginals(&question, &sets, &Options::default());
    }
}

#[test]
fn negative_weights_are_for_exact_counts_only() {
    let (graph, weights) = (generators::cycle(40), Weights::Fugacity(fraction(-1, 1)));
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    // The cycles repeat 2, 1, -1, -2, -1, 1 at -1.
    assert_eq!(exact_count(&question, &Options::default()), fraction(-1, 1));
    let control = Control::default();
    assert_eq!(
        vsets_counting::count(&question, &by(Method::Estimate), &control),
        Err(Error::NegativeWeight)
    );
    assert_eq!(marginals(&question, &Options::default(), &control), Err(Error::NegativeWeight));
}

#[test]
fn marginals_of_a_dense_graph_sum_to_the_mean_size() {
    let graph = Graph::from_edges(190, generators::gnp(190, 0.55, 1).edges().chain([(4, 4)]));
    let (weights, options, control) =
        (Weights::Fugacity(fraction(3, 2)), Options::default(), Control::default());
    for weights in [&Weights::Unit, &weights] {
        let question = Question::new(&graph, Sets::Covers).weighted(weights);
        let counts = count_by_size(&question, &options, &control).unwrap().exact().unwrap();
        let members: Rational =
            counts.iter().zip(0..).map(|(count, size)| count * fraction(size, 1)).sum();
        let mean = ln_of(&(members / counts.iter().sum::<Rational>())).exp();
        let chances = marginals(&question, &options, &control).unwrap().exact().unwrap();
        assert!((chances.iter().sum::<f64>() - mean).abs() < 1e-9 && chances[4] == 1.0);
    }
}

#[test]
fn fractions_come_in_lowest_terms() {
    for seed in 0..60 {
        let (graph, weights) = small_case(seed, 40, -2);
        let count = exact_count(
            &Question::new(&graph, Sets::Covers).weighted(&weights),
            &Options::default(),
        );
        assert_eq!(count.to_string(), count.reduced().to_string());
    }
}
