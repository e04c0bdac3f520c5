//! The heaviest clique. In a sparse graph, it is a vertex and some of its later neighbours in an
//! order of degeneracy. Those are few, so only their complement is built.

use super::dense::Dense;
use super::independent::heaviest_independent_set;
use super::rounds::Optimum;
use super::rows::Rows;
use crate::search::Budget;
use crate::{Control, Graph, VertexSet};

/// A heaviest clique or, if `control` stops the search, the best one found and a bound.
///
/// Loops do not matter. It need not be maximal. Takes O(n + m) memory.
///
/// # Panics
/// Unless each vertex has a weight.
pub fn heaviest_clique(graph: &Graph, weights: &[u64], seed: u64, control: &Control) -> Optimum {
    let n = graph.vertex_count();
    assert_eq!(weights.len(), n, "each vertex needs a weight");
    if 8 * graph.edge_count() >= n.saturating_mul(n) {
        return heaviest_independent_set(&graph.complement(), weights, seed, control);
    }
    let (order, later) = oriented(graph);
    let weight = |v: usize| i128::from(weights[v]);
    // A clique has one vertex of a colour at most.
    let (mut colours, mut bounds) = (vec![0; n], vec![0; n]);
    let mut heaviest: Vec<i128> = Vec::new();
    let (mut best, mut value) = (Vec::new(), 0);
    for &v in order.iter().rev() {
        for u in later.row(v) {
            heaviest.resize(heaviest.len().max(colours[u] + 1), 0);
            heaviest[colours[u]] = heaviest[colours[u]].max(weight(u) + 1);
        }
        colours[v] = heaviest.iter().position(|&it| it == 0).unwrap_or(heaviest.len());
        bounds[v] = weight(v) + heaviest.drain(..).map(|it| (it - 1).max(0)).sum::<i128>();
        if weight(v) > value {
            (best, value) = (vec![v], weight(v));
        }
    }
    let (mut budget, mut places, mut bound) = (Budget::unlimited(control), vec![None; n], 0);
    for &v in order.iter().rev() {
        if bounds[v] <= value {
            continue;
        }
        if control.check().is_err() {
            bound = bound.max(bounds[v]);
            continue;
        }
        let around = Vec::from_iter(later.row(v));
        around.iter().enumerate().for_each(|(place, &u)| places[u] = Some(place));
        let edges = around.iter().enumerate().flat_map(|(place, &u)| {
            later.row(u).filter_map(|x| places[x]).map(move |other| (place, other))
        });
        let conflicts = Graph::from_edges(around.len(), edges).complement();
        around.iter().for_each(|&u| places[u] = None);
        let own = Vec::from_iter(around.iter().map(|&u| weights[u]));
        match Dense::new(&conflicts, &own).best(value - weight(v), &mut budget) {
            Ok(Some(found)) => {
                value = found.value + weight(v);
                best = found.set.into_iter().map(|place| around[place]).chain([v]).collect();
            }
            Ok(None) => {}
            Err(_) => bound = bound.max(bounds[v]),
        }
    }
    Optimum::new(
        VertexSet::from_vertices(n, best),
        value as u128,
        bound.max(value) as u128,
        control,
    )
}

/// The order in which vertices of least degree leave, and the later neighbours of each.
fn oriented(graph: &Graph) -> (Vec<usize>, Rows) {
    let n = graph.vertex_count();
    let mut degrees = Vec::from_iter(graph.vertices().map(|v| graph.degree(v)));
    let mut buckets = vec![Vec::new(); degrees.iter().max().map_or(0, |most| most + 1)];
    graph.vertices().for_each(|v| buckets[degrees[v]].push(v));
    let (mut order, mut places, mut least) = (Vec::new(), vec![usize::MAX; n], 0);
    while order.len() < n {
        match buckets[least].pop() {
            None => least += 1,
            Some(v) if places[v] == usize::MAX => {
                places[v] = order.len();
                order.push(v);
                for u in graph.neighbors(v).filter(|&u| places[u] == usize::MAX) {
                    degrees[u] -= 1;
                    buckets[degrees[u]].push(u);
                }
                least = least.saturating_sub(1);
            }
            Some(_) => {}
        }
    }
    let mut later = Rows::new();
    graph
        .vertices()
        .for_each(|v| later.push(graph.neighbors(v).filter(|&u| places[u] > places[v])));
    (order, later)
}
