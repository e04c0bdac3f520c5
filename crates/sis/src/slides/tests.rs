//! The slides' examples, brute force, and plain twins of the tuned code.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, Zero};
use rand::{Rng, RngExt};
use vsets_graph_core::generators::{self, all_graphs, gnp};
use vsets_graph_core::log_space::{ln_add, ln_sum};
use vsets_graph_core::random::stream;
use vsets_graph_core::{Concept, Control, Graph, Stopped, VertexSet};

use super::ratios::RatioRow;
use super::relaxation_guide::LEAST_ODDS;
use super::sampler::TICKETS;
use super::{CountGuide, Fork, Guide, Relaxation, RelaxationGuide, Sampler, order};

fn example() -> Graph {
    Graph::from_edges(4, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)])
}

fn independent_sets(graph: &Graph) -> BTreeSet<Vec<usize>> {
    let subsets = VertexSet::all_subsets(graph.vertex_count());
    let sets = subsets.filter(|set| Concept::Cover.holds(graph, &set.complement()));
    sets.map(|set| set.iter().collect()).collect()
}

fn expected(graph: &Graph) -> Ratio<BigUint> {
    Relaxation::new(graph).expected(&Control::default()).unwrap()
}

fn ln_expected(graph: &Graph) -> f64 {
    Relaxation::new(graph).ln_expected(&Control::default()).unwrap()
}

#[track_caller]
fn assert_close(found: f64, wanted: f64, tolerance: f64) {
    assert!(found == wanted || (found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}

/// Recursion (3) with no cut-off, from each vertex's q and the logarithm of its weight.
fn plain_ln_expected(vertices: &[(f64, f64)]) -> f64 {
    let mut ln_row = vec![0.0];
    for &(q, ln_weight) in vertices.iter().rev() {
        ln_row.push(f64::NEG_INFINITY);
        for k in (1..ln_row.len()).rev() {
            let ln_power = if k == 1 { 0.0 } else { (k - 1) as f64 * q.ln() };
            ln_row[k] = ln_add(ln_row[k], ln_weight + ln_power + ln_row[k - 1]);
        }
    }
    ln_sum(ln_row)
}

/// The guide with no tuning: the whole program for each branch.
struct PlainGuide<'a> {
    graph: &'a Graph,
    ln_weights: &'a [f64],
}

impl PlainGuide<'_> {
    fn induce(&self, vertices: &[usize]) -> Vec<(f64, f64)> {
        let induced = vertices.iter().enumerate().map(|(at, &v)| {
            let later = &vertices[at + 1..];
            let degree = later.iter().filter(|&&u| self.graph.has_edge(u, v)).count();
            (1.0 - degree as f64 / later.len().max(1) as f64, self.ln_weights[v])
        });
        induced.collect()
    }
}

impl Guide for PlainGuide<'_> {
    type Memory = ();

    fn odds(&self, fork: &Fork<'_>, (): &mut (), _: &Control) -> Result<f64, Stopped> {
        let (covered, left_out) =
            (self.induce(&fork.if_covered()), self.induce(&fork.if_left_out()));
        let odds = (plain_ln_expected(&left_out) - plain_ln_expected(&covered)).exp();
        let is_exact = covered.iter().all(|&(q, _)| q == 0.0 || q == 1.0);
        Ok(if is_exact { odds } else { odds.max(LEAST_ODDS / covered.len() as f64) })
    }
}

struct Leaf {
    set: Vec<usize>,
    probability: f64,
    ln_weight: f64,
}

/// Walks the sampler's whole tree, by replaying each list of choices.
fn leaves<G: Guide>(sampler: &Sampler<G>) -> Vec<Leaf> {
    let mut scratch = sampler.scratch();
    let mut choices: Vec<bool> = Vec::new();
    let mut leaves = Vec::new();
    loop {
        let (mut depth, mut probability) = (0, 1.0);
        let ln_weight = sampler.walk(&mut scratch, &Control::default(), |tickets| {
            if depth == choices.len() {
                choices.push(false);
            }
            let left_out = choices[depth];
            depth += 1;
            probability *= if left_out { tickets } else { TICKETS - tickets } as f64;
            probability /= TICKETS as f64;
            left_out
        });
        let mut set: Vec<_> = sampler.independent_set(&scratch).collect();
        set.sort_unstable();
        leaves.push(Leaf { set, probability, ln_weight: ln_weight.unwrap() });
        let Some(turn) = choices.iter().rposition(|&left_out| !left_out) else { return leaves };
        choices.truncate(turn);
        choices.push(true);
    }
}

