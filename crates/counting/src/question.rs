//! What a caller asks.

use vsets_exact::{Model, Weights};
use vsets_graph_core::{Control, Graph};

use crate::answer::Error;
use crate::kinds::Sets;
use crate::objective::Objective;

/// A family of weighted sets.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The graph, which may have loops.
    pub graph: &'a Graph,
    /// The kind of set.
    pub of: Sets,
    /// The weights of the vertices or, for matchings, of the edges. Negative ones allow exact counts only.
    pub weights: &'a Weights,
    /// Whether only the [optimal](Self::optimal) sets count.
    pub optimal: bool,
}

impl<'a> Question<'a> {
    /// The sets of this kind, unweighted.
    pub fn new(graph: &'a Graph, of: Sets) -> Self {
        Self { graph, of, weights: &Weights::Unit, optimal: false }
    }

    /// The same sets with these weights.
    #[must_use]
    pub fn weighted(self, weights: &'a Weights) -> Self {
        Self { weights, ..self }
    }

    /// Only the optimal sets: the smallest covers and dominating sets, and the largest of the other
    /// kinds. Weights then add, and each optimal set counts once.
    #[must_use]
    pub fn optimal(self) -> Self {
        Self { optimal: true, ..self }
    }

    /// Fails if the question is of optimal sets, and of `other` too.
    pub(crate) fn refuse_optimal(&self, other: Option<&'static str>) -> Result<(), Error> {
        other.filter(|_| self.optimal).map_or(Ok(()), |other| Err(Error::NotWithOptimal(other)))
    }

    pub(crate) fn model(&self, control: &Control) -> Result<Model<'a>, Error> {
        let vertices = self.of.concept().universe(self.graph);
        match self.weights.listed().filter(|&weights| weights != vertices) {
            Some(weights) => Err(vsets_sis::Error::WeightCount { weights, vertices }.into()),
            None if self.optimal => Objective::new(self.graph, self.of, self.weights)?
                .model(self.graph, self.of, control),
            None => Ok(self.of.model(self.graph, self.weights)),
        }
    }
}

/// Which counts are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// That of all the sets.
    #[default]
    Total,
    /// That of each size.
    BySize,
    /// That of one size.
    Size(usize),
}

/// What a result is about. Every report and shard starts with these fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Subject {
    /// The kind of set.
    pub of: Sets,
    /// The graph's vertices.
    pub vertices: usize,
    /// Its edges, without loops and repeats.
    pub edges: usize,
    /// Whether there are weights.
    pub weighted: bool,
    /// Whether only the optimal sets are wanted.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub optimal: bool,
    /// The size of the sets, if only one is wanted.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub size: Option<usize>,
    /// The line of the graph in a file of many, for the caller to fill in.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub line: Option<u64>,
}

impl Subject {
    /// The subject of the answer to `question`.
    pub fn new(question: &Question<'_>, scope: Scope) -> Self {
        let Question { graph, of, weights, optimal } = *question;
        let size = if let Scope::Size(size) = scope { Some(size) } else { None };
        let (vertices, edges) = (graph.vertex_count(), graph.edge_count());
        Self { of, vertices, edges, weighted: *weights != Weights::Unit, optimal, size, line: None }
    }
}
