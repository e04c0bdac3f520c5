//! A graph as SAT variables, bound to label examples of dominating sets correctly.
//!
//! An example costs about n clauses for each member, and most examples follow from a few others.
//! So the clauses of an example are added only once a solution gets it wrong.

use rand::seq::SliceRandom;
use vsets_graph_core::search::{Formula, Lit, SearchError};
use vsets_graph_core::{Concept, Graph, VertexSet, random};

use crate::set_list::members;
use crate::{Error, Examples, Label};

/// A variable for each pair takes 450 MB at this size.
const MAX_VERTICES: usize = 3000;
/// How many wrongly labelled examples are encoded between two calls of the solver.
const BATCH: usize = 32;

pub struct UnknownGraph<'a> {
    /// The variable of the pair `u < v` is `edges[v][u]`.
    edges: Vec<Vec<Lit>>,
    /// The examples that have no clauses yet.
    waiting: Vec<(Label, &'a [u32])>,
}

impl<'a> UnknownGraph<'a> {
    /// The solver starts from `near`, or else from the edgeless graph.
    pub fn new(
        formula: &mut Formula,
        examples: &'a Examples,
        near: Option<&Graph>,
    ) -> Result<Self, Error> {
        if examples.vertices > MAX_VERTICES {
            return Err(Error::TooLarge(
                "the search for a graph with given dominating sets stops at 3000 vertices".into(),
            ));
        }
        let mut pair = |u, v| match near {
            Some(graph) => formula.variable_preferring(graph.has_edge(u, v)),
            None => formula.variable(),
        };
        let edges = (0..examples.vertices).map(|v| (0..v).map(|u| pair(u, v)).collect()).collect();
        let mut waiting: Vec<_> = examples.labelled().collect();
        // Neighbours in a sorted file say nearly the same.
        waiting.shuffle(&mut random::stream(0, &[]));
        Ok(Self { edges, waiting })
    }

    /// The variable that says whether two distinct vertices are adjacent.
    pub fn edge(&self, u: usize, v: usize) -> Lit {
        self.edges[u.max(v)][u.min(v)]
    }

    /// A graph that satisfies `formula` and labels every example correctly, if there is one.
    pub fn solve(&mut self, formula: &mut Formula) -> Result<Option<Graph>, SearchError> {
        let n = self.edges.len();
        while formula.solve()? {
            let pairs = (0..n).flat_map(|v| (0..v).map(move |u| (u, v)));
            let graph =
                Graph::from_edges(n, pairs.filter(|&(u, v)| formula.holds(self.edge(u, v))));
            let is_wrong = |&mut (label, set): &mut (Label, &[u32])| {
                let set = VertexSet::from_vertices(n, members(set));
                Concept::DominatingSet.holds(&graph, &set) != (label == Label::Positive)
            };
            let wrong: Vec<_> = self.waiting.extract_if(.., is_wrong).take(BATCH).collect();
            if wrong.is_empty() {
                return Ok(Some(graph));
            }
            for (label, set) in wrong {
                self.require_label(formula, label, set)?;
            }
        }
        Ok(None)
    }

    fn require_label(
        &self,
        formula: &mut Formula,
        label: Label,
        set: &[u32],
    ) -> Result<(), SearchError> {
        let set = VertexSet::from_vertices(self.edges.len(), members(set));
        match label {
            Label::Positive => {
                set.missing().try_for_each(|v| formula.require(set.iter().map(|u| self.edge(u, v))))
            }
            Label::Negative => {
                let mut reasons = Vec::new();
                for v in set.missing() {
                    let is_alone = formula.variable();
                    set.iter().try_for_each(|u| formula.require([!is_alone, !self.edge(u, v)]))?;
                    reasons.push(is_alone);
                }
                formula.require(reasons)
            }
        }
    }
}
