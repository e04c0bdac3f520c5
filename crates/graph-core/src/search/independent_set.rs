//! Finds an independent set of a given size, or equally a cover of the remaining size.
//!
//! With k = n - size, a vertex of degree above k is in every cover of size k. Those go once, with
//! the vertices that they leave isolated, and each question is answered on the kernel that remains.
//! There it branches on a vertex of the highest degree: either it is in the cover or its two or
//! more neighbours are. So the search has at most 2^k nodes, and also at most n^size.
//! A random walk runs beside it and gets as many steps, in case a solution is merely hard to find.

use super::walk::Walk;
use super::{Budget, SearchError};
use crate::{Graph, VertexSet};

/// Answers many questions about the independent sets of one size in one graph.
///
/// The covers of size k are the complements of the independent sets of size n - k.
#[derive(Clone, Debug)]
pub struct IndependentSetSearch {
    size: usize,
    /// The vertices that are in no solution, by their loop or degree.
    excluded: VertexSet,
    /// The vertices with only excluded neighbours.
    free: VertexSet,
    /// The others, by increasing degree. Vertex `i` of `kernel` stands for `names[i]`.
    names: Vec<usize>,
    kernel: Graph,
    places: Vec<Option<u32>>,
}

impl IndependentSetSearch {
    /// Prepares to find sets of exactly `size` vertices.
    pub fn new(graph: &Graph, size: usize) -> Self {
        let n = graph.vertex_count();
        let mut rest = Branching::new(graph, size);
        graph.loops().for_each(|v| rest.discard(v));
        while rest.discard_crowded() {}
        let (free, mut names): (Vec<_>, Vec<_>) =
            rest.live.iter().partition(|&v| rest.degrees[v] == 0);
        names.sort_by_key(|&v| rest.degrees[v]);
        let mut places = vec![None; n];
        names.iter().zip(0..).for_each(|(&v, place)| places[v] = Some(place));
        Self {
            size,
            excluded: rest.live.complement(),
            free: VertexSet::from_vertices(n, free),
            kernel: graph.induced(&names),
            names,
            places,
        }
    }

    /// Vertices that are plainly in no solution. There may be others.
    pub fn excluded(&self) -> &VertexSet {
        &self.excluded
    }

    /// An independent set of the size that has all of `contains` and none of `avoids`.
    pub fn find(
        &self,
        contains: &[usize],
        avoids: &[usize],
        budget: &mut Budget,
    ) -> Result<Option<VertexSet>, SearchError> {
        if contains.iter().any(|&v| self.excluded.contains(v)) {
            return Ok(None);
        }
        budget.spend(self.free.words().len() + contains.len() + avoids.len())?;
        let mut found = VertexSet::from_vertices(self.free.universe(), contains.iter().copied());
        if found.len() > self.size || avoids.iter().any(|&v| found.contains(v)) {
            return Ok(None);
        }
        let place = |&v: &usize| self.places[v].map(|place| place as usize);
        let mut open = VertexSet::full(self.names.len());
        for v in contains.iter().filter_map(place) {
            if self.kernel.neighbors(v).any(|u| found.contains(self.names[u])) {
                return Ok(None);
            }
            self.kernel.neighbors(v).chain([v]).for_each(|u| open.remove(u));
        }
        avoids.iter().filter_map(place).for_each(|v| open.remove(v));
        let mut free = self.free.clone();
        contains.iter().chain(avoids).for_each(|&v| free.remove(v));

        let wanted = self.size - found.len();
        let needed = wanted.saturating_sub(free.len());
        let Some(chosen) = self.choose(&open, needed, budget)? else { return Ok(None) };
        found.extend(chosen.into_iter().map(|v| self.names[v]).chain(free.iter()).take(wanted));
        Ok(Some(found))
    }

    /// At least `needed` independent vertices of the kernel, all `open`.
    fn choose(
        &self,
        open: &VertexSet,
        needed: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<usize>>, SearchError> {
        let mut blocked = VertexSet::empty(open.universe());
        let first_fit = open.iter().filter(|&v| {
            let fits = !blocked.contains(v);
            if fits {
                blocked.extend(self.kernel.neighbors(v));
            }
            fits
        });
        let first_fit: Vec<_> = first_fit.take(needed).collect();
        budget.spend(first_fit.len())?;
        if first_fit.len() == needed {
            return Ok(Some(first_fit));
        }
        let mut branching = Branching::new(&self.kernel, needed);
        open.missing().for_each(|v| branching.discard(v));
        if branching.dive(budget)? {
            return Ok(Some(branching.chosen));
        }
        branching.solve(Walk::new(&self.kernel, open), budget)
    }
}

/// Invariant: `live` holds the undecided vertices with no chosen neighbour, and `degrees` counts
/// the live neighbours of every vertex.
struct Branching<'a> {
    graph: &'a Graph,
    size: usize,
    live: VertexSet,
    degrees: Vec<usize>,
    chosen: Vec<usize>,
    /// The vertices that are not live, in the order that they left.
    trail: Vec<usize>,
}

