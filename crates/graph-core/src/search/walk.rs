//! A random walk on independent sets that drifts towards large ones.
//!
//! A step brings a vertex in and pushes its neighbours out. It is always made if that is one
//! neighbour or none, and seldom if two. This proves nothing, but on large graphs it finds sets that
//! greed misses and that branching would not reach in any time.

use rand::RngExt;

use crate::random::{Random, stream};
use crate::{Graph, VertexSet};

/// One in this many of the steps that shrink the set is made.
const RELUCTANCE: u32 = 400;

/// Invariant: `members` is independent, and `beside[v]` counts the members next to `v`.
pub(super) struct Walk<'a> {
    graph: &'a Graph,
    allowed: Vec<usize>,
    members: VertexSet,
    size: usize,
    beside: Vec<u32>,
    random: Random,
}

impl<'a> Walk<'a> {
    /// Starts from the empty set, and keeps to `allowed`.
    pub(super) fn new(graph: &'a Graph, allowed: &VertexSet) -> Self {
        let n = graph.vertex_count();
        // Different questions get different walks, and the same question the same one.
        let random =
            stream(0, &allowed.words().iter().map(|&word| word as u64).collect::<Vec<_>>());
        let (members, beside) = (VertexSet::empty(n), vec![0; n]);
        Self { graph, allowed: allowed.iter().collect(), members, size: 0, beside, random }
    }

    /// Goes on for about `work` steps, or until the set has `size` members, which it then returns.
    pub(super) fn reach(&mut self, size: usize, mut work: usize) -> Option<Vec<usize>> {
        while self.size < size {
            work = work.checked_sub(1).filter(|_| self.allowed.len() >= size)?;
            let v = self.allowed[self.random.random_range(0..self.allowed.len())];
            let enters = match self.beside[v] {
                0 => !self.members.contains(v),
                1 => true,
                2 => self.random.random_ratio(1, RELUCTANCE),
                _ => false,
            };
            if enters {
                work = work.saturating_sub(self.graph.degree(v));
                self.enter(v);
            }
        }
        Some(self.members.iter().collect())
    }

    fn enter(&mut self, v: usize) {
        for u in self.graph.neighbors(v) {
            self.beside[u] += 1;
            if self.members.contains(u) {
                self.members.remove(u);
                self.size -= 1;
                self.graph.neighbors(u).for_each(|w| self.beside[w] -= 1);
            }
        }
        self.members.insert(v);
        self.size += 1;
    }
}