#[track_caller]
fn assert_unbiased<G: Guide>(sampler: &Sampler<G>, graph: &Graph, ln_weights: &[f64]) {
    let ln_weight_of = |set: &[usize]| set.iter().map(|&v| ln_weights[v]).sum::<f64>();
    let mut wanted = independent_sets(graph);
    wanted.retain(|set| ln_weight_of(set).is_finite());
    let leaves = leaves(sampler);
    assert_close(leaves.iter().map(|leaf| leaf.probability).sum(), 1.0, 1e-12);
    for leaf in leaves {
        assert!(wanted.remove(&leaf.set), "{:?} is wrong or repeated", leaf.set);
        assert_close(leaf.ln_weight + leaf.probability.ln(), ln_weight_of(&leaf.set), 1e-9);
    }
    assert!(wanted.is_empty(), "{wanted:?} cannot be drawn");
}

fn ln_weights<G: Guide>(sampler: &Sampler<G>, draws: u64) -> Vec<f64> {
    let (mut scratch, control) = (sampler.scratch(), Control::default());
    let draw = |index| sampler.draw(&mut scratch, &mut stream(1, &[index]), &control).unwrap();
    (0..draws).map(draw).collect()
}

#[test]
fn the_worked_example_gives_six() {
    let relaxation = Relaxation::new(&example());
    let text = |vector: &[Ratio<usize>]| vector.iter().map(Ratio::to_string).collect::<Vec<_>>();
    assert_eq!(text(&relaxation.p()), ["2/3", "1", "1", "0"]);
    assert_eq!(text(relaxation.q()), ["1/3", "0", "0", "1"]);
    assert_eq!(expected(&example()).to_string(), "6");
    assert_eq!(relaxation.exact_count(), None);
}

#[test]
fn the_lemma_gives_the_true_count() {
    assert_eq!(Relaxation::new(&generators::star(7)).exact_count(), Some(65u32.into()));
    let large = Relaxation::new(&generators::star(5001));
    assert_eq!(large.exact_count(), Some((BigUint::one() << 5000) + 1u32));
    assert_close(large.ln_expected(&Control::default()).unwrap(), 5000.0 * 2f64.ln(), 1e-9);

    let counted = all_graphs(5).filter_map(|graph| {
        let count = Relaxation::new(&graph).exact_count()?;
        assert_eq!(count, independent_sets(&graph).len().into());
        Some(())
    });
    assert_eq!(counted.count(), 1 << 4);
}

#[test]
fn the_program_averages_over_every_graph_of_the_relaxation() {
    for (n, seed) in (0..=5).flat_map(|n| (0..4).map(move |seed| (n, seed))) {
        let graph = gnp(n, 0.5, seed);
        let relaxation = Relaxation::new(&graph);
        let (p, q) = (relaxation.p(), relaxation.q());
        let mut by_size = vec![Ratio::<usize>::zero(); n + 1];
        for other in all_graphs(n) {
            let pairs = (0..n).flat_map(|u| (u + 1..n).map(move |v| (u, v)));
            let chance: Ratio<usize> =
                pairs.map(|(u, v)| if other.has_edge(u, v) { p[u] } else { q[u] }).product();
            independent_sets(&other).iter().for_each(|set| by_size[set.len()] += chance);
        }

        let float = |ratio: Ratio<usize>| *ratio.numer() as f64 / *ratio.denom() as f64;
        let average: Ratio<usize> = by_size.iter().sum();
        assert_eq!(expected(&graph).to_string(), average.to_string());
        assert_close(ln_expected(&graph), float(average).ln(), 1e-12);
        let table = relaxation.ln_table(&Control::default()).unwrap();
        for (k, &sets) in by_size.iter().enumerate() {
            let subsets = VertexSet::all_subsets(n).filter(|set| set.len() == k).count();
            assert_close(table[k], float(sets / subsets).ln(), 1e-12);
        }
    }
}

