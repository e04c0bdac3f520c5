use std::time::Duration;

use vsets_counting::{Answer, Error, bounds, count, count_by_size, ln_of};
use vsets_graph_core::Stopped;

use super::*;

#[test]
fn a_tight_memory_limit_changes_no_count() {
    let graph = generators::regular(130, 3, 5);
    let question = Question::new(&graph, Sets::Covers);
    let tight = Options { memory_limit: 0, ..by(Method::Exact) };
    let Ok(Answer::Exact(sliced, engines)) = count(&question, &tight, &Control::default()) else {
        panic!("no exact count")
    };
    assert!(engines.sliced);
    assert_eq!(sliced, exact_count(&question, &by(Method::Exact)));
}

#[test]
fn a_lattice_whose_states_fit_the_memory_is_counted_exactly() {
    let graph = generators::grid(18, 30);
    let question = Question::new(&graph, Sets::Covers);
    let tight = Options { memory_limit: 8 << 20, ..Options::default() };
    assert_eq!(exact_count(&question, &tight), exact_count(&question, &by(Method::Exact)));
}

#[test]
fn an_exact_count_stops_when_told_and_leaves_bounds() {
    let graph = generators::regular(2000, 6, 1);
    let question = Question::new(&graph, Sets::Covers);
    let limited = Control::default().with_time_limit(Duration::from_millis(100));
    assert_eq!(
        count(&question, &by(Method::Exact), &limited),
        Err(Error::Stopped(Stopped::TimeLimit))
    );
    limited.cancel();
    assert_eq!(
        count(&question, &by(Method::Exact), &limited),
        Err(Error::Stopped(Stopped::Cancelled))
    );

    let grid = generators::grid(9, 9);
    let found = bounds(&Question::new(&grid, Sets::Covers), &Options::default()).unwrap();
    assert!((found.ln_lower..found.ln_upper).contains(&ln_of(&covers(&grid).into())));
}

#[test]
fn a_polynomial_too_large_to_hold_is_refused() {
    let graph = generators::tree(200_000, 1);
    let answer = count_by_size(
        &Question::new(&graph, Sets::Covers),
        &by(Method::Exact),
        &Control::default(),
    );
    assert_eq!(answer, Err(Error::OutOfMemory));
}

#[test]
fn the_choice_of_method_does_not_depend_on_the_threads() {
    let graph = generators::regular(110, 3, 2);
    let question = Question::new(&graph, Sets::Covers);
    let mut kinds = Vec::new();
    for exact_seconds in [1e-4, 3e-3, 1e-2, 1.0] {
        let options = Options { exact_seconds, ..Options::default() };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| count(&question, &options, &Control::default())).unwrap()
        });
        assert_eq!(one, three);
        kinds.push(matches!(one, Answer::Exact(..)));
    }
    assert!(!kinds[0] && kinds[3]);
}

#[test]
fn only_the_dense_core_of_a_sparse_graph_is_complemented() {
    let core = generators::gnp(60, 0.9, 1);
    let graph = Graph::from_edges(30_000, core.edges().chain((60..30_000).map(|v| (v - 1, v))));
    let question = Question::new(&graph, Sets::Cliques);
    let truth = exact_count(&Question::new(&core, Sets::Cliques), &Options::default())
        + fraction(2 * 29_940, 1);
    assert_eq!(exact_count(&question, &Options::default()), truth);
    let Ok(Answer::Estimated(report)) =
        count(&question, &by(Method::Estimate), &Control::default())
    else {
        panic!("no estimate")
    };
    estimates::assert_near(&report, &truth);
    let found = bounds(&question, &Options::default()).unwrap();
    assert!((found.ln_lower..found.ln_upper).contains(&ln_of(&truth)));
}

#[test]
fn a_count_of_too_many_digits_is_given_in_floats() {
    let (n, weight) = (4000, Rational::new(BigInt::from(3).pow(600), BigInt::from(2).pow(951)));
    let (graph, weights) = (generators::edgeless(n), Weights::Fugacity(weight.clone()));
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    let Ok(Answer::Estimated(report)) = count(&question, &Options::default(), &Control::default())
    else {
        panic!("no estimate")
    };
    let [low, high] = report.estimate.unwrap().ln_interval;
    assert!(
        (low..high).contains(&(n as f64 * ln_of(&(weight + fraction(1, 1))))) && high - low < 1e-6
    );
}

#[test]
fn small_sets_of_a_hopeless_graph_are_still_sampled_exactly() {
    let graph = generators::gnm(20_000, 80_000, 1);
    let question = Question::new(&graph, Sets::IndependentSets);
    let mut sampler =
        vsets_counting::Sampler::new(&question, Some(3), &Options::default(), &Control::default())
            .unwrap();
    assert!(sampler.approximation().is_none());
    assert!(
        sampler
            .draw(5)
            .unwrap()
            .iter()
            .all(|set| set.len() == 3 && question.of.concept().holds(&graph, set))
    );
}
