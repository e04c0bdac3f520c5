//! Vertex orders for the [`Sampler`](super::Sampler).
//!
//! The relaxation takes a vertex's later neighbours for a random share of the later vertices. So
//! hubs should go first, while among vertices that are all alike the order should not single out
//! a structure, such as one side of a bipartite graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use vsets_graph_core::Graph;

/// Degrees are uneven once their variance is this many times that in a random graph.
const UNEVEN: f64 = 1.5;

/// [`highest_degree_first`] if the degrees are more uneven than in a random graph, and otherwise
/// [`lowest_degree_last`].
pub fn default(graph: &Graph) -> Vec<usize> {
    let n = graph.vertex_count() as f64;
    let mean = 2.0 * graph.edge_count() as f64 / n;
    let squares = graph.vertices().map(|v| (graph.degree(v) as f64 - mean).powi(2));
    if squares.sum::<f64>() / n > UNEVEN * mean * (1.0 - mean / n) {
        highest_degree_first(graph)
    } else {
        lowest_degree_last(graph)
    }
}

/// Each vertex has the highest degree in the subgraph on itself and the later ones.
pub fn highest_degree_first(graph: &Graph) -> Vec<usize> {
    peel(graph, |degree| degree)
}

/// Each vertex has the lowest degree in the subgraph on itself and the earlier ones.
pub fn lowest_degree_last(graph: &Graph) -> Vec<usize> {
    let mut order = peel(graph, Reverse);
    order.reverse();
    order
}

/// Again and again, removes the vertex whose degree in what is left has the greatest `rank`.
fn peel<R: Ord>(graph: &Graph, rank: impl Fn(u32) -> R) -> Vec<usize> {
    let mut degrees: Vec<u32> = graph.vertices().map(|v| graph.degree(v) as u32).collect();
    let entry = |v: usize, degrees: &[u32]| (rank(degrees[v]), Reverse(v as u32));
    let mut queue: BinaryHeap<_> = graph.vertices().map(|v| entry(v, &degrees)).collect();
    let mut removed = vec![false; degrees.len()];
    let mut order = Vec::with_capacity(degrees.len());
    while order.len() < degrees.len()
        && let Some((queued_rank, Reverse(v))) = queue.pop()
    {
        let v = v as usize;
        if removed[v] {
            continue;
        }
        if queued_rank != rank(degrees[v]) {
            // A rank that has fallen is corrected only when its entry reaches the top.
            queue.push(entry(v, &degrees));
            continue;
        }
        removed[v] = true;
        order.push(v);
        for u in graph.neighbors(v).filter(|&u| !removed[u]) {
            degrees[u] -= 1;
            if rank(degrees[u]) > rank(degrees[u] + 1) {
                queue.push(entry(u, &degrees));
            }
        }
    }
    order
}
