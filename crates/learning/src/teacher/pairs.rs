//! Equivalence of two graphs in their covers or independent sets.
//!
//! Everything here is in terms of independent sets, of which covers are the mirror image. A pair
//! that is an edge of one graph only is a witness if an independent set of the other holds it. That
//! is always so without a fixed size, and takes a search with one.

use std::borrow::Cow;
use std::cmp::Reverse;

use rand::RngExt;
use rustc_hash::FxHashSet;
use vsets_graph_core::search::{Budget, IndependentSetSearch};
use vsets_graph_core::{Family, Graph, VertexSet};

use super::{Chooser, Strategy};
use crate::oracle::Counterexample;
use crate::{Error, Hypothesis};

/// How many open vertices the helpful teacher compares for each that it adds.
const HELPFUL_WINDOW: usize = 256;
const STIRRING_PASSES: usize = 20;
const VERTICES_BETWEEN_CHECKS: usize = 256;

#[derive(Debug)]
pub(super) struct PairTarget<'g> {
    graph: &'g Graph,
    family: Family,
    side: Side<'g>,
    /// The vertices in the order that counterexamples take them.
    order: Vec<usize>,
    /// Where the last witness was, so that a long run of queries passes each vertex once.
    cursor: usize,
}

impl<'g> PairTarget<'g> {
    pub(super) fn new(graph: &'g Graph, family: Family) -> Self {
        let side = Side::new(Cow::Borrowed(graph), family);
        Self { graph, family, side, order: graph.vertices().collect(), cursor: 0 }
    }

    pub(super) fn counterexample(
        &mut self,
        hypothesis: &Hypothesis,
        chooser: &mut Chooser,
        budget: &mut Budget,
    ) -> Result<Option<Counterexample>, Error> {
        let (graph, n) = (self.graph, self.graph.vertex_count());
        if self.side.size().unwrap_or(n) < 2 {
            return Ok(None);
        }
        // The number of differences at a vertex, as long as the hypothesis has all the true edges.
        let excess = |v: usize| hypothesis.degree(v).abs_diff(graph.degree(v));
        match chooser.strategy {
            Strategy::Helpful => {
                self.order.sort_by_key(|&v| Reverse(excess(v)));
                self.cursor = self.order[0];
            }
            Strategy::Random => {
                let total = graph.vertices().map(excess).sum::<usize>();
                let mut left = chooser.random.random_range(0..total.max(1));
                let lands =
                    |&v: &usize| left.checked_sub(excess(v)).map(|rest| left = rest).is_none();
                self.cursor = graph.vertices().find(lands).unwrap_or(0);
            }
            Strategy::Adversarial if self.side.size() > Some(2) => {
                self.order.sort_by_key(|&v| hypothesis.degree(v));
            }
            Strategy::Adversarial => {}
        }

        // In the complete graph all vertices gain the same, so there is nothing to compare.
        let compares_gains = chooser.strategy == Strategy::Helpful
            && graph.vertices().any(|v| hypothesis.degree(v) + 1 < n);

        // Only a negative counterexample needs the hypothesis as a graph of its own.
        let mut rival = None;
        let mut partners = Vec::new();
        for u in (self.cursor..n).chain(0..self.cursor) {
            // The scan is polynomial, so it is free, but it must notice a cancellation.
            if u % VERTICES_BETWEEN_CHECKS == 0 {
                budget.control().check()?;
            }
            self.list_differences(u, hypothesis, &mut partners);
            for turn in 0..partners.len() {
                let (v, positive) = chooser.pick(&mut partners, turn);
                let side = match &mut rival {
                    _ if positive => &mut self.side,
                    Some(rival) => rival,
                    none => none.insert(Side::new(Cow::Owned(hypothesis.to_graph()?), self.family)),
                };
                let informs = (positive && compares_gains).then_some(hypothesis);
                let growth = Growth { pair: [u, v], order: &mut self.order, chooser, informs };
                if let Some(set) = side.extend(growth, budget)? {
                    self.cursor = u;
                    return Ok(Some(Counterexample { set: self.family.mirror(&set), positive }));
                }
            }
        }
        Ok(None)
    }

    /// Lists the vertices that only one graph joins to `u`, with true if that is the hypothesis.
    fn list_differences(&self, u: usize, hypothesis: &Hypothesis, list: &mut Vec<(usize, bool)>) {
        list.clear();
        let missing = self.graph.neighbors(u).filter(|&v| !hypothesis.has_edge(u, v));
        list.extend(missing.map(|v| (v, false)));
        let has_extra = hypothesis.degree(u) + list.len() > self.graph.degree(u);
        let useless = &self.side.useless_vertices;
        if has_extra && !useless.contains(u) {
            let mut real = self.graph.neighbors(u).peekable();
            let mut is_real = |v| {
                while real.next_if(|&w| w < v).is_some() {}
                real.peek() == Some(&v)
            };
            let extra = hypothesis.neighbors(u).filter(|&v| !is_real(v) && !useless.contains(v));
            list.extend(extra.map(|v| (v, true)));
        }
    }
}

