//! Takes out of the sets the members that add no pair.
//!
//! The sets are maximal, but on a graph with hubs most are there for the pairs of a few hubs, and
//! an ordinary vertex has met every other long before its last set.

use std::cmp::Reverse;

use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

/// With few sets nearly every member is needed.
const MIN_SETS: usize = 128;
/// Below this many members in all, the examples are small enough and better left maximal.
const MIN_VOLUME: usize = 1_000_000;

pub fn is_worthwhile(sets: &[VertexSet]) -> bool {
    sets.len() >= MIN_SETS && sets.iter().map(VertexSet::len).sum::<usize>() >= MIN_VOLUME
}

/// Subsets of `sets` that still hold every non-edge.
pub fn trim(
    graph: &Graph,
    sets: &[VertexSet],
    control: &Control,
) -> Result<Vec<VertexSet>, Stopped> {
    let n = graph.vertex_count();
    // A vertex meets the hubs last, and numbered by degree they share a few words.
    let mut order: Vec<_> = graph.vertices().collect();
    order.sort_by_key(|&v| Reverse(graph.degree(v)));
    let mut places = vec![0; n];
    order.iter().enumerate().for_each(|(place, &v)| places[v] = place);
    let renumber = |sets: &[VertexSet], numbers: &[usize]| {
        let one = |set: &VertexSet| VertexSet::from_vertices(n, set.iter().map(|v| numbers[v]));
        sets.iter().map(|set| control.check().map(|()| one(set))).collect::<Result<Vec<_>, _>>()
    };
    let mut sets = renumber(sets, &places)?;

    for (place, &v) in order.iter().enumerate().rev() {
        control.check()?;
        control.report("trimming the positives", Some(1.0 - place as f64 / n as f64));
        let near = graph.neighbors(v).chain([v]).map(|u| places[u]);
        let apart = VertexSet::from_vertices(n, near).complement();
        // The words that still have a vertex which `v` has not met.
        let mut unmet: Vec<_> = apart.words().iter().copied().enumerate().collect();
        for set in sets.iter_mut().filter(|set| set.contains(place)) {
            let (members, mut met) = (set.words(), 0);
            unmet.retain_mut(|(at, word)| {
                met |= *word & members[*at];
                *word &= !members[*at];
                *word != 0
            });
            if met == 0 {
                set.remove(place);
            }
        }
    }
    sets.retain(|set| set.len() > 1);
    renumber(&sets, &order)
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::generators;

    use super::*;
    use crate::Options;
    use crate::construct::pair_cover::Problem;

    #[test]
    fn trimmed_sets_are_smaller_and_hold_every_non_edge() {
        let (control, options) =
            (Control::default(), Options { effort: 0.0, ..Options::default() });
        let volume = |sets: &[VertexSet]| sets.iter().map(VertexSet::len).sum::<usize>();
        let (core, fringe) = (generators::gnp(40, 0.6, 1), generators::gnm(300, 300, 2));
        let graph = Graph::from_edges(300, core.edges().chain(fringe.edges()));
        let sets = Problem::any_size(&graph).solve(&options, &control).unwrap().sets;
        let trimmed = trim(&graph, &sets, &control).unwrap();
        assert!(4 * volume(&trimmed) < 3 * volume(&sets));
        assert!(trimmed.iter().all(|part| sets.iter().any(|set| part.is_subset(set))));
        for (u, v) in graph.complement().edges() {
            assert!(trimmed.iter().any(|set| set.contains(u) && set.contains(v)));
        }
    }
}
