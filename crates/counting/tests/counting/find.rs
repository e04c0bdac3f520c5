//! One optimal set, against brute force.

use vsets_counting::{BestSet, FindError, Options, Question, Rational, Sets, Weights, find};
use vsets_graph_core::{Control, VertexSet, generators};

use crate::{fraction, small_case};

#[test]
fn every_kind_has_the_optimum_of_brute_force_and_true_bounds_when_stopped() {
    let cancelled = Control::default();
    cancelled.cancel();
    for (of, seed) in Sets::ALL.into_iter().flat_map(|of| (0..150).map(move |seed| (of, seed))) {
        let (graph, weights) = small_case(seed, of, 10, 0);
        let question = Question::new(&graph, of).weighted(&weights);
        let found = find(&question, &Options::default(), &Control::default());
        if matches!(weights, Weights::InAndOut(_)) {
            assert!(matches!(found, Err(FindError::Other(_))));
            continue;
        }
        let weigh = |set: VertexSet| set.iter().map(|it| weights.of(it)[0]).sum::<Rational>();
        let sets = VertexSet::all_subsets(of.concept().universe(&graph));
        let values = sets.filter(|set| of.concept().holds(&graph, set)).map(weigh);
        let Some(best) = (if of.is_minimised() { values.min() } else { values.max() }) else {
            assert_eq!(found, Err(FindError::NoSet(of)));
            continue;
        };
        let BestSet { set, value, bound, stopped, .. } = found.unwrap();
        assert!(of.concept().holds(&graph, &set));
        assert_eq!([&weigh(set), &value, &bound], [&best; 3], "{of:?}, seed {seed}");
        assert_eq!(stopped, None);

        match find(&question, &Options::default(), &cancelled) {
            Ok(BestSet { value, bound, stopped, .. }) => {
                assert_eq!(stopped.is_none(), value == bound);
                let [low, high] = if of.is_minimised() { [bound, value] } else { [value, bound] };
                assert!(low <= best && best <= high, "{of:?}, seed {seed}");
            }
            Err(_) => assert_eq!(of, Sets::PerfectMatchings),
        }
    }
}

#[test]
fn weights_that_cannot_be_added_are_refused() {
    let path = generators::path(2);
    let with = |weights: Vec<Rational>| {
        let weights = Weights::PerVertex(weights);
        let question = Question::new(&path, Sets::Covers).weighted(&weights);
        find(&question, &Options::default(), &Control::default()).unwrap_err()
    };
    assert!(matches!(with(vec![fraction(1, 1), fraction(-1, 2)]), FindError::NegativeWeight(_)));
    assert_eq!(with(vec![fraction(i64::MAX, 1), fraction(1, 3)]), FindError::WeightsTooLong);
    assert!(matches!(with(vec![fraction(1, 1)]), FindError::Other(_)));
}