/// One of the two graphs, with what is known to lie in none of its solutions.
#[derive(Debug)]
struct Side<'g> {
    graph: Cow<'g, Graph>,
    sized: Option<(usize, IndependentSetSearch)>,
    useless_vertices: VertexSet,
    useless_pairs: FxHashSet<[usize; 2]>,
    /// The vertices whose use was looked into.
    examined: VertexSet,
}

impl<'g> Side<'g> {
    fn new(graph: Cow<'g, Graph>, family: Family) -> Self {
        let n = graph.vertex_count();
        let sized =
            family.mirror_size(n).map(|size| (size, IndependentSetSearch::new(&graph, size)));
        let examined = VertexSet::empty(n);
        let useless_vertices =
            sized.as_ref().map_or(&examined, |(_, search)| search.excluded()).clone();
        Self { graph, sized, useless_vertices, useless_pairs: FxHashSet::default(), examined }
    }

    fn size(&self) -> Option<usize> {
        self.sized.as_ref().map(|&(size, _)| size)
    }

    /// An independent set that holds the pair, of the right size if there is one.
    fn extend(
        &mut self,
        mut growth: Growth,
        budget: &mut Budget,
    ) -> Result<Option<VertexSet>, Error> {
        let n = self.graph.vertex_count();
        let everything = || VertexSet::full(n);
        let Some((size, search)) = &self.sized else {
            let limit = if growth.chooser.strategy == Strategy::Adversarial { 2 } else { n };
            return Ok(Some(growth.run(&self.graph, everything(), limit, budget)?));
        };
        let [u, v] = growth.pair;
        let pair = [u.min(v), u.max(v)];
        if pair.iter().any(|&end| self.useless_vertices.contains(end))
            || self.useless_pairs.contains(&pair)
        {
            return Ok(None);
        }
        let Some(mut found) = search.find(&pair, &[], budget)? else {
            self.useless_pairs.insert(pair);
            if self.examined.is_empty() && search.find(&[], &[], budget)?.is_none() {
                self.useless_vertices = everything();
                return Ok(None);
            }
            for end in pair {
                if self.examined.insert(end) && search.find(&[end], &[], budget)?.is_none() {
                    self.useless_vertices.insert(end);
                }
            }
            return Ok(None);
        };
        let mut open = everything();
        open.difference_with(&self.useless_vertices);
        let greedy = growth.run(&self.graph, open, *size, budget)?;
        if greedy.len() == *size {
            return Ok(Some(greedy));
        }
        if growth.chooser.strategy == Strategy::Random {
            growth.stir(&self.graph, &mut found);
        }
        // Greed fell short, so the strategy chooses within a maximal set that is large enough.
        for v in self.graph.vertices() {
            if !self.graph.neighbors(v).any(|u| found.contains(u)) {
                found.insert(v);
            }
        }
        Ok(Some(growth.run(&self.graph, found, *size, budget)?))
    }
}

/// The greedy extension of a witness.
struct Growth<'a> {
    pair: [usize; 2],
    order: &'a mut [usize],
    chooser: &'a mut Chooser,
    /// If set, prefers the vertices that remove the most edges from this graph.
    informs: Option<&'a Hypothesis>,
}

impl Growth<'_> {
    /// Swaps random vertices for their only neighbour in `set`, since a search finds much the same
    /// set every time. The pair stays.
    fn stir(&mut self, graph: &Graph, set: &mut VertexSet) {
        for _ in 0..STIRRING_PASSES * graph.vertex_count() {
            let v = self.chooser.pick(self.order, 0);
            let mut members = graph.neighbors(v).filter(|&u| set.contains(u));
            if let (Some(only), None) = (members.next(), members.next())
                && !self.pair.contains(&only)
            {
                set.remove(only);
                set.insert(v);
            }
        }
    }

    /// Adds `open` vertices to the pair until the set has `limit` or is maximal.
    fn run(
        &mut self,
        graph: &Graph,
        mut open: VertexSet,
        limit: usize,
        budget: &Budget,
    ) -> Result<VertexSet, Error> {
        let n = graph.vertex_count();
        let mut set = VertexSet::empty(n);
        let width = self.informs.map_or(1, |_| HELPFUL_WINDOW);
        let mut queue = (0..n).map(|turn| self.chooser.pick(self.order, turn));
        // The next open vertices, each with the number of edges that it would remove.
        let mut window: Vec<(usize, usize)> = Vec::new();
        for size in 0..limit {
            let next = self.pair.get(size).copied().or_else(|| {
                window.retain(|&(v, _)| open.contains(v));
                let entering =
                    queue.by_ref().filter(|&v| open.contains(v)).take(width - window.len());
                let gain = |v| self.informs.map_or(0, |graph| graph.degree_within(v, &set));
                window.extend(entering.map(|v| (v, gain(v))));
                window.iter().min_by_key(|&&(_, gain)| Reverse(gain)).map(|&(v, _)| v)
            });
            let Some(v) = next else { break };
            set.insert(v);
            graph.neighbors(v).chain([v]).for_each(|u| open.remove(u));
            if let Some(hypothesis) = self.informs {
                budget.control().check()?;
                window
                    .iter_mut()
                    .for_each(|(u, gain)| *gain += usize::from(hypothesis.has_edge(v, *u)));
            }
        }
        Ok(set)
    }
}
