//! Dominating sets, total dominating sets and matchings with known counts.

use std::f64::consts::LN_2;

use vsets_counting::Sets::{DominatingSets, Matchings, TotalDominatingSets};
use vsets_counting::{Answer, Method, Options, Question, Rational, Sets, Weights, count, ln_of};
use vsets_graph_core::generators::{
    complete, complete_bipartite, cycle, disjoint_union, edgeless, gnm, gnp, grid, hypercube, join,
    king, path, product, queen, regular, torus, tree,
};
use vsets_graph_core::{Control, Graph};
use vsets_sis::Rule;
use vsets_sis::log_space::ln_sum;

/// The parts of a [`vsets_sis::Family`], and the logarithm of its count.
pub struct Grouped {
    pub graph: Graph,
    pub ln_weights: Vec<f64>,
    pub rule: Rule,
    pub ln_count: f64,
}

/// A name, whether it is a trap, and the case for a kind of set.
pub type Row = (&'static str, bool, fn(Sets) -> Grouped);

/// The rows of each kind.
pub fn suites() -> [(Sets, Vec<Row>); 3] {
    [(DominatingSets, DOMINATION), (TotalDominatingSets, DOMINATION), (Matchings, MATCHINGS)]
        .map(|(of, own)| (of, [SHARED, own].concat()))
}

// A weight of w makes small dominating sets w times as heavy, and large matchings.
#[rustfmt::skip]
const SHARED: &[Row] = &[
    ("cycle301", false, |of| counted(of, cycle(301), |_| 1)),
    ("tree400", false, |of| counted(of, tree(400, 1), |_| 1)),
    ("grid30x6", false, |of| counted(of, grid(30, 6), |_| 1)),
    ("king20x4", false, |of| counted(of, king(20, 4), |_| 2)),
    ("cubic50", false, |of| counted(of, regular(50, 3, 1), |_| 1)),
    ("sparse60-uneven", false, |of| counted(of, ringed(60, 15), |v| 1 + v * v % 7)),
    ("dense20-at-5", false, |of| counted(of, gnp(20, 0.4, 1), |_| 5)),
    ("cliques-in-a-row", false, |of| counted(of, product(&path(12), &complete(5)), |_| 3)),
    ("three-hubs", true, |of| counted(of, disjoint_union(&hubs(3, 700), &cycle(40)), |_| 1)),
    ("cycle60-at-100", true, |of| counted(of, cycle(60), |_| 100)),
    ("torus10x5-at-30", true, |of| counted(of, torus(10, 5), |_| 30)),
    ("grid8-at-300", true, |of| counted(of, grid(8, 8), |_| 300)),
    ("cube4-at-1000", true, |of| counted(of, hypercube(4), |_| 1000)),
    ("few-heavy", true, |of| counted(of, grid(12, 5), |v| if v % 17 == 0 { 1 << 20 } else { 1 })),
];

#[rustfmt::skip]
const DOMINATION: &[Row] = &[
    ("queen5-at-50", true, |of| counted(of, queen(5, 5), |_| 50)),
    ("biclique10-200-at-20", true, |of| counted(of, complete_bipartite(10, 200), |_| 20)),
    ("covers-of-biclique", true, |of| covers(of, complete_bipartite(18, 20), 1)),
    ("covers-of-two-phases", true, |of| covers(of, cliques_or_loose(8, 6, 23), 1)),
    ("covers-of-planted", true, |of| covers(of, planted(90, 18), 1)),
    ("twin-covers-of-biclique", true, |of| covers(of, complete_bipartite(18, 20), 2)),
    ("twin-covers-of-two-phases", true, |of| covers(of, cliques_or_loose(8, 6, 21), 2)),
    ("twin-covers-of-planted", true, |of| covers(of, planted(90, 18), 2)),
    ("padded-covers-of-two-phases", true, |of| covers(of, padded(cliques_or_loose(8, 6, 23)), 1)),
    ("padded-covers-of-planted", true, |of| covers(of, padded(planted(120, 22)), 1)),
    ("padded-twin-covers-of-planted", true, |of| covers(of, padded(planted(120, 20)), 2)),
    ("linked-covers-of-planted", true, |of| covers(of, linked(planted(200, 24)), 1)),
    ("linked-twin-covers-of-planted", true, |of| covers(of, linked(planted(200, 22)), 2)),
];

#[rustfmt::skip]
const MATCHINGS: &[Row] = &[
    ("complete18", false, |of| counted(of, complete(18), |_| 1)),
    ("wheel300-at-100", true, |of| counted(of, join(&cycle(300), &edgeless(1)), |_| 100)),
    ("biclique6-300", true, |of| counted(of, complete_bipartite(6, 300), |_| 1)),
    ("half-graph10-at-100", true, |of| counted(of, half_graph(10), |_| 100)),
    ("hexagons8-at-100", true, |of| counted(of, hexagons(8), |_| 100)),
    ("hexagons8-at-1000", true, |of| counted(of, hexagons(8), |_| 1000)),
    ("hexagons12-at-1000", true, |of| counted(of, hexagons(12), |_| 1000)),
];

/// Each edge of a matching has its `weight`, and so has each vertex outside a dominating set.
fn counted(of: Sets, graph: Graph, weight: impl Fn(u64) -> u64) -> Grouped {
    let items = if of == Matchings { graph.edge_count() } else { graph.vertex_count() };
    let weights: Vec<_> = (0..items as u64).map(weight).collect();
    let ln_weights: Vec<_> = weights.iter().map(|&weight| (weight as f64).ln()).collect();
    let ratios = weights.iter().map(|&weight| Rational::from_integer(weight.into()));
    let ln_count = match of {
        Matchings => ln_exact(&graph, of, ratios),
        _ => ln_exact(&graph, of, ratios.map(|it| it.recip())) + ln_weights.iter().sum::<f64>(),
    };
    grouped(of, &graph, ln_weights, ln_count)
}

fn ln_exact(graph: &Graph, of: Sets, weights: impl Iterator<Item = Rational>) -> f64 {
    let weights = Weights::PerVertex(weights.collect());
    let options = Options { method: Method::Exact, ..Default::default() };
    let exact = count(&Question::new(graph, of).weighted(&weights), &options, &Control::default());
    ln_of(&exact.ok().and_then(Answer::exact).expect("it is within reach of an exact count"))
}

fn grouped(of: Sets, graph: &Graph, ln_weights: Vec<f64>, ln_count: f64) -> Grouped {
    let (first, n) = (ln_weights.len(), graph.vertex_count());
    let members = graph.edges().enumerate().flat_map(|(edge, (u, v))| match of {
        Matchings => [(edge, first + u), (edge, first + v)],
        _ => [(u, first + v), (v, first + u)],
    });
    let homes = graph.vertices().filter(|_| of == DominatingSets).map(|v| (v, first + v));
    let rule = if of == Matchings { Rule::AtMostOne } else { Rule::NotAll };
    Grouped {
        graph: Graph::from_edges(first + n, members.chain(homes)),
        ln_weights,
        rule,
        ln_count,
    }
}

/// Domination with the phases of the vertex covers of `base`. Each vertex becomes some `twins`, and
/// each edge a vertex that is joined to those of both ends. A hub, which is in every set, dominates
/// the twins. Twins weigh 3.
///
/// Under plain domination an edge could dominate itself, so a weight of e^25 all but keeps it out.
fn covers(of: Sets, base: Graph, twins: usize) -> Grouped {
    let (n, m) = (twins * base.vertex_count(), base.edge_count());
    let (hub, leaf) = (n + m, n + m + 1);
    let ends = base.edges().enumerate().flat_map(|(edge, (u, v))| {
        (0..twins).flat_map(move |twin| [u, v].map(|end| (n + edge, twins * end + twin)))
    });
    let graph = Graph::from_edges(n + m + 2, ends.chain((0..n).chain([leaf]).map(|v| (v, hub))));
    let weight: i64 = if twins == 1 { 1 } else { 3 };
    let (all_out, any) = (weight.pow(twins as u32), (1 + weight).pow(twins as u32));
    let odds = Rational::new(all_out.into(), (any - all_out).into());
    let ln_covers = ln_exact(&base, Sets::IndependentSets, base.vertices().map(|_| odds.clone()))
        + base.vertex_count() as f64 * ((any - all_out) as f64).ln();
    let ln_edge = if of == DominatingSets { 25.0 } else { 0.0 };
    let mut ln_weights = vec![(weight as f64).ln(); n];
    ln_weights.extend(std::iter::repeat_n(ln_edge, m).chain([f64::NEG_INFINITY, 0.0]));
    grouped(of, &graph, ln_weights, ln_covers + m as f64 * ln_sum([0.0, ln_edge]) + LN_2)
}

/// A cycle with random chords.
fn ringed(n: usize, chords: usize) -> Graph {
    Graph::from_edges(n, cycle(n).edges().chain(gnm(n, chords, 1).edges()))
}

/// A ring of hubs, each with `leaves` of which every tenth is shared with the next.
fn hubs(count: usize, leaves: usize) -> Graph {
    let own = (0..count * leaves).map(|leaf| (count + leaf, leaf % count));
    let shared = own.clone().step_by(10).map(|(leaf, hub)| (leaf, (hub + 1) % count));
    Graph::from_edges(count * (1 + leaves), own.chain(shared).chain(cycle(count).edges()))
}

/// With a ring of cliques beside it, no single set holds much of the count.
fn padded(graph: Graph) -> Graph {
    disjoint_union(&graph, &product(&cycle(40), &complete(5)))
}

/// With a long path that hangs on it, it cannot be estimated apart either.
fn linked(graph: Graph) -> Graph {
    let (n, both) = (graph.vertex_count(), disjoint_union(&graph, &path(900)));
    Graph::from_edges(both.vertex_count(), both.edges().chain([(n - 1, n)]))
}

fn cliques_or_loose(cliques: usize, size: usize, loose: usize) -> Graph {
    join(&product(&edgeless(cliques), &complete(size)), &edgeless(loose))
}

/// G(n, 1/2) with no edge among the first `size` vertices.
fn planted(n: usize, size: usize) -> Graph {
    Graph::from_edges(n, gnp(n, 0.5, 1).edges().filter(|&(_, v)| v >= size))
}

/// It has one perfect matching among very many that are nearly so.
fn half_graph(side: usize) -> Graph {
    Graph::from_edges(2 * side, (0..side).flat_map(|u| (u..side).map(move |v| (u, side + v))))
}

/// A chain of hexagons with one perfect matching, and 2^`count` that miss only its two ends.
fn hexagons(count: usize) -> Graph {
    let ring = |at: usize| (0..6).map(move |i| (1 + 6 * at + i, 1 + 6 * at + (i + 1) % 6));
    let link = |at: usize| {
        let from = if at == 0 { 0 } else { 6 * at - 2 };
        (from, 1 + 6 * at)
    };
    Graph::from_edges(6 * count + 2, (0..count).flat_map(ring).chain((0..=count).map(link)))
}
