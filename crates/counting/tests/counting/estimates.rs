use vsets_counting::{Answer, Sampler, count, count_by_size, count_of_size, ln_of, marginals};
use vsets_sis::Report;

use super::*;

fn estimated<X, E>(answer: Answer<X, E>) -> E {
    match answer {
        Answer::Estimated(estimate) => estimate,
        Answer::Exact(..) => panic!("the answer is exact"),
    }
}

pub fn assert_near(report: &Report, truth: &Rational) {
    let estimate = report.estimate.as_ref().unwrap();
    assert!(
        (estimate.ln_value - ln_of(truth)).abs() < 4.5 * estimate.relative_error,
        "{estimate:?}"
    );
    assert!((report.bounds.ln_lower..=report.bounds.ln_upper).contains(&ln_of(truth)));
}

/// A graph with a loop, leaves, twins, a triangle and several components, and uneven weights.
pub fn mixed_case() -> (Graph, Weights) {
    let core = generators::disjoint_union(&generators::gnm(44, 75, 3), &generators::cycle(9));
    let graph = Graph::from_edges(
        58,
        core.edges().chain([(5, 5), (53, 0), (54, 0), (55, 1), (55, 56), (56, 1)]),
    );
    let weights = (0..58).map(|v| fraction(if v == 7 { 0 } else { 1 + v % 3 }, 2)).collect();
    (graph, Weights::PerVertex(weights))
}

#[test]
fn estimates_of_all_kinds_hold_the_exact_count() {
    let (graph, weights) = mixed_case();
    for (of, method) in [Sets::Covers, Sets::IndependentSets, Sets::Cliques]
        .into_iter()
        .flat_map(|of| [(of, Method::Estimate), (of, Method::Sequential)])
    {
        let question = Question::new(&graph, of).weighted(&weights);
        let report = estimated(count(&question, &by(method), &Control::default()).unwrap());
        assert_near(&report, &exact_count(&question, &by(Method::Exact)));
    }
}

#[test]
fn auto_estimates_only_the_hopeless_component() {
    let graph = generators::disjoint_union(&generators::hypercube(8), &generators::grid(10, 10));
    let report = estimated(
        count(&Question::new(&graph, Sets::Covers), &Options::default(), &Control::default())
            .unwrap(),
    );
    // An unreviewed public value, which the estimators confirm.
    let cube: BigInt = "1268098993536094508894717661843009268823".parse().unwrap();
    assert_near(&report, &(cube * covers(&generators::grid(10, 10))).into());
    // The sure bounds of the cube alone are this far apart; the grid would add 13 or more.
    assert!(report.bounds.ln_upper - report.bounds.ln_lower < 60.0);
}

#[test]
fn an_estimate_with_nothing_to_sample_is_exact() {
    let chordal =
        Graph::from_edges(50, (1..50).flat_map(|v: usize| [(v - 1, v), (v.saturating_sub(2), v)]));
    for graph in [generators::tree(100, 1), chordal] {
        assert_eq!(
            exact_count(&Question::new(&graph, Sets::Covers), &by(Method::Estimate)),
            covers(&graph).into()
        );
    }
}

#[test]
fn estimated_sizes_marginals_and_samples_are_of_the_covers_that_were_asked_for() {
    let (graph, weights) = mixed_case();
    let question = Question::new(&graph, Sets::Covers).weighted(&weights);
    let (mut options, exactly, control) =
        (by(Method::Estimate), by(Method::Exact), Control::default());
    options.estimate.relative_error = 0.03;

    let counts = count_by_size(&question, &exactly, &control).unwrap().exact().unwrap();
    let sizes = estimated(count_by_size(&question, &options, &control).unwrap()).sizes;
    assert!(sizes.len() > 10);
    for size in sizes {
        assert!(
            (size.ln_value - ln_of(&counts[size.size])).abs() < 4.5 * size.relative_error + 1e-9,
            "{size:?}"
        );
    }
    assert_near(&estimated(count_of_size(&question, 42, &options, &control).unwrap()), &counts[42]);

    let chances = marginals(&question, &exactly, &control).unwrap().exact().unwrap();
    let found = estimated(marginals(&question, &options, &control).unwrap());
    for v in graph.vertices() {
        assert!(
            (found.probabilities[v] - chances[v]).abs() < 4.5 * found.standard_errors[v] + 1e-9,
            "vertex {v}"
        );
    }

    let mut sampler = Sampler::new(&question, Some(42), &options, &control).unwrap();
    assert!(sampler.approximation().is_some());
    let drawn = sampler.draw(20).unwrap();
    let is_wanted = |set: &&VertexSet| {
        set.len() == 42 && !set.contains(7) && Sets::Covers.concept().holds(&graph, set)
    };
    assert_eq!(drawn.iter().filter(is_wanted).count(), 20);
}

