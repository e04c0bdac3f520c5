//! What is being learned.

use std::fmt;

use vsets_graph_core::{Concept, Graph, VertexSet};

use crate::oracle::Counterexample;
use crate::{Contradiction, Error};

/// The kind of set that is taught, and the one size that it is taught at, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    /// One of [`Task::CONCEPTS`].
    pub concept: Concept,
    /// With a size, queries and answers are about the sets of exactly that size and no others.
    pub size: Option<usize>,
}

impl Task {
    /// The concepts that can be learned.
    pub const CONCEPTS: [Concept; 4] =
        [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet, Concept::FeedbackSet];

    /// All the sets of a concept.
    pub fn all(concept: Concept) -> Self {
        Self { concept, size: None }
    }

    /// The sets of a concept that have exactly `size` vertices.
    pub fn of_size(concept: Concept, size: usize) -> Self {
        Self { concept, size: Some(size) }
    }

    /// Whether the task is about `set`, solution or not, given that there are `vertices` vertices.
    pub fn concerns(self, vertices: usize, set: &VertexSet) -> bool {
        set.universe() == vertices && self.size.is_none_or(|size| size == set.len())
    }

    /// Fails unless the task makes sense on this many vertices.
    pub fn check(self, vertices: usize) -> Result<(), Error> {
        if !Self::CONCEPTS.contains(&self.concept) {
            return Err(Error::Unsupported(format!("{self} cannot be learned")));
        }
        match self.size {
            Some(size) if size > vertices => Err(Error::Unsupported(format!(
                "no set has size {size} in a graph of order {vertices}"
            ))),
            _ => Ok(()),
        }
    }

    /// Whether single pairs decide the concept: a solution is an independent set or its complement.
    pub(crate) fn is_pairwise(self) -> bool {
        matches!(self.concept, Concept::Cover | Concept::IndependentSet)
    }

    /// Turns a solution of a pairwise task into its independent set, and back.
    pub(crate) fn mirror(self, set: &VertexSet) -> VertexSet {
        if self.concept == Concept::Cover { set.complement() } else { set.clone() }
    }

    /// The size of the independent sets behind the solutions of a pairwise task.
    pub(crate) fn mirror_size(self, vertices: usize) -> Option<usize> {
        self.size.map(|size| if self.concept == Concept::Cover { vertices - size } else { size })
    }

    /// Fails unless `example` is in scope and a hypothesis that `accepts` gets it wrong.
    pub(crate) fn vet(
        self,
        vertices: usize,
        example: &Counterexample,
        accepts: impl FnOnce(&VertexSet) -> bool,
    ) -> Result<(), Contradiction> {
        if !self.concerns(vertices, &example.set) {
            Err(Contradiction::OutOfScope(example.set.clone()))
        } else if accepts(&example.set) == example.positive {
            Err(Contradiction::NoCounterexample(example.set.clone()))
        } else {
            Ok(())
        }
    }

    /// Fails unless the task makes sense on `graph`, which must be simple.
    pub(crate) fn check_graph(self, graph: &Graph) -> Result<(), Error> {
        if graph.loops().len() > 0 {
            return Err(Error::Unsupported("a graph with loops cannot be taught".to_owned()));
        }
        self.check(graph.vertex_count())
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.concept.plural())?;
        self.size.map_or(Ok(()), |size| write!(f, " of size {size}"))
    }
}
