//! Grows a set from one vertex, as a crystal grows from a seed.
//!
//! The next member is the free vertex with the most blocked neighbours. On a lattice that gives a
//! ground state without domain walls, and on a bipartite graph the side of the seed.

use std::collections::VecDeque;

use crate::{Graph, VertexSet};

/// A maximal independent set. Growth starts at the first free one of `seeds` whenever it stalls.
pub fn grow(graph: &Graph, seeds: impl IntoIterator<Item = usize>) -> VertexSet {
    let mut set = VertexSet::empty(graph.vertex_count());
    let mut free = vec![true; graph.vertex_count()];
    let mut blocked = vec![0; graph.vertex_count()];
    // The last queue holds those with the most blocked neighbours. The oldest goes first, which
    // keeps the crystal round.
    let mut queues: Vec<VecDeque<u32>> = Vec::new();
    let mut top = 0;
    let mut seeds = seeds.into_iter();
    loop {
        while top > 0 && queues[top - 1].is_empty() {
            top -= 1;
        }
        let waiting = queues[..top].last_mut().and_then(VecDeque::pop_front);
        let Some(v) = waiting.map(|v| v as usize).or_else(|| seeds.next()) else { return set };
        if !std::mem::take(&mut free[v]) {
            continue;
        }
        set.insert(v);
        for u in graph.neighbors(v) {
            if !std::mem::take(&mut free[u]) {
                continue;
            }
            for w in graph.neighbors(u).filter(|&w| free[w]) {
                blocked[w] += 1;
                top = top.max(blocked[w]);
                queues.resize_with(queues.len().max(top), VecDeque::new);
                queues[blocked[w] - 1].push_back(w as u32);
            }
        }
    }
}
