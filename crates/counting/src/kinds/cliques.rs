//! A clique is an independent set of the complement, and a maximal one a maximal one.
//!
//! A sparse graph is never complemented. Its cliques are split into cases by their first vertex in
//! an order of degeneracy, and no case has more open vertices than the degeneracy.

use std::borrow::Cow::{Borrowed, Owned};
use std::sync::Arc;

use vsets_exact::{Case, Cases, Group, Members, Model, Rules, Solver, Takes, Weights};
use vsets_graph_core::Graph;

use super::maximal_sets;
use crate::answer::Error;

/// A graph of this few vertices is always complemented.
const MAX_TINY_VERTICES: usize = 64;
/// Up to this many, it is if it has a tenth of all edges. Beyond, it needs half of them, so that the
/// complement takes no more memory than the graph.
const MAX_SMALL_VERTICES: usize = 512;
/// Neighbourhoods of this size take microseconds.
const MAX_PERIPHERAL_DEGREE: usize = 40;
/// The estimators hold a complement several times over.
const BYTES_PER_PAIR: usize = 16;

pub(super) fn model<'a>(graph: &'a Graph, weights: &'a Weights, is_maximal: bool) -> Model<'a> {
    let n = graph.vertex_count();
    let share = if n <= MAX_SMALL_VERTICES { 10 } else { 2 };
    let is_dense = n <= MAX_TINY_VERTICES || graph.edge_count() * share >= n * n / 2;
    if !is_dense && !matches!(weights, Weights::InAndOut(_)) {
        let cases = Neighborhoods { is_maximal, ..Neighborhoods::new(graph) };
        Model::of_cases(Arc::new(cases), n, Borrowed(weights))
    } else if is_maximal {
        maximal_sets::model(&graph.complement(), weights, Members::Taken)
    } else {
        Model::new(Rules::new(Owned(graph.complement())), n, Members::Taken, Borrowed(weights))
    }
}

/// The model on the complement of any graph, if an estimate can hold that within `memory`.
pub(crate) fn complemented(
    graph: &Graph,
    weights: Weights,
    memory: usize,
) -> Result<Model<'static>, Error> {
    let n = graph.vertex_count();
    let fits = n.saturating_mul(n).saturating_mul(BYTES_PER_PAIR) <= memory;
    let rules =
        fits.then(|| Rules::new(Owned(graph.complement()))).ok_or(Error::ComplementTooLarge)?;
    Ok(Model::new(rules, n, Members::Taken, Owned(weights)))
}

/// A model with the same total, in which only the dense core is complemented. One more vertex
/// weighs as much as all the cliques that reach outside it, which `solver` counts.
pub(crate) fn with_folded_periphery(
    graph: &Graph,
    weights: &Weights,
    memory: usize,
    solver: &Solver<'_>,
) -> Result<Model<'static>, Error> {
    let mut periphery = Neighborhoods::new(graph);
    let is_peripheral = |&v: &usize| periphery.later(v).len() <= MAX_PERIPHERAL_DEGREE;
    periphery.firsts = graph.vertices().take_while(is_peripheral).count();
    let core = periphery.order[periphery.firsts..].to_vec();
    let periphery = Model::of_cases(Arc::new(periphery), graph.vertex_count(), Borrowed(weights));
    let nonempty = solver.total(&periphery)? - vsets_exact::BigInt::from(1);
    let weights = core.iter().map(|&v| weights.of(v)[0].clone()).chain([nonempty]).collect();
    let graph = Graph::from_edges(core.len() + 1, graph.induced(&core).edges());
    complemented(&graph, Weights::PerVertex(weights), memory)
}

/// The empty clique, and for each vertex those that have it first.
struct Neighborhoods {
    order: Vec<usize>,
    /// The graph, renumbered in that order.
    graph: Graph,
    /// How many neighbours of each vertex come before it.
    earlier: Vec<u32>,
    /// How many of the vertices have a case.
    firsts: usize,
    is_maximal: bool,
}

impl Neighborhoods {
    fn new(graph: &Graph) -> Self {
        let order = degeneracy_order(graph);
        let graph = graph.induced(&order);
        let earlier =
            graph.vertices().map(|v| graph.neighbors(v).take_while(|&u| u < v).count() as u32);
        Self { earlier: earlier.collect(), graph, firsts: order.len(), order, is_maximal: false }
    }

