use vsets_graph_core::{Concept, Control, Family, Graph, Labels, VertexSet, generators};
use vsets_learning::learners::{self, Order, Tree};
use vsets_learning::oracle::{Counted, Limited};
use vsets_learning::{Adversary, Algorithm, Error, Learned, Strategy, Teacher};

use crate::{families, play, sets};

const ORDERS: [Order; 2] = [Order::BreadthFirst, Order::DepthFirst];

/// Every family, learner and strategy, with the tree kept to k <= 3.
fn learn_in_every_way(graph: &Graph) {
    let n = graph.vertex_count();
    for family in families(n) {
        let truth: Vec<_> =
            sets(family, n).map(|set| (family.concept.holds(graph, &set), set)).collect();
        for algorithm in Algorithm::ALL {
            let too_deep = matches!(algorithm, Algorithm::Tree(_)) && family.size > Some(3);
            if too_deep || algorithm.check(family, n).is_err() {
                continue;
            }
            for strategy in Strategy::ALL {
                let (learned, _) = play(graph, family, algorithm, strategy);
                let right =
                    truth.iter().all(|(solves, set)| learned.accepts(family, set) == *solves);
                assert!(right, "{algorithm:?} against {strategy:?} for {family} of {graph:?}");
            }
        }
    }
}

#[test]
fn every_graph_of_up_to_five_vertices_is_learned_within_the_bounds() {
    (0..=5).flat_map(generators::all_graphs).for_each(|graph| learn_in_every_way(&graph));
}

#[test]
#[ignore = "takes a minute"]
fn every_graph_of_six_vertices_is_learned_within_the_bounds() {
    generators::all_graphs(6).for_each(|graph| learn_in_every_way(&graph));
}

#[test]
fn random_graphs_of_ten_vertices_are_learned_within_the_bounds() {
    (1..=8).for_each(|seed| learn_in_every_way(&generators::gnp(10, seed as f64 / 10.0, seed)));
}

#[test]
fn a_planted_cover_of_three_takes_queries_that_do_not_grow_with_the_graph() {
    let family = Family::of_size(Concept::Cover, 3);
    for (n, edges) in [(20, 3.0), (20, 30.0), (2000, 3.0), (2000, 3000.0)] {
        let graph = generators::planted_cover(n, 3, edges / (3.0 * n as f64), 1);
        for strategy in Strategy::ALL {
            let (_, counts) = play(&graph, family, Algorithm::best_for(family), strategy);
            assert!(counts.equivalence <= 11);
            for order in ORDERS {
                play(&graph, family, Algorithm::Tree(order), strategy);
            }
        }
    }
}

#[test]
fn the_adversary_forces_the_bound_exactly() {
    for (k, worst) in [(0, 2), (1, 4), (2, 7), (3, 11), (4, 16), (5, 22), (6, 29), (10, 67)] {
        let family = Family::of_size(Concept::Cover, k);
        for n in [k + 2, k + 3, 100] {
            let mut oracle = Counted::new(Adversary::new(n, k).unwrap());
            learners::elimination(family, &mut oracle, &Control::default()).unwrap();
            assert_eq!(oracle.counts().equivalence, worst);
            let edgeless = generators::edgeless(n);
            let (_, counts) =
                play(&edgeless, family, Algorithm::Elimination, Strategy::Adversarial);
            assert_eq!(counts.equivalence, worst, "k = {k}, n = {n}");
        }
    }
}

#[test]
fn the_adversary_holds_against_the_tree_and_stays_truthful() {
    for (k, worst) in [2, 4, 7, 11].into_iter().enumerate() {
        let family = Family::of_size(Concept::Cover, k);
        for order in ORDERS {
            let mut oracle = Counted::new(Adversary::new(7, k).unwrap());
            let learned = Learned::Graph(Tree::new(k, order).explore(&mut oracle).unwrap());
            assert!(oracle.counts().equivalence >= worst);
            let graph = oracle.inner().graph();
            let agrees = |set| learned.accepts(family, &set) == Concept::Cover.holds(&graph, &set);
            assert!(sets(family, 7).all(agrees));
        }
    }
}

#[test]
fn the_tree_guesses_the_empty_cover_of_an_edgeless_graph() {
    for k in [0, 1] {
        let (graph, family) = (generators::edgeless(4), Family::of_size(Concept::Cover, k));
        let mut tree = Tree::new(k, Order::BreadthFirst);
        tree.explore(Teacher::new(&graph, family, Strategy::Random, 1).unwrap()).unwrap();
        assert_eq!(tree.winning_guesses(), Some(vec![vec![]]));
    }
}

#[test]
fn the_tree_accounts_for_every_node_and_keeps_to_the_cap() {
    for (graph, seed) in generators::all_graphs(5).zip(0..) {
        let family = Family::of_size(Concept::Cover, 2);
        let mut oracle =
            Counted::new(Teacher::new(&graph, family, Strategy::Random, seed).unwrap());
        let mut tree = Tree::new(2, Order::DepthFirst);
        tree.explore(&mut oracle).unwrap();
        let found = tree.statistics();
        assert_eq!(found.nodes, found.expanded + found.refuted + found.capped + 1);
        assert_eq!((found.nodes - found.capped) as u64, oracle.counts().equivalence);
        assert!(found.winner_depth.unwrap() <= 4 && found.height <= 5);
        assert_eq!(found.capped > 0, found.height == 5);
    }
}

#[test]
fn a_stopped_tree_is_still_drawn_and_labels_stay_text() {
    let (graph, family) = (generators::star(3), Family::of_size(Concept::Cover, 1));
    let teacher = Teacher::new(&graph, family, Strategy::Helpful, 1).unwrap();
    let mut tree = Tree::new(1, Order::BreadthFirst);
    let stopped = tree.explore(Limited::new(teacher, 2, &Control::default()));
    assert!(matches!(stopped, Err(Error::QueryLimit(2))));
    let names = graph.vertices().map(|v| format!("\"{v}\\")).collect();
    let mut dot = Vec::new();
    tree.write_dot(&Labels::named(names), &mut dot).unwrap();
    let dot = String::from_utf8(dot).unwrap();
    assert!(dot.contains(r#"1 [label="1: positive {\"0\\}""#), "{dot}");
    assert!(dot.contains(r#"1 -> 2 [label="{}"]"#) && !dot.contains("finished"), "{dot}");
}

#[test]
fn splitting_asks_far_fewer_membership_queries_than_theorem_2_3() {
    let (graph, family) = (generators::gnm(400, 800, 1), Family::all(Concept::DominatingSet));
    let asked = |algorithm| play(&graph, family, algorithm, Strategy::Random).1.membership;
    assert!(4 * asked(Algorithm::Splitting) < asked(Algorithm::Neighborhoods));
}

#[test]
fn fitting_asks_far_fewer_queries_than_brute_force() {
    let (graph, family) = (generators::gnp(24, 0.3, 1), Family::of_size(Concept::DominatingSet, 5));
    let (expected, brute) = play(&graph, family, Algorithm::BruteForce, Strategy::Random);
    let (learned, fitting) = play(&graph, family, Algorithm::Fitting, Strategy::Random);
    assert_eq!(brute.membership, 42_504);
    assert!(20 * fitting.equivalence < brute.membership);
    let five = |bits: u32| VertexSet::from_vertices(24, (0..24).filter(|v| bits >> v & 1 == 1));
    let mut all = (0..1_u32 << 24).filter(|bits| bits.count_ones() == 5).map(five);
    assert!(all.all(|set| learned.accepts(family, &set) == expected.accepts(family, &set)));
}
