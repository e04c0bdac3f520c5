//! The lower bound for covers of size k, as a teacher.

use vsets_graph_core::{Concept, Family, Graph, VertexSet};

use super::{Strategy, Teacher};
use crate::oracle::{Counterexample, EquivalenceOracle, Oracle};
use crate::{Error, Hypothesis};

/// A teacher of covers of size k that makes every learner ask C(k+2, 2) + 1 equivalence queries.
///
/// It settles on its graph as it goes. All edges lie among the first k + 2 vertices, and those less
/// a pair are a cover exactly when the pair is no edge. So each of the C(k+2, 2) pairs gives it one
/// set whose label is still free, and it gives the label that the hypothesis does not.
#[derive(Clone, Debug)]
pub struct Adversary {
    vertices: usize,
    size: usize,
    undecided: Vec<(usize, usize)>,
    edges: Vec<(usize, usize)>,
}

impl Adversary {
    /// Needs at least `size` + 2 vertices.
    pub fn new(vertices: usize, size: usize) -> Result<Self, Error> {
        if vertices < size.saturating_add(2) {
            let message =
                format!("the adversary for size {size} needs two more vertices than that");
            return Err(Error::Unsupported(message));
        }
        let undecided = (0..size + 2).flat_map(|v| (0..v).map(move |u| (u, v))).collect();
        Ok(Self { vertices, size, undecided, edges: Vec::new() })
    }

    /// A graph that fits every answer so far.
    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.vertices, self.edges.iter().copied())
    }
}

impl Oracle for Adversary {
    fn vertex_count(&self) -> usize {
        self.vertices
    }
}

impl EquivalenceOracle for Adversary {
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Result<Option<Counterexample>, Error> {
        let fits = hypothesis.vertex_count() == self.vertices;
        let Some((u, v)) = self.undecided.pop_if(|_| fits) else {
            let (graph, family) = (self.graph(), Family::of_size(Concept::Cover, self.size));
            return Teacher::new(&graph, family, Strategy::Adversarial, 0)?.check_graph(hypothesis);
        };
        let others = (0..self.size + 2).filter(|&w| w != u && w != v);
        let set = VertexSet::from_vertices(self.vertices, others);
        let positive = !hypothesis.is_independent(&set.complement());
        if !positive {
            self.edges.push((u, v));
        }
        Ok(Some(Counterexample { set, positive }))
    }
}