    fn later(&self, v: usize) -> &[u32] {
        &self.graph.neighbor_slice(v)[self.earlier[v] as usize..]
    }

    /// The places in `open`, from `start` on, of the vertices that are not neighbours of `v`.
    /// Those all come after `v`.
    fn strangers(&self, v: u32, open: &[u32], start: usize) -> impl Iterator<Item = usize> {
        let mut row = self.later(v as usize).iter().peekable();
        (start..open.len()).filter(move |&place| {
            while row.next_if(|&&u| u < open[place]).is_some() {}
            row.peek() != Some(&&open[place])
        })
    }

    /// A clique is maximal if each neighbour of its `first` vertex is in it or a stranger to a member.
    fn maximal_rules(&self, first: Option<usize>, open: &[u32]) -> Rules<'static> {
        let clause = |members: Vec<usize>, home| Group { takes: Takes::AtLeastOne, members, home };
        let unmeetable = || Rules::with_groups(open.len(), [], [clause(Vec::new(), None)]);
        let Some(first) = first else { return unmeetable() };
        let (mut others, mut strangers) = (Vec::new(), Vec::with_capacity(open.len()));
        for &v in &self.graph.neighbor_slice(first)[..self.earlier[first] as usize] {
            strangers.clear();
            strangers.extend(self.strangers(v, open, 0));
            if strangers.is_empty() {
                return unmeetable();
            }
            // The clauses of the open vertices already ask for any one of them.
            others.extend((strangers.len() < open.len()).then(|| clause(strangers.clone(), None)));
        }
        let conflicts = self.conflicts(open);
        let own = conflicts
            .vertices()
            .map(|v| clause(conflicts.neighbors(v).chain([v]).collect(), Some(v)));
        Rules::with_groups(open.len(), conflicts.edges(), own.chain(others))
    }

    fn conflicts(&self, open: &[u32]) -> Graph {
        let strangers = |i: usize| self.strangers(open[i], open, i + 1).map(move |j| (i, j));
        Graph::from_edges(open.len(), (0..open.len()).flat_map(strangers))
    }
}

impl Cases for Neighborhoods {
    fn count(&self) -> usize {
        self.firsts + 1
    }

    fn largest(&self) -> usize {
        (0..self.firsts).map(|v| 1 + self.later(v).len()).max().unwrap_or(0)
    }

    fn case(&self, index: usize) -> Case<'static> {
        let first = index.checked_sub(1);
        let open = first.map_or(&[][..], |v| self.later(v));
        let rules = match self.is_maximal {
            true => self.maximal_rules(first, open),
            false => Rules::new(Owned(self.conflicts(open))),
        };
        let taken = first.map(|v| self.order[v]).into_iter().collect();
        Case { taken, open: open.iter().map(|&v| self.order[v as usize]).collect(), rules }
    }
}

/// Each vertex has the least degree among those that do not come before it.
fn degeneracy_order(graph: &Graph) -> Vec<usize> {
    const DONE: u32 = u32::MAX;
    let mut degrees: Vec<u32> = graph.vertices().map(|v| graph.degree(v) as u32).collect();
    // A vertex is listed under each degree that it has had, and is met under the least first.
    let mut by_degree = vec![Vec::new(); degrees.iter().max().map_or(0, |&max| max as usize + 1)];
    graph.vertices().for_each(|v| by_degree[graph.degree(v)].push(v as u32));
    let (mut order, mut least) = (Vec::with_capacity(degrees.len()), 0);
    while order.len() < degrees.len() {
        match by_degree[least].pop().map(|v| v as usize) {
            None => least += 1,
            Some(v) if degrees[v] == DONE => {}
            Some(v) => {
                degrees[v] = DONE;
                for u in graph.neighbors(v) {
                    if degrees[u] != DONE {
                        degrees[u] -= 1;
                        by_degree[degrees[u] as usize].push(u as u32);
                    }
                }
                order.push(v);
                least = least.saturating_sub(1);
            }
        }
    }
    order
}
