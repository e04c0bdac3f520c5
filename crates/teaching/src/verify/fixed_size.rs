//! Independent sets of one size, by two calls of a SAT solver.
//!
//! Let U be the graph of the pairs that share no positive. Every consistent graph lies within U,
//! and so does G. A rival either loses a solution of G or gains one:
//!
//! - It can lose S exactly when S holds a pair of U. Then G with that edge is a rival.
//! - It can gain S exactly when U without the pairs of S, the most that such a graph can have,
//!   leaves an edge in every negative.

use vsets_graph_core::search::{Budget, Formula, Lit, SearchError};
use vsets_graph_core::{BitGraph, Control, Graph, VertexSet};

use super::{Rival, require_other_than, with_edge};
use crate::consistent::incidence::Companions;
use crate::set_list::members;
use crate::{Error, Examples, Label};

/// U takes 300 MB at this size.
const MAX_VERTICES: usize = 50_000;

pub fn find_rival(
    graph: &Graph,
    examples: &Examples,
    size: usize,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    let n = graph.vertex_count();
    if size < 2 {
        // Every set this small is independent in every graph.
        return Ok(None);
    }
    if n > MAX_VERTICES {
        return Err(Error::TooLarge(
            "sets of a fixed size are verified on up to 50000 vertices".into(),
        ));
    }
    let companions = Companions::new(n, &examples.positive);
    let mut possible = BitGraph::edgeless(n);
    let mut row = VertexSet::empty(n);
    for u in graph.vertices() {
        control.check()?;
        companions.write_row(u, &mut row);
        row.missing().take_while(|&v| v < u).for_each(|v| possible.add_edge(u, v));
    }
    match rival_that_loses(graph, &possible, size, control)? {
        None => rival_that_gains(graph, &possible, examples, size, control),
        rival => Ok(rival),
    }
}

fn rival_that_loses(
    graph: &Graph,
    possible: &BitGraph,
    size: usize,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    if possible.edges().all(|(u, v)| graph.has_edge(u, v)) {
        return Ok(None);
    }
    let mut formula = Formula::new(Budget::unlimited(control));
    let subset = formula.subset(graph.vertex_count(), Some(size))?;
    graph.edges().try_for_each(|(u, v)| formula.require([!subset[u], !subset[v]]))?;
    require_a_pair(&mut formula, &subset, |u| {
        possible.row(u).iter().filter(move |&v| !graph.has_edge(u, v))
    })?;
    Ok(formula.solve()?.then(|| {
        let witness = formula.chosen(&subset);
        let partner = |u| Some((u, possible.row(u).intersection(&witness).next()?));
        let pair = witness.iter().find_map(partner).expect("the formula demands a pair");
        Rival { graph: with_edge(graph, pair), witness }
    }))
}

fn rival_that_gains(
    graph: &Graph,
    possible: &BitGraph,
    examples: &Examples,
    size: usize,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    let n = graph.vertex_count();
    let mut formula = Formula::new(Budget::unlimited(control));
    let subset = formula.subset(n, Some(size))?;
    // The edges that no negative rules out of the subset by itself.
    let mut open = BitGraph::from(graph);
    for negative in examples.informative(Label::Negative) {
        // The subset spares an edge of the negative unless it holds the ends of them all.
        let inside = VertexSet::from_vertices(n, members(negative));
        let ends: Vec<_> =
            inside.iter().filter(|&v| !possible.row(v).is_disjoint(&inside)).collect();
        if let [u, v] = ends[..] {
            open.remove_edge(u, v);
        }
        if ends.len() == size {
            require_other_than(&mut formula, &subset, negative)?;
        } else {
            formula.require(ends.iter().map(|&v| !subset[v]))?;
        }
    }
    require_a_pair(&mut formula, &subset, |u| open.row(u).iter())?;
    Ok(formula.solve()?.then(|| {
        let witness = formula.chosen(&subset);
        let spared = |&(u, v): &(usize, usize)| !(witness.contains(u) && witness.contains(v));
        Rival { graph: Graph::from_edges(n, possible.edges().filter(spared)), witness }
    }))
}

/// Requires the subset to hold some vertex together with one of its `partners`.
fn require_a_pair<I: Iterator<Item = usize>>(
    formula: &mut Formula,
    subset: &[Lit],
    partners: impl Fn(usize) -> I,
) -> Result<(), SearchError> {
    let is_paired = formula.variables(subset.len());
    for (u, &paired) in is_paired.iter().enumerate() {
        formula.require([!paired, subset[u]])?;
        formula.require(partners(u).filter(|&v| u < v).map(|v| subset[v]).chain([!paired]))?;
    }
    formula.require(is_paired)
}