#[test]
fn a_vertex_with_a_loop_drops_out_of_the_relaxation() {
    let edges = example().edges().map(|(u, v)| (u + 1, v + 1)).collect::<Vec<_>>();
    let looped = Graph::from_edges(6, edges.into_iter().chain([(0, 0), (0, 2), (5, 5), (1, 5)]));
    assert_eq!(Relaxation::new(&looped).vertices(), [1, 2, 3, 4]);
    assert_eq!(expected(&looped).to_string(), "6");
}

#[test]
fn ratios_keep_their_accuracy_far_past_the_range_of_floats() {
    let mut random = stream(1, &[]);
    let mut mixed = |length, ln_weight_range: f64| -> Vec<_> {
        let choices = [0.0, 1e-3, 0.5, 0.99, 0.9999, 1.0, 1.0, 1.0];
        let mut vertex = |_| {
            let q = choices[random.random_range(0..choices.len())];
            (q, random.random_range(-1.0..=1.0) * ln_weight_range)
        };
        (0..length).map(&mut vertex).collect()
    };
    // Here the sum comes from entries that lay over 1e308 below the peak of an earlier row.
    let two_phases = [vec![(0.9999, 3.0); 900], vec![(0.0, 0.0)], vec![(1.0, 0.0); 1100]].concat();
    for vertices in [two_phases, mixed(1500, 0.0), mixed(600, 5.0), mixed(600, 100.0)] {
        let mut row = RatioRow::default();
        vertices.iter().rev().for_each(|&(q, ln_weight)| row.prepend(q, f64::exp(ln_weight)));
        assert_close(row.ln_total(), plain_ln_expected(&vertices), 1e-8);
    }
}

#[test]
fn the_tree_holds_every_cover_once_with_its_true_probability() {
    for graph in (0..=5).flat_map(all_graphs) {
        assert_unbiased(&Sampler::new(&graph), &graph, &[0.0; 5]);
    }
    for seed in 0..40 {
        let mut random = stream(seed, &[7]);
        let plain = gnp(11, 0.1 + seed as f64 / 50.0, seed);
        let graph = Graph::from_edges(11, plain.edges().chain([(3, 3)]));
        let choices = [f64::NEG_INFINITY, -800.0, -2.0, 0.0, 0.5, 3.0, 800.0];
        let ln_weights = [(); 11].map(|()| choices[random.random_range(0..choices.len())]);
        assert_unbiased(&Sampler::weighted(&graph, &ln_weights), &graph, &ln_weights);
    }
}

#[test]
fn no_guide_makes_a_cover_impossible() {
    let graph = gnp(9, 0.4, 1);
    for slope in [1e9, -1e9, f64::NAN] {
        let absurd = CountGuide(|vertices: &[usize]| slope * vertices.len() as f64);
        let sampler = Sampler::custom(&graph, None, &order::default(&graph), absurd);
        assert_unbiased(&sampler, &graph, &[0.0; 9]);
    }
}

#[test]
fn exact_subtree_counts_leave_no_variance() {
    for graph in (0..10).map(|seed| gnp(9, 0.3, seed)) {
        let ln_count = |graph: &Graph| (independent_sets(graph).len() as f64).ln();
        let exact = CountGuide(|vertices: &[usize]| ln_count(&graph.induced(vertices)));
        let sampler = Sampler::custom(&graph, None, &[4, 8, 0, 2, 7, 1, 3, 6, 5], exact);
        for ln_weight in ln_weights(&sampler, 20) {
            assert_close(ln_weight, ln_count(&graph), 1e-12);
        }
    }
}