#[test]
fn every_question_answers_its_easy_components_exactly() {
    let (hard, easy) = (generators::gnm(70, 200, 1), generators::grid(3, 40));
    let graph = generators::disjoint_union(&hard, &easy);
    let question = Question::new(&graph, Sets::Covers);
    let (mut options, exactly, control) =
        (by(Method::Estimate), by(Method::Exact), Control::default());
    options.estimate.relative_error = 0.03;

    let chances = marginals(&question, &exactly, &control).unwrap().exact().unwrap();
    let found = estimated(marginals(&question, &options, &control).unwrap());
    assert!(found.standard_errors[..70].iter().any(|&error| error > 0.0));
    for (v, chance) in chances.iter().enumerate().skip(70) {
        assert!(found.standard_errors[v] == 0.0 && (found.probabilities[v] - chance).abs() < 1e-12);
    }

    let counts = count_by_size(&question, &exactly, &control).unwrap().exact().unwrap();
    let sizes = estimated(count_by_size(&question, &options, &control).unwrap()).sizes;
    assert!(sizes.len() > 50);
    for it in sizes {
        assert!((it.ln_value - ln_of(&counts[it.size])).abs() < 4.5 * it.relative_error + 1e-9);
    }
    assert_near(
        &estimated(count_of_size(&question, 145, &options, &control).unwrap()),
        &counts[145],
    );

    let mut sampler = Sampler::new(&question, None, &options, &control).unwrap().into_owned();
    let drawn = sampler.draw(400).unwrap();
    assert!(drawn.iter().all(|set| Sets::Covers.concept().holds(&graph, set)));
    for v in [0, 69, 70, 189] {
        let share = drawn.iter().filter(|set| set.contains(v)).count() as f64 / 400.0;
        assert!((share - chances[v]).abs() < 0.1, "vertex {v}");
    }
}

#[test]
fn a_stopped_sampler_keeps_failing() {
    let (graph, control) = (generators::gnm(60, 150, 1), Control::default());
    let question = Question::new(&graph, Sets::Covers);
    let mut sampler = Sampler::new(&question, None, &by(Method::Estimate), &control).unwrap();
    control.cancel();
    assert!((0..3).all(|_| sampler.draw(10_000).is_err()));
}

#[test]
fn the_bounds_of_a_graph_too_large_to_survey_enclose_its_count() {
    let path = generators::path(400_000);
    let found = vsets_counting::bounds(&Question::new(&path, Sets::Covers), &Options::default());
    let ln_count = 400_002.0 * ((1.0 + 5f64.sqrt()) / 2.0).ln() - 5f64.sqrt().ln();
    assert!(found.is_ok_and(|it| (it.ln_lower..it.ln_upper).contains(&ln_count)));
}

#[test]
fn every_question_is_estimated_for_dominating_sets_and_matchings() {
    let ring = generators::cycle(24);
    let core = Graph::from_edges(25, ring.edges().chain([(0, 9), (3, 15), (7, 20), (24, 2)]));
    let graph = generators::disjoint_union(&core, &generators::cycle(5));
    let weights = (0..40).map(|it| fraction(if it == 7 { 0 } else { 1 + it % 3 }, 2));
    let (control, exact, estimate) = (Control::default(), by(Method::Exact), by(Method::Estimate));
    for (of, items, size) in [
        (Sets::DominatingSets, 30, 16),
        (Sets::TotalDominatingSets, 30, 20),
        (Sets::Matchings, 33, 8),
    ] {
        let weights = Weights::PerVertex(weights.clone().take(items).collect());
        let question = Question::new(&graph, of).weighted(&weights);
        let total = estimated(count(&question, &estimate, &control).unwrap());
        assert_near(&total, &exact_count(&question, &exact));

        let counts = count_by_size(&question, &exact, &control).unwrap().exact().unwrap();
        let one = estimated(count_of_size(&question, size, &estimate, &control).unwrap());
        assert_near(&one, &counts[size]);
        let sizes = estimated(count_by_size(&question, &estimate, &control).unwrap()).sizes;
        assert!(sizes.len() > 5, "{of:?}: {sizes:?}");
        for it in sizes {
            let error = (it.ln_value - ln_of(&counts[it.size])).abs();
            assert!(error < 4.5 * it.relative_error + 1e-9, "{of:?}: {it:?}");
        }

        let chances = marginals(&question, &exact, &control).unwrap().exact().unwrap();
        let found = estimated(marginals(&question, &estimate, &control).unwrap());
        let sets = Sampler::new(&question, None, &estimate, &control).unwrap().draw(1000).unwrap();
        for (item, chance) in chances.into_iter().enumerate() {
            let error = (found.probabilities[item] - chance).abs();
            assert!(error < 4.5 * found.standard_errors[item] + 1e-9, "{of:?}: {item}");
            let share = sets.iter().filter(|set| set.contains(item)).count() as f64 / 1000.0;
            assert!((share - chance).abs() < 0.07, "{of:?}: {item}");
        }
        let sized = Sampler::new(&question, Some(size), &estimate, &control).unwrap().draw(20);
        assert!(
            sized.unwrap().iter().all(|set| set.len() == size && of.concept().holds(&graph, set))
        );
    }
}

#[test]
fn a_graph_with_no_total_dominating_set_counts_zero_under_any_method() {
    let graph = generators::disjoint_union(&generators::grid(9, 9), &generators::edgeless(1));
    let question = Question::new(&graph, Sets::TotalDominatingSets);
    assert_eq!(exact_count(&question, &by(Method::Estimate)), fraction(0, 1));
}

#[test]
fn what_hangs_on_a_core_is_folded_into_it_exactly() {
    for seed in 0..12 {
        let tree = generators::tree(70, seed);
        let graph =
            Graph::from_edges(70, tree.edges().chain(generators::gnm(70, 16, seed).edges()));
        for of in [Sets::DominatingSets, Sets::TotalDominatingSets, Sets::Matchings] {
            let items = if of == Sets::Matchings { graph.edge_count() } else { 70 };
            let weights =
                Weights::PerVertex((0..).take(items).map(|it| fraction(1 + it % 5, 3)).collect());
            let question = Question::new(&graph, of).weighted(&weights);
            let truth = exact_count(&question, &by(Method::Exact));
            match count(&question, &by(Method::Estimate), &Control::default()).unwrap() {
                Answer::Exact(found, _) => assert_eq!(found, truth),
                Answer::Estimated(report) => assert_near(&report, &truth),
            }
        }
    }
}