/// The lengths of `chosen` and `trail` to go back to.
type Mark = (usize, usize);

impl<'a> Branching<'a> {
    fn new(graph: &'a Graph, size: usize) -> Self {
        let live = VertexSet::full(graph.vertex_count());
        let degrees = graph.vertices().map(|v| graph.degree(v)).collect();
        Self { graph, size, live, degrees, chosen: Vec::new(), trail: Vec::new() }
    }

    fn needed(&self) -> usize {
        self.size.saturating_sub(self.chosen.len())
    }

    /// How many live vertices may still go to the cover, unless too many have.
    fn slack(&self) -> Option<usize> {
        (self.graph.vertex_count() - self.trail.len()).checked_sub(self.needed())
    }

    fn discard(&mut self, v: usize) {
        if self.live.contains(v) {
            self.live.remove(v);
            self.trail.push(v);
            self.graph.neighbors(v).for_each(|u| self.degrees[u] -= 1);
        }
    }

    fn take(&mut self, v: usize) {
        self.chosen.push(v);
        self.graph.neighbors(v).chain([v]).for_each(|u| self.discard(u));
    }

    fn mark(&self) -> Mark {
        (self.chosen.len(), self.trail.len())
    }

    fn undo(&mut self, (chosen, trail): Mark) {
        self.chosen.truncate(chosen);
        for v in self.trail.drain(trail..) {
            self.live.insert(v);
            self.graph.neighbors(v).for_each(|u| self.degrees[u] += 1);
        }
    }

    /// Applies `act` to each live vertex that meets `test`, and tells whether any did.
    fn sweep(&mut self, test: impl Fn(&Self, usize) -> bool, act: fn(&mut Self, usize)) -> bool {
        let before = self.trail.len();
        for v in self.graph.vertices() {
            if self.live.contains(v) && test(self, v) {
                act(self, v);
            }
        }
        self.trail.len() > before
    }

    /// Discards the vertices whose neighbours would not fit in the cover.
    fn discard_crowded(&mut self) -> bool {
        self.sweep(|this, v| this.slack().is_none_or(|fit| this.degrees[v] > fit), Self::discard)
    }

    /// Takes vertices of degree 0 and 1, which some largest independent set has.
    fn take_leaves(&mut self) -> bool {
        self.sweep(|this, v| this.degrees[v] <= 1, Self::take)
    }

    /// Tries the greedy choice of least degree, and undoes it if it falls short.
    fn dive(&mut self, budget: &mut Budget) -> Result<bool, SearchError> {
        let start = self.mark();
        while self.needed() > 0 {
            budget.spend(self.graph.vertex_count())?;
            if self.take_leaves() {
                continue;
            }
            let Some(v) = self.live.iter().min_by_key(|&v| self.degrees[v]) else {
                self.undo(start);
                return Ok(false);
            };
            self.take(v);
        }
        Ok(true)
    }

    /// The number of cliques in a greedy partition of the live vertices. An independent set has at
    /// most one vertex of each.
    fn clique_bound(&self) -> usize {
        let mut clique_of = vec![None; self.graph.vertex_count()];
        // For each clique, its size and how many of its members the current vertex has seen.
        let mut cliques: Vec<(usize, usize)> = Vec::new();
        for v in self.live.iter() {
            let beside = || self.graph.neighbors(v).filter_map(|u| clique_of[u]);
            let joined = beside().find(|&clique: &usize| {
                cliques[clique].1 += 1;
                cliques[clique].0 == cliques[clique].1
            });
            beside().for_each(|clique| cliques[clique].1 = 0);
            let clique = joined.unwrap_or_else(|| {
                cliques.push((0, 0));
                cliques.len() - 1
            });
            cliques[clique].0 += 1;
            clique_of[v] = Some(clique);
        }
        cliques.len()
    }

    fn solve(
        mut self,
        mut walk: Walk,
        budget: &mut Budget,
    ) -> Result<Option<Vec<usize>>, SearchError> {
        let n = self.graph.vertex_count();
        // The vertices that were discarded on trial, and are yet to be taken instead.
        let mut untried: Vec<(Mark, usize)> = Vec::new();
        loop {
            while self.take_leaves() || self.discard_crowded() {
                budget.spend(n)?;
            }
            if self.needed() == 0 {
                return Ok(Some(self.chosen));
            }
            let work = n + self.live.iter().map(|v| self.graph.degree(v)).sum::<usize>();
            budget.spend(2 * work)?;
            if let Some(found) = walk.reach(self.size, work) {
                return Ok(Some(found));
            }
            let pivot = self.live.iter().max_by_key(|&v| self.degrees[v]);
            if let Some(pivot) = pivot.filter(|_| self.clique_bound() >= self.needed()) {
                untried.push((self.mark(), pivot));
                self.discard(pivot);
            } else if let Some((mark, pivot)) = untried.pop() {
                self.undo(mark);
                self.take(pivot);
            } else {
                return Ok(None);
            }
        }
    }
}
