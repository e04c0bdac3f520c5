//! Matchings and dominating sets, against brute force and closed forms.

use vsets_graph_core::generators::{complete, cycle, gnm, star};
use vsets_sis::log_space::ln_sum;
use vsets_sis::{Doubt, Error, Family, Method, Rule, merge};

use super::*;

/// Variables, and the members of each group.
struct Case {
    graph: Graph,
    ln_weights: Vec<f64>,
    rule: Rule,
}

impl Case {
    fn matchings(graph: &Graph, ln_weight: impl Fn(usize) -> f64) -> Self {
        let m = graph.edge_count();
        let ends = graph.edges().enumerate().flat_map(|(e, (u, v))| [(e, m + u), (e, m + v)]);
        let graph = Graph::from_edges(m + graph.vertex_count(), ends);
        Self { graph, ln_weights: (0..m).map(ln_weight).collect(), rule: Rule::AtMostOne }
    }

    /// The complements of the dominating sets.
    fn domination(graph: &Graph, is_total: bool, ln_weight: impl Fn(usize) -> f64) -> Self {
        let n = graph.vertex_count();
        let homes = graph.vertices().filter(|_| !is_total).map(|v| (v, n + v));
        let members = graph.edges().flat_map(|(u, v)| [(u, n + v), (v, n + u)]).chain(homes);
        let graph = Graph::from_edges(2 * n, members);
        Self { graph, ln_weights: (0..n).map(ln_weight).collect(), rule: Rule::NotAll }
    }

    fn family(&self) -> Family<'_> {
        Family { graph: &self.graph, ln_weights: &self.ln_weights, rule: self.rule }
    }

    fn estimate(&self, seed: u64) -> Report {
        self.family().estimate(&seeded(seed), &Control::default()).unwrap()
    }

    /// Each set of some weight as bits, with the logarithm of that weight.
    fn sets(&self) -> Vec<(u32, f64)> {
        let n = self.ln_weights.len();
        let bits = |group| self.graph.neighbors(group).map(|v| 1 << v).sum();
        let groups: Vec<u32> = (n..self.graph.vertex_count()).map(bits).collect();
        let obeys = |set: u32, group: u32| match self.rule {
            Rule::AtMostOne => (set & group).count_ones() <= 1,
            _ => set & group != group,
        };
        let weigh = |set| (0..n).filter(|v| set >> v & 1 == 1).map(|v| self.ln_weights[v]).sum();
        let sets = (0..1 << n).filter(|&set| groups.iter().all(|&group| obeys(set, group)));
        sets.map(|set| (set, weigh(set))).filter(|it: &(u32, f64)| it.1.is_finite()).collect()
    }
}

fn ln_where(sets: &[(u32, f64)], holds: impl Fn(u32) -> bool) -> f64 {
    ln_sum(sets.iter().filter(|it| holds(it.0)).map(|it| it.1).collect::<Vec<_>>())
}

/// One of each kind, with uneven weights of which one is zero.
fn small_cases(seed: u64) -> [Case; 3] {
    let ln_weight = |v: usize| (((v as u64 + seed) % 13) as f64 / 4.0).ln();
    let connected = Graph::from_edges(14, gnm(14, 9, seed).edges().chain(cycle(13).edges()));
    let with_leaf = Graph::from_edges(14, connected.edges().chain([(0, 13)]));
    [
        Case::matchings(&gnm(10, 15, seed), ln_weight),
        Case::domination(&gnm(14, 20, seed), false, ln_weight),
        Case::domination(&with_leaf, true, ln_weight),
    ]
}

#[test]
fn totals_are_calibrated_and_their_bounds_hold() {
    let z_score = |seed| {
        small_cases(seed).map(|it| z_score(&it.estimate(seed), ln_where(&it.sets(), |_| true)))
    };
    assert_calibrated(&(0..30).flat_map(z_score).collect::<Vec<_>>());
}

