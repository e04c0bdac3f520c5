//! Every question as one about the independent sets of a graph with no zero weight.
//!
//! A cover is the complement of an independent set, and a clique is an independent set of the
//! complement. A vertex of weight zero is never a member, which decides it from the start.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use vsets_graph_core::{Graph, VertexSet};

use crate::algebra::product;
use crate::slice::Slice;
use crate::solver::induced;
use crate::{Error, Question, Rational, Sets, Weights};

/// The complement is built if the graph has this share of all edges, or this few vertices.
const DENSE_SHARE: usize = 10;
const MAX_COMPLEMENTED_VERTICES: usize = 64;

pub(crate) struct Instance<'a> {
    pub graph: Cow<'a, Graph>,
    /// Whether the sets are the cliques of `graph`, which is too sparse to complement.
    pub cliques: bool,
    /// Whether the question is about the complements of the sets.
    pub mirrored: bool,
    /// The number of the question's vertices.
    pub universe: usize,
    /// The question's vertex for each vertex here.
    pub vertices: Vec<usize>,
    /// The question's vertices that are in every independent set.
    pub forced: Vec<usize>,
    /// The question's weight of each vertex here, unless they are all one.
    pub weights: Option<Vec<Rational>>,
    /// What the decided vertices contribute.
    pub constant: Rational,
}

impl<'a> Instance<'a> {
    pub fn new(question: &Question<'a>) -> Result<Self, Error> {
        let Question { graph, of, weights } = *question;
        let n = graph.vertex_count();
        let mut weights = match weights {
            Weights::Unit => None,
            Weights::Fugacity(weight) => Some(vec![weight.clone(); n]),
            Weights::PerVertex(weights) if weights.len() == n => Some(weights.clone()),
            Weights::PerVertex(weights) => {
                return Err(
                    vsets_sis::Error::WeightCount { weights: weights.len(), vertices: n }.into()
                );
            }
        };
        let mirrored = of == Sets::Covers;
        let (mut forced, mut constant) = (Vec::new(), Rational::one());
        let mut vertices: Vec<usize> = graph.vertices().collect();
        if let Some(weights) = &mut weights {
            let mut open: Vec<bool> = weights.iter().map(|weight| !weight.is_zero()).collect();
            if mirrored {
                forced.extend(graph.vertices().filter(|&v| !open[v]));
                let looped = forced.iter().copied().filter(|&v| graph.has_loop(v));
                let mut members: Vec<usize> =
                    forced.iter().flat_map(|&v| graph.neighbors(v)).chain(looped).collect();
                members.sort_unstable();
                members.dedup();
                members.iter().for_each(|&v| open[v] = false);
                let of_members = |part: fn(&Rational) -> &BigInt| {
                    product(members.iter().map(|&v| part(&weights[v]).clone()))
                };
                constant = Rational::new(of_members(Rational::numer), of_members(Rational::denom));
            }
            vertices.retain(|&v| open[v]);
            *weights = vertices.iter().map(|&v| std::mem::take(&mut weights[v])).collect();
        }
        let mut graph = induced(graph, &vertices);
        let complements =
            n <= MAX_COMPLEMENTED_VERTICES || graph.edge_count() * DENSE_SHARE >= n * n / 2;
        if of == Sets::Cliques && complements {
            graph = Cow::Owned(graph.complement());
        }
        let cliques = of == Sets::Cliques && !complements;
        Ok(Self { graph, cliques, mirrored, universe: n, vertices, forced, weights, constant })
    }

    pub fn has_negative_weight(&self) -> bool {
        self.constant.is_negative() || self.weights.iter().flatten().any(Signed::is_negative)
    }

    /// The weight that all vertices share, if there is one.
    pub fn common_weight(&self) -> Option<Rational> {
        let mut weights = self.weights.iter().flatten();
        let first = weights.next().cloned().unwrap_or_else(Rational::one);
        weights.all(|weight| *weight == first).then_some(first)
    }

    /// Turns the size of a set of the question into that of the set here, and back.
    pub fn mirror_size(&self, size: usize) -> Option<usize> {
        if self.mirrored {
            (self.universe - self.forced.len()).checked_sub(size)
        } else {
            Some(size)
        }
    }

    /// The set of the question that these `members` here stand for.
    pub fn lift(&self, members: impl IntoIterator<Item = usize>) -> VertexSet {
        let members =
            members.into_iter().map(|v| self.vertices[v]).chain(self.forced.iter().copied());
        let set = VertexSet::from_vertices(self.universe, members);
        if self.mirrored { set.complement() } else { set }
    }

    /// The weight of each vertex as a member of the sets here.
    pub fn member_weights(&self) -> Vec<Rational> {
        match &self.weights {
            None => vec![Rational::one(); self.vertices.len()],
            Some(weights) if self.mirrored => weights.iter().map(Rational::recip).collect(),
            Some(weights) => weights.clone(),
        }
    }

    /// Slices that hold each set once, and whose conflicts fit the memory.
    pub fn slices(&self) -> Vec<Slice> {
        if self.cliques { Slice::of_cliques(&self.graph) } else { vec![Slice::whole(&self.graph)] }
    }

    /// Fails unless the weights make a probability distribution.
    pub fn require_distribution(&self) -> Result<(), Error> {
        if self.has_negative_weight() {
            Err(Error::NegativeWeight)
        } else if self.constant.is_zero() {
            Err(Error::NoSets)
        } else {
            Ok(())
        }
    }
}
