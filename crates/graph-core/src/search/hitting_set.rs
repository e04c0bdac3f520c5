//! Finds a set of a given size that meets every clause of a family.
//!
//! It branches on a vertex of the unmet clause with the fewest candidates, so a search for k
//! vertices among clauses of at most d has O(d^k) nodes.

use std::cmp::Reverse;

use super::{Budget, SearchError};
use crate::{Control, Stopped, VertexSet};

/// Answers many questions about the sets that meet every one of some sets of vertices, the clauses.
///
/// Dominating sets are those of [`minimal_closed_neighborhoods`](super::minimal_closed_neighborhoods).
#[derive(Clone, Debug)]
pub struct HittingSetSearch {
    clauses: Vec<Vec<usize>>,
    /// The clauses that each vertex is in.
    occurrences: Vec<Vec<usize>>,
}

impl HittingSetSearch {
    /// Prepares to search the vertices `0..vertices`, which the clauses must keep to.
    pub fn new<'a>(
        vertices: usize,
        clauses: impl IntoIterator<Item = &'a [usize]>,
        control: &Control,
    ) -> Result<Self, Stopped> {
        let mut given: Vec<_> = clauses.into_iter().collect();
        // Short clauses first make the packing bound stronger.
        given.sort_by_key(|clause| clause.len());
        // Lists that are made in order and never move are several times quicker to build and free.
        let mut counts = vec![0; vertices];
        given.iter().copied().flatten().for_each(|&v| counts[v] += 1);
        let mut occurrences: Vec<_> = counts.into_iter().map(Vec::with_capacity).collect();
        let mut clauses = Vec::with_capacity(given.len());
        for (index, clause) in given.into_iter().enumerate() {
            control.check()?;
            let mut clause = clause.to_vec();
            clause.sort_unstable();
            clause.dedup();
            clause.iter().for_each(|&v| occurrences[v].push(index));
            clauses.push(clause);
        }
        Ok(Self { clauses, occurrences })
    }

    /// Exactly `size` of the distinct vertices `allowed` that meet every clause. Earlier vertices
    /// win ties, and fill the places that are left over.
    pub fn find(
        &self,
        size: usize,
        allowed: &[usize],
        budget: &mut Budget,
    ) -> Result<Option<VertexSet>, SearchError> {
        if allowed.len() < size {
            return Ok(None);
        }
        let mut branching = Branching::new(self, allowed);
        if !branching.solve(size, budget)? {
            return Ok(None);
        }
        let chosen = branching.decisions.iter().filter(|decision| decision.taken);
        let n = self.occurrences.len();
        let mut found = VertexSet::from_vertices(n, chosen.map(|decision| decision.vertex));
        let spare = size - found.len();
        allowed.iter().filter(|&&v| found.insert(v)).take(spare).for_each(drop);
        Ok(Some(found))
    }
}

struct Decision {
    vertex: usize,
    taken: bool,
}

/// Invariant: `open` holds the allowed vertices with no decision. For each clause, `hits` counts
/// its taken vertices and `candidates` its open ones.
struct Branching<'a> {
    family: &'a HittingSetSearch,
    ranks: Vec<usize>,
    open: VertexSet,
    hits: Vec<usize>,
    candidates: Vec<usize>,
    decisions: Vec<Decision>,
    taken: usize,
    packed: VertexSet,
}

impl<'a> Branching<'a> {
    fn new(family: &'a HittingSetSearch, allowed: &[usize]) -> Self {
        let n = family.occurrences.len();
        let open = VertexSet::from_vertices(n, allowed.iter().copied());
        let mut ranks = vec![0; n];
        allowed.iter().enumerate().for_each(|(rank, &v)| ranks[v] = rank);
        let count = |clause: &Vec<usize>| clause.iter().filter(|&&v| open.contains(v)).count();
        let candidates = family.clauses.iter().map(count).collect();
        let hits = vec![0; family.clauses.len()];
        let packed = VertexSet::empty(n);
        Self { family, ranks, open, hits, candidates, decisions: Vec::new(), taken: 0, packed }
    }

    fn solve(&mut self, size: usize, budget: &mut Budget) -> Result<bool, SearchError> {
        loop {
            let unmet = (0..self.hits.len()).filter(|&clause| self.hits[clause] == 0);
            let Some(tightest) = unmet.min_by_key(|&clause| self.candidates[clause]) else {
                return Ok(true);
            };
            let mut work = self.hits.len();
            let left = size - self.taken;
            let hopeful = left > 0 && self.packing_fits(left, &mut work);
            let pivot = if hopeful { self.best_vertex(tightest, left, &mut work) } else { None };
            budget.spend(work)?;
            match pivot {
                Some(vertex) => self.take(vertex),
                None if self.backtrack() => {}
                None => return Ok(false),
            }
        }
    }

    /// Whether a greedy choice of unmet clauses with no candidate in common has at most `left`.
    fn packing_fits(&mut self, left: usize, work: &mut usize) -> bool {
        self.packed.clear();
        let unmet = self.family.clauses.iter().zip(&self.hits).filter(|&(_, &hits)| hits == 0);
        let mut packing = unmet.filter(|(clause, _)| {
            *work += clause.len();
            let apart = !clause.iter().any(|&v| self.packed.contains(v));
            if apart {
                self.packed.extend(clause.iter().copied().filter(|&v| self.open.contains(v)));
            }
            apart
        });
        packing.nth(left).is_none()
    }

    /// The candidate of `clause` that meets the most unmet clauses. The last must meet them all.
    fn best_vertex(&self, clause: usize, left: usize, work: &mut usize) -> Option<usize> {
        let candidates = self.family.clauses[clause].iter().filter(|&&v| self.open.contains(v));
        let scored = candidates.map(|&v| {
            let clauses = &self.family.occurrences[v];
            *work += clauses.len();
            let gain = clauses.iter().filter(|&&clause| self.hits[clause] == 0).count();
            (gain, Reverse(self.ranks[v]), v)
        });
        let (gain, _, vertex) = scored.max()?;
        (left > 1 || gain == self.hits.iter().filter(|&&hits| hits == 0).count()).then_some(vertex)
    }

    fn take(&mut self, vertex: usize) {
        self.decisions.push(Decision { vertex, taken: true });
        self.taken += 1;
        self.open.remove(vertex);
        for &clause in &self.family.occurrences[vertex] {
            self.hits[clause] += 1;
            self.candidates[clause] -= 1;
        }
    }

    /// Refuses the vertex that was taken last, and reopens those that were refused since.
    fn backtrack(&mut self) -> bool {
        while let Some(Decision { vertex, taken }) = self.decisions.pop() {
            let clauses = self.family.occurrences[vertex].iter();
            if taken {
                clauses.for_each(|&clause| self.hits[clause] -= 1);
                self.taken -= 1;
                self.decisions.push(Decision { vertex, taken: false });
                return true;
            }
            clauses.for_each(|&clause| self.candidates[clause] += 1);
            self.open.insert(vertex);
        }
        false
    }
}