#[test]
fn the_tuned_guide_draws_what_its_plain_twin_draws() {
    let parts = generators::disjoint_union(&gnp(70, 0.1, 2), &generators::grid(8, 9));
    // The heavy weights take the totals past the range of floats.
    let cases =
        [(gnp(150, 0.4, 1), 0.0), (parts, 0.0), (gnp(70, 0.05, 3), 1.5), (gnp(70, 0.03, 4), 60.0)];
    for (graph, ln_weight_range) in cases {
        let mut random = stream(2, &[]);
        let mut fraction = || random.next_u32() as f64 / u32::MAX as f64;
        let weights: Vec<_> = graph.vertices().map(|_| fraction() * ln_weight_range).collect();
        let order = order::default(&graph);
        let tuned = Sampler::custom(&graph, Some(&weights), &order, RelaxationGuide);
        let twin = PlainGuide { graph: &graph, ln_weights: &weights };
        let plain = Sampler::custom(&graph, Some(&weights), &order, twin);
        for (tuned, plain) in ln_weights(&tuned, 8).into_iter().zip(ln_weights(&plain, 8)) {
            assert_close(tuned, plain, 1e-4);
        }
    }
}

#[test]
fn a_draw_does_not_depend_on_earlier_draws() {
    let graph = gnp(90, 0.2, 1);
    let last = ln_weights(&Sampler::new(&graph), 30)[29];
    let fresh = Sampler::new(&graph);
    let alone = fresh.draw(&mut fresh.scratch(), &mut stream(1, &[29]), &Control::default());
    assert_eq!(alone, Ok(last));
}

#[test]
fn weights_go_far_past_the_range_of_floats() {
    let matching = generators::product(&generators::edgeless(50_000), &generators::path(2));
    assert_close(ln_weights(&Sampler::new(&matching), 1)[0], 50_000.0 * 3f64.ln(), 1e-7);
    let star = generators::star(3001);
    assert_close(ln_weights(&Sampler::new(&star), 1)[0], 3000.0 * 2f64.ln(), 1e-9);
}

#[test]
fn both_sides_of_a_complete_bipartite_graph_are_found() {
    let graph = generators::complete_bipartite(30, 30);
    let alternating: Vec<usize> = (0..30).flat_map(|v| [v, v + 30]).collect();
    let sampler = Sampler::custom(&graph, None, &alternating, RelaxationGuide);
    assert_close(ln_sum(ln_weights(&sampler, 4000)) - 4000f64.ln(), 31.0 * 2f64.ln(), 0.3);
}

#[test]
fn a_side_that_the_relaxation_underrates_is_visited() {
    let triangles = generators::product(&generators::edgeless(30), &generators::complete(3));
    let graph = generators::join(&triangles, &generators::edgeless(62));
    // 4^30 covers leave out vertices of the triangles, and four times as many the others.
    let ln_mean = ln_sum(ln_weights(&Sampler::new(&graph), 20_000)) - 20_000f64.ln();
    assert_close(ln_mean, (5.0 * 4f64.powi(30)).ln(), 0.5);
}

#[test]
fn orders_keep_their_promises() {
    for graph in (0..20).map(|seed| gnp(30, 0.2, seed)) {
        let degrees = |vertices: &[usize]| {
            let subgraph = graph.induced(vertices);
            subgraph.vertices().map(|v| subgraph.degree(v)).collect::<Vec<_>>()
        };
        let (high, low) = (order::highest_degree_first(&graph), order::lowest_degree_last(&graph));
        for at in graph.vertices() {
            let (later, earlier) = (degrees(&high[at..]), degrees(&low[..=at]));
            assert_eq!(later.iter().max(), later.first());
            assert_eq!(earlier.iter().min(), earlier.last());
        }
    }
    assert_eq!(order::default(&generators::complete_bipartite(40, 2))[..2], [40, 41]);
}

#[test]
fn cancellation_ends_a_draw_that_would_take_minutes() {
    let graph = generators::grid(100, 100);
    let (sampler, control) = (Sampler::new(&graph), Control::default());
    let walked = sampler.walk(&mut sampler.scratch(), &control, |_| {
        control.cancel();
        false
    });
    assert_eq!(walked, Err(Stopped::Cancelled));
    assert_eq!(Relaxation::new(&graph).ln_expected(&control), Err(Stopped::Cancelled));
}
