use num_traits::{ToPrimitive, Zero};
use vsets_counting::{
    Error, Lister, bounds, count_by_size, count_of_size, ln_of, marginals, marginals_of_size,
};

use super::*;

fn assert_counts(question: &Question<'_>, sets: &[(VertexSet, Rational)]) {
    let (options, control) = (Options::default(), Control::default());
    let mut expected = vec![Rational::zero(); question.of.concept().universe(question.graph) + 2];
    sets.iter().for_each(|(set, weight)| expected[set.len()] += weight);
    assert_eq!(exact_count(question, &options), expected.iter().sum(), "{question:?}");
    for (size, expected) in expected.iter().enumerate().take(18) {
        let count = count_of_size(question, size, &options, &control).unwrap().exact();
        assert_eq!(count.as_ref(), Some(expected), "size {size} of {question:?}");
    }
    for size in [None, Some(2), Some(3)] {
        let wanted = sets
            .iter()
            .filter(|(set, weight)| !weight.is_zero() && size.is_none_or(|it| it == set.len()));
        let mut wanted: Vec<Vec<usize>> = wanted.map(|(set, _)| set.iter().collect()).collect();
        let mut listed: Vec<_> =
            Lister::new(question, size, &options, &control).unwrap().map(Result::unwrap).collect();
        wanted.sort();
        listed.sort();
        assert_eq!(listed, wanted, "size {size:?} of {question:?}");
    }
    if let Ok(found) = bounds(question, &options) {
        let ln_count = ln_of(&expected.iter().sum());
        assert!((found.ln_lower..=found.ln_upper).contains(&ln_count), "{found:?} of {question:?}");
    }
    while expected.pop_if(|count| count.is_zero()).is_some() {}
    assert_eq!(
        count_by_size(question, &options, &control).unwrap().exact(),
        Some(expected),
        "{question:?}"
    );
}

fn assert_marginals(question: &Question<'_>, sets: &[(VertexSet, Rational)], options: &Options) {
    let control = Control::default();
    assert_chances(
        question,
        sets,
        marginals(question, options, &control).map(|it| it.exact().unwrap()),
    );
    let size = sets.get(sets.len() / 2).map_or(1, |(set, _)| set.len());
    let of_size = Vec::from_iter(sets.iter().filter(|(set, _)| set.len() == size).cloned());
    assert_chances(
        question,
        &of_size,
        marginals_of_size(question, size, options, &control).map(|it| it.0),
    );
}

fn assert_chances(
    question: &Question<'_>,
    sets: &[(VertexSet, Rational)],
    found: Result<Vec<f64>, Error>,
) {
    let total: Rational = sets.iter().map(|(_, weight)| weight).sum();
    if total.is_zero() {
        return assert_eq!(found, Err(Error::NoSets));
    }
    let chances = found.unwrap();
    assert_eq!(chances.len(), question.of.concept().universe(question.graph));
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
    for seed in 0..160 {
        for of in Sets::ALL {
            let (graph, weights) = small_case(seed, of, if seed % 8 == 0 { 15 } else { 9 }, -2);
            let question = Question::new(&graph, of).weighted(&weights);
            assert_counts(&question, &all_sets(&question));
        }
    }
}

#[test]
fn marginals_of_all_kinds_with_loops_and_zero_weights() {
    for seed in 0..120 {
        for of in Sets::ALL {
            let (graph, weights) = small_case(seed, of, if seed % 8 == 0 { 15 } else { 9 }, 0);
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
        let (graph, weights) = small_case(seed, Sets::Covers, 40, -2);
        let count = exact_count(
            &Question::new(&graph, Sets::Covers).weighted(&weights),
            &Options::default(),
        );
        assert_eq!(count.to_string(), count.reduced().to_string());
    }
}

#[test]
fn every_kind_on_every_graph_of_up_to_five_vertices() {
    for n in 0..=5 {
        let pairs = Vec::from_iter(generators::complete(n).edges());
        for chosen in VertexSet::all_subsets(pairs.len()) {
            let graph = Graph::from_edges(n, chosen.iter().map(|pair| pairs[pair]));
            for question in Sets::ALL.map(|of| Question::new(&graph, of)) {
                let sets = all_sets(&question);
                assert_counts(&question, &sets);
                assert_marginals(&question, &sets, &Options::default());
            }
        }
    }
}

#[test]
fn marginals_of_one_size_need_no_recording() {
    let graph = generators::grid(7, 8);
    let (question, control) = (Question::new(&graph, Sets::DominatingSets), Control::default());
    let [roomy, tight] = [2 << 30, 0].map(|memory_limit| {
        marginals_of_size(&question, 16, &Options { memory_limit, ..by(Method::Exact) }, &control)
            .unwrap()
            .0
    });
    assert!((tight.iter().sum::<f64>() - 16.0).abs() < 1e-10);
    assert!(roomy.iter().zip(tight).all(|(a, b)| (a - b).abs() < 1e-12));
}
