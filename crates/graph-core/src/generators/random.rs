//! Random graphs. The same arguments and seed always give the same graph.

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::pairs;
use crate::Graph;
use crate::random::{Random, stream};

/// G(n, p): each pair is an edge with probability `p`. Takes O(n + m).
///
/// # Panics
/// If `p` is not between 0 and 1.
pub fn gnp(n: usize, p: f64, seed: u64) -> Graph {
    assert!((0.0..=1.0).contains(&p), "the probability {p} is not between 0 and 1");
    let mut random = stream(seed, &[]);
    let mut edges = Vec::new();
    // Skips geometric runs of non-edges (Batagelj and Brandes, "Efficient generation of large
    // random networks").
    for v in (1..n).filter(|_| p > 0.0) {
        let mut gap = || ((1.0 - random.random::<f64>()).ln() / (-p).ln_1p()) as usize;
        let mut u = gap();
        while u < v {
            edges.push((u, v));
            u = (u + 1).saturating_add(gap());
        }
    }
    Graph::from_edges(n, edges)
}

/// G(n, m): uniform among the graphs with `m` edges.
///
/// # Panics
/// If `m` is above C(n, 2).
pub fn gnm(n: usize, m: usize, seed: u64) -> Graph {
    let possible = n * n.saturating_sub(1) / 2;
    assert!(m <= possible, "{n} vertices cannot have {m} edges");
    if m > possible / 2 {
        return gnm(n, possible - m, seed).complement();
    }
    let mut random = stream(seed, &[]);
    let mut edges = FxHashSet::default();
    while edges.len() < m {
        let (u, v) = (random.random_range(0..n), random.random_range(0..n));
        if u != v {
            edges.insert((u.min(v), u.max(v)));
        }
    }
    Graph::from_edges(n, edges)
}

/// A random graph in which every vertex has the given degree; close to uniform for small degrees.
///
/// # Panics
/// If there is none: `degree` must be below `n`, and `n * degree` even.
pub fn regular(n: usize, degree: usize, seed: u64) -> Graph {
    assert!(
        degree < n && (n * degree).is_multiple_of(2),
        "no {degree}-regular graph on {n} vertices"
    );
    if 2 * degree >= n {
        return regular(n, n - 1 - degree, seed).complement();
    }
    let mut random = stream(seed, &[]);
    loop {
        if let Some(edges) = pair_up_ends(n, degree, &mut random) {
            return Graph::from_edges(n, edges);
        }
    }
}

/// Pairs edge ends at random, and pairs again those that made a loop or a repeat.
fn pair_up_ends(n: usize, degree: usize, random: &mut Random) -> Option<FxHashSet<(usize, usize)>> {
    const PATIENCE: usize = 20;
    let mut edges = FxHashSet::default();
    let mut ends: Vec<usize> = (0..n * degree).map(|end| end / degree).collect();
    let mut idle_rounds = 0;
    while !ends.is_empty() && idle_rounds < PATIENCE {
        ends.shuffle(random);
        let rejected: Vec<usize> = (ends.as_chunks().0.iter())
            .filter(|&&[u, v]| u == v || !edges.insert((u.min(v), u.max(v))))
            .flatten()
            .copied()
            .collect();
        idle_rounds = if rejected.len() == ends.len() { idle_rounds + 1 } else { 0 };
        ends = rejected;
    }
    ends.is_empty().then_some(edges)
}

/// A random recursive tree: each vertex is joined to a uniformly chosen earlier one.
pub fn tree(n: usize, seed: u64) -> Graph {
    let mut random = stream(seed, &[]);
    Graph::from_edges(n, (1..n).map(|v| (random.random_range(0..v), v)))
}

/// A graph in which `cover` random vertices cover every edge: each pair that includes one of
/// them is an edge with probability `p`.
///
/// # Panics
/// If `cover` is above `n`, or `p` is not between 0 and 1.
pub fn planted_cover(n: usize, cover: usize, p: f64, seed: u64) -> Graph {
    assert!(cover <= n, "{n} vertices cannot hold a cover of {cover}");
    let mut random = stream(seed, &[]);
    let candidates = pairs(n).take_while(|&(u, _)| u < cover);
    shuffled(&Graph::from_edges(n, candidates.filter(|_| random.random_bool(p))), seed)
}

/// The same graph with its vertices renumbered at random.
pub fn shuffled(graph: &Graph, seed: u64) -> Graph {
    let mut order: Vec<usize> = graph.vertices().collect();
    order.shuffle(&mut stream(seed, &[1]));
    graph.induced(&order)
}

/// The test graphs of Vaisman, "Sequential Monte Carlo Method for counting vertex covers".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// 100 vertices and 2,432 edges.
    One,
    /// 300 vertices; each draws a uniform probability for its edges to later vertices.
    Two,
    /// 1,000 vertices and 64,251 edges.
    Three,
    /// 1,000 vertices and 249,870 edges.
    Four,
}

/// A graph drawn from one of the four models.
///
/// Models 1, 3 and 4 draw a fresh probability for each edge, which makes them plain random
/// graphs; they get the number of edges that the slides report.
pub fn model(model: Model, seed: u64) -> Graph {
    match model {
        Model::One => gnm(100, 2_432, seed),
        Model::Two => {
            let mut random = stream(seed, &[]);
            let chances: Vec<f64> = (0..300).map(|_| random.random()).collect();
            let edges = pairs(chances.len()).filter(|&(u, _)| random.random_bool(chances[u]));
            Graph::from_edges(chances.len(), edges)
        }
        Model::Three => gnm(1_000, 64_251, seed),
        Model::Four => gnm(1_000, 249_870, seed),
    }
}
