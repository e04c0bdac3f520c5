//! Proven lower bounds on the number of independent sets that hold every non-edge.

use std::cmp::Reverse;

use vsets_graph_core::search::binomial;
use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

use super::non_edge_count;

/// The work that the search for conflicting pairs may take. Any part of its result is a bound.
const PACKING_WORK: usize = 100_000_000;
/// It looks among this many vertices, those of highest degree.
const PACKING_VERTICES: usize = 2000;

/// The best of three bounds, for sets of at most `max_size` vertices if that is given.
pub fn of_positives(
    graph: &Graph,
    max_size: Option<usize>,
    control: &Control,
) -> Result<usize, Stopped> {
    let packing = conflicting_pairs(graph, control)?.len();
    let counted = by_counting(graph, max_size);
    control.check()?;
    Ok(packing.max(counted).max(by_induced_matching(graph)))
}

/// An independent set has at most one vertex from each clique of a partition, say a vertices in
/// all. So a vertex with d non-neighbours lies in at least ⌈d / (a - 1)⌉ sets: Schönheim's bound.
fn by_counting(graph: &Graph, max_size: Option<usize>) -> usize {
    if non_edge_count(graph) == 0 {
        return 0;
    }
    let n = graph.vertex_count();
    let mut is_placed = vec![false; n];
    let mut cliques = 0;
    for first in graph.vertices() {
        if !std::mem::replace(&mut is_placed[first], true) {
            cliques += 1;
            let mut candidates: Vec<_> =
                graph.neighbors(first).filter(|&v| !is_placed[v]).collect();
            while let Some(v) = candidates.pop() {
                is_placed[v] = true;
                candidates.retain(|&u| graph.has_edge(u, v));
            }
        }
    }
    let largest = cliques.min(max_size.unwrap_or(n));
    let places = graph.vertices().map(|v| (n - 1 - graph.degree(v)).div_ceil(largest - 1));
    places.sum::<usize>().div_ceil(largest)
}

/// On an induced matching of t ≥ 2 edges, s sets form a binary covering array of strength 2 with t
/// columns, so t ≤ C(s - 1, ⌈s / 2⌉): the theorem of Katona, and of Kleitman and Spencer.
fn by_induced_matching(graph: &Graph) -> usize {
    let matched = induced_matching_size(graph);
    if matched < 2 {
        return 0;
    }
    let columns = |rows: usize| binomial(rows - 1, rows.div_ceil(2));
    (4..).find(|&rows| columns(rows) >= matched as f64).expect("binomials grow without bound")
}

/// The size of a greedy choice of edges with no edge between any two.
pub fn induced_matching_size(graph: &Graph) -> usize {
    let mut edges: Vec<_> = graph.edges().map(|(u, v)| (u as u32, v as u32)).collect();
    edges.sort_by_key(|&(u, v)| graph.degree(u as usize) + graph.degree(v as usize));
    let mut is_near = vec![false; graph.vertex_count()];
    let mut matched = 0;
    for (u, v) in edges.into_iter().map(|(u, v)| (u as usize, v as usize)) {
        if !is_near[u] && !is_near[v] {
            matched += 1;
            graph.neighbors(u).chain(graph.neighbors(v)).for_each(|w| is_near[w] = true);
        }
    }
    matched
}

/// Non-edges of which no two fit in one independent set, so that each needs a set of its own.
pub fn conflicting_pairs(graph: &Graph, control: &Control) -> Result<Vec<(usize, usize)>, Stopped> {
    let mut vertices: Vec<_> = graph.vertices().collect();
    vertices.sort_by_key(|&v| Reverse(graph.degree(v)));
    vertices.truncate(PACKING_VERTICES);
    let graph = graph.induced(&vertices);
    let n = graph.vertex_count();
    let neighborhood = |v| VertexSet::from_vertices(n, graph.neighbors(v));
    // For each vertex, the others with which it forms a pair that conflicts with all those chosen.
    let mut partners: Vec<_> = graph.vertices().map(|v| neighborhood(v).complement()).collect();
    partners.iter_mut().enumerate().for_each(|(v, row)| row.remove(v));
    let mut pairs = Vec::new();
    let steps = PACKING_WORK / (4 * graph.edge_count() + n * n.div_ceil(32)).max(1);
    while pairs.len() < steps {
        control.check()?;
        // A candidate survives if it touches the neighbours of the chosen pair.
        let counts: Vec<_> = partners.iter().map(VertexSet::len).collect();
        let saved = |v, known: &VertexSet| -> usize {
            graph.neighbors(v).filter(|&u| !known.contains(u)).map(|u| counts[u]).sum()
        };
        let mut touched = VertexSet::empty(n);
        let ends = graph.vertices().filter(|&v| counts[v] > 0);
        let Some(u) = ends.max_by_key(|&v| saved(v, &touched)) else { break };
        touched.extend(graph.neighbors(u));
        let v = partners[u].iter().max_by_key(|&v| saved(v, &touched)).expect("u has a partner");
        touched.extend(graph.neighbors(v));
        touched.missing().for_each(|w| partners[w].intersect_with(&touched));
        pairs.push((vertices[u], vertices[v]));
    }
    Ok(pairs)
}
