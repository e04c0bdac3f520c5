//! One negative for each inclusion-minimal edge set that a non-solution induces.
//!
//! The core of a set is its members with a neighbour inside it. One set induces part of the edges
//! of another exactly when its core lies in the other, so it is cores that are compared.
//!
//! Most edges are the only edge of some set. The other sets that matter avoid all such edges, and
//! are listed by backtracking.

use std::cmp::Reverse;

use vsets_graph_core::search::{Budget, IndependentSetSearch};
use vsets_graph_core::{BitGraph, Control, Graph, VertexSet};

use super::subset_index::SubsetIndex;
use crate::construct::check_volume;
use crate::set_list::members;
use crate::{Error, SetList};

pub fn find(
    graph: &Graph,
    size: usize,
    max_volume: u64,
    control: &Control,
) -> Result<SetList, Error> {
    let n = graph.vertex_count();
    let mut collector = Collector {
        rows: BitGraph::from(graph),
        size,
        max_volume,
        sets: SetList::default(),
        cores: SubsetIndex::default(),
        settled: BitGraph::edgeless(n),
        budget: Budget::unlimited(control),
    };
    control.report("finding the negatives", None);
    let padding = IndependentSetSearch::new(graph, size - 2);
    for (u, v) in graph.edges() {
        control.check()?;
        if graph.degree(u).max(graph.degree(v)) + size - 1 > n {
            continue;
        }
        let near: Vec<_> = graph.neighbors(u).chain(graph.neighbors(v)).collect();
        if let Some(rest) = padding.find(&[], &near, &mut collector.budget)? {
            collector.keep(rest.iter().chain([u, v]))?;
            collector.settled.add_edge(u, v);
        }
    }
    let single_edged = collector.sets.len();
    // Branching first on the vertices that exclude most keeps dead ends near the root.
    let mut order: Vec<_> = graph.vertices().collect();
    order.sort_by_cached_key(|&v| Reverse(collector.settled.row(v).len()));
    for (u, v) in graph.edges() {
        if !collector.settled.has_edge(u, v) {
            collector.settle(u, v, &order)?;
        }
    }
    let mut minimal = SetList::default();
    for (index, set) in collector.sets.iter().enumerate() {
        control.check()?;
        let core = || collector.core(&VertexSet::from_vertices(n, members(set)));
        if index < single_edged || collector.cores.find_proper_subset(&core()).is_none() {
            minimal.push(members(set));
        }
    }
    Ok(minimal)
}

struct Collector {
    rows: BitGraph,
    size: usize,
    max_volume: u64,
    sets: SetList,
    /// The cores of the kept sets with several edges, where the core is not the whole set.
    cores: SubsetIndex,
    /// Every set with one of these edges holds the core of a kept set.
    settled: BitGraph,
    budget: Budget,
}

impl Collector {
    fn keep(&mut self, set: impl Iterator<Item = usize>) -> Result<(), Error> {
        self.sets.push(set);
        check_volume(self.sets.volume() as f64, self.max_volume, || {
            let (count, size) = (self.sets.len(), self.size);
            format!("the search has met {count} negative examples that list {size} vertices each")
        })
    }

    fn core(&self, set: &VertexSet) -> VertexSet {
        let linked = set.iter().filter(|&v| !self.rows.row(v).is_disjoint(set));
        VertexSet::from_vertices(set.universe(), linked)
    }

    /// Goes through the sets with the edge `uv` and no settled edge, and then settles it.
    fn settle(&mut self, u: usize, v: usize, order: &[usize]) -> Result<(), Error> {
        self.settled.add_edge(u, v);
        let mut candidates = self.settled.row(u).complement();
        candidates.difference_with(self.settled.row(v));
        let mut set = VertexSet::from_vertices(order.len(), [u, v]);
        // For each further member, its place in `order` and the candidates to go on with without it.
        let mut trail: Vec<(usize, VertexSet)> = Vec::new();
        let mut from = 0;
        loop {
            self.budget.spend(set.words().len())?;
            let needed = self.size - 2 - trail.len();
            if needed > 0 && candidates.len() >= needed {
                let skipped = order[from..].iter().position(|&w| candidates.contains(w));
                let at = from + skipped.expect("the candidates all come later in the order");
                candidates.remove(order[at]);
                trail.push((at, candidates.clone()));
                candidates.difference_with(self.settled.row(order[at]));
                set.insert(order[at]);
                from = at + 1;
                continue;
            }
            // Until a member of the core that explains this set goes, it explains the next too.
            let core = if needed == 0 { self.explain(&set)? } else { None };
            loop {
                let Some((at, without)) = trail.pop() else { return Ok(()) };
                set.remove(order[at]);
                (from, candidates) = (at + 1, without);
                if core.as_ref().is_none_or(|core| core.contains(order[at])) {
                    break;
                }
            }
        }
    }

    /// Keeps `set` unless it holds a known core. Returns a core inside it that is not all of it.
    fn explain(&mut self, set: &VertexSet) -> Result<Option<VertexSet>, Error> {
        if let Some(known) = self.cores.find_proper_subset(set) {
            return Ok(Some(known));
        }
        self.keep(set.iter())?;
        let core = Some(self.core(set)).filter(|core| core != set);
        core.iter().for_each(|core| self.cores.insert(core));
        Ok(core)
    }
}