#[test]
fn sizes_marginals_samples_and_shards_agree_with_brute_force() {
    let (options, control) = (seeded(1), Control::default());
    for case in small_cases(3) {
        let (family, sets) = (case.family(), case.sets());
        let ln_total = ln_where(&sets, |_| true);
        let ln_of_size = |size| ln_where(&sets, |set| set.count_ones() as usize == size);
        let sizes = family.estimate_by_size(&options, &control).unwrap().sizes;
        assert!(sizes.len() >= 5, "{sizes:?}");
        for it in sizes {
            assert!((it.ln_value - ln_of_size(it.size)).abs() < 4.5 * it.relative_error + 1e-9);
        }
        let one = family.estimate_size(3, &options, &control).unwrap();
        assert!(z_score(&one, ln_of_size(3)).abs() < 4.5);

        let found = family.estimate_marginals(&options, &control).unwrap();
        let samples = family.sample(None, &options, &control).unwrap().take(2000);
        let samples: Vec<u32> =
            samples.map(|set| set.unwrap().iter().map(|v| 1 << v).sum()).collect();
        assert!(samples.iter().all(|set| sets.binary_search_by_key(set, |it| it.0).is_ok()));
        for v in 0..case.ln_weights.len() {
            let chance = (ln_where(&sets, |set| set >> v & 1 == 1) - ln_total).exp();
            assert!((found.probabilities[v] - chance).abs() <= 4.5 * found.standard_errors[v]);
            let share = samples.iter().filter(|&set| set >> v & 1 == 1).count() as f64 / 2000.0;
            assert!((share - chance).abs() < 0.05, "{share} against {chance}");
        }

        let shards =
            [0, 1].map(|index| family.estimate_shard(index, 2, &options, &control).unwrap());
        assert!(z_score(&merge(&shards).unwrap(), ln_total).abs() < 4.5);
    }
}

#[test]
fn hubs_agree_with_closed_forms() {
    // Two hubs share 2,000 leaves. A matching has no edge, one, or one at each hub.
    let hubs = Graph::from_edges(2002, (2..2002).flat_map(|leaf| [(0, leaf), (1, leaf)]));
    let matchings = Case::matchings(&hubs, |_| 0.0).estimate(1);
    assert!(z_score(&matchings, (4001.0 + 2000.0 * 1999f64).ln()).abs() < 4.5);
    // A total dominating set has a hub and a leaf. Leaves are so dear that it has about one.
    let odds: f64 = 1000.0;
    let total = Case::domination(&hubs, true, |v| if v < 2 { 0.0 } else { odds.ln() }).estimate(1);
    let ln_leaves = 2000.0 * odds.ln() + (2000.0 * odds.recip().ln_1p()).exp_m1().ln();
    assert!(z_score(&total, 3f64.ln() + ln_leaves).abs() < 4.5);
}

#[test]
fn a_lopsided_phase_in_a_subdivision_is_found() {
    // Total domination splits into the vertex covers of K(18, 20) and its edge covers, which are
    // all but 0.01% of the sets of edges.
    let edges = (0..360).flat_map(|e| [(38 + e, e / 20), (38 + e, 18 + e % 20)]);
    let case = Case::domination(&Graph::from_edges(398, edges), true, |_| 0.0);
    let ln_count = (5.0 * 2f64.powi(18)).ln() + 360.0 * 2f64.ln() - 20.0 / 2f64.powi(18);
    let estimate = case.estimate(1).estimate.unwrap();
    assert!((estimate.ln_value - ln_count).abs() < 4.5 * estimate.relative_error + 1e-4);
}

#[test]
fn frozen_chains_and_room_for_a_planted_set_are_refused() {
    let frozen = Case::matchings(&complete(8), |_| 20.0).estimate(1);
    assert_eq!(frozen.estimate, Err(Doubt::OutOfReach));
    let roomy = Case::domination(&gnm(200, 1500, 1), false, |_| 50f64.ln());
    let options = Options { relative_error: 0.05, ..seeded(1) };
    let report = roomy.family().estimate(&options, &Control::default()).unwrap();
    assert_eq!(report.estimate, Err(Doubt::RoomToHide));
}

#[test]
fn malformed_groups_and_the_sequential_sampler_are_errors() {
    let control = Control::default();
    let joined = Family { graph: &star(4), ln_weights: &[0.0; 2], rule: Rule::AtMostOne };
    assert_eq!(joined.estimate(&seeded(1), &control), Err(Error::Group { vertex: 0 }));
    let isolated = Case::domination(&Graph::from_edges(3, [(0, 1)]), true, |_| 0.0);
    assert_eq!(isolated.family().estimate(&seeded(1), &control), Err(Error::Group { vertex: 5 }));
    let sequential = Options { method: Method::Sequential, ..seeded(1) };
    let ring = Case::matchings(&cycle(5), |_| 0.0);
    assert_eq!(ring.family().estimate(&sequential, &control), Err(Error::SequentialGroups));
}
