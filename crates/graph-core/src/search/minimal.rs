//! Lists of minimal covers and of minimal closed neighbourhoods.

use super::{Budget, IndependentSetSearch, SearchError};
use crate::{Control, Graph, Stopped, VertexSet};

/// The distinct closed neighbourhoods that contain no other, each in increasing order.
///
/// A set is dominating exactly when it meets them all, and two graphs have the same dominating sets
/// exactly when they have the same of these.
pub fn minimal_closed_neighborhoods(
    graph: &Graph,
    control: &Control,
) -> Result<Vec<Vec<usize>>, Stopped> {
    // N[u] can lie within N[v] only if u is beside v. Of equal ones the least vertex stays.
    let displaces = |u: usize, v: usize| {
        (graph.degree(u), u) < (graph.degree(v), v)
            && graph.neighbors(u).all(|w| w == v || graph.has_edge(v, w))
    };
    let mut kept = Vec::new();
    for v in graph.vertices() {
        control.check()?;
        if !graph.neighbors(v).any(|u| displaces(u, v)) {
            let mut closed: Vec<_> = graph.neighbors(v).chain([v]).collect();
            let place = graph.neighbor_slice(v).partition_point(|&u| (u as usize) < v);
            closed[place..].rotate_right(1);
            kept.push(closed);
        }
    }
    Ok(kept)
}

/// The minimal vertex covers with at most `max_size` vertices, each in increasing order.
///
/// This is the proof of Lemma 2.5 of Evans, Fellows, Clark and Wallis, "Algorithms for Learning and
/// Teaching Sets of Vertices in Graphs". Given any cover A, a minimal cover B is A ∩ B together with
/// the neighbours of A - B. So there are at most 2^|A|, and they are found by trying each A - B.
pub fn minimal_covers(
    graph: &Graph,
    max_size: usize,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, SearchError> {
    let n = graph.vertex_count();
    let search = IndependentSetSearch::new(graph, n.saturating_sub(max_size));
    let Some(mut outside) = search.find(&[], &[], budget)? else { return Ok(Vec::new()) };
    let is_spare = |v, outside: &VertexSet| {
        !graph.has_loop(v) && !graph.neighbors(v).any(|u| outside.contains(u))
    };
    for v in graph.vertices() {
        if is_spare(v, &outside) {
            outside.insert(v);
        }
    }
    let base: Vec<_> = outside.missing().collect();

    let mut covers = Vec::new();
    // The vertices outside the cover so far, and how many of `base` are decided.
    let mut pending = vec![(VertexSet::full(n), 0)];
    while let Some((mut outside, decided)) = pending.pop() {
        budget.spend(outside.words().len())?;
        if n - outside.len() > max_size {
            continue;
        }
        let Some(&v) = base.get(decided) else {
            budget.spend(outside.missing().map(|v| 1 + graph.degree(v)).sum())?;
            if !outside.missing().any(|v| is_spare(v, &outside)) {
                covers.push(outside.missing().collect());
            }
            continue;
        };
        if outside.contains(v) && !graph.has_loop(v) && graph.degree(v) <= max_size {
            let mut without = outside.clone();
            graph.neighbors(v).for_each(|u| without.remove(u));
            pending.push((without, decided + 1));
        }
        outside.remove(v);
        pending.push((outside, decided + 1));
    }
    covers.sort_unstable();
    Ok(covers)
}
