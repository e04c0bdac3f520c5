//! A checked input: a graph without loops, and a finite weight on each vertex.

use vsets_graph_core::Graph;
use vsets_graph_core::log_space::ln_add;

use crate::Error;

#[derive(Clone)]
pub struct Problem {
    pub graph: Graph,
    pub ln_weights: Vec<f64>,
    /// The caller's number of each vertex.
    pub original: Vec<usize>,
}

impl Problem {
    /// Drops the vertices that are in no set: those with a loop or of weight zero.
    pub fn new(graph: &Graph, ln_weights: &[f64]) -> Result<Self, Error> {
        if ln_weights.len() != graph.vertex_count() {
            return Err(Error::WeightCount {
                weights: ln_weights.len(),
                vertices: graph.vertex_count(),
            });
        }
        if let Some(vertex) = ln_weights.iter().position(|ln| ln.is_nan() || *ln == f64::INFINITY) {
            return Err(Error::Weight { vertex });
        }
        let usable = |&v: &usize| ln_weights[v].is_finite() && !graph.has_loop(v);
        let original: Vec<_> = graph.vertices().filter(usable).collect();
        let whole = original.len() == graph.vertex_count();
        Ok(Self {
            graph: if whole { graph.clone() } else { graph.induced(&original) },
            ln_weights: original.iter().map(|&v| ln_weights[v]).collect(),
            original,
        })
    }

    /// The problem on some of the vertices.
    pub fn part(&self, vertices: &[usize]) -> Self {
        Self {
            graph: self.graph.induced(vertices),
            ln_weights: vertices.iter().map(|&v| self.ln_weights[v]).collect(),
            original: vertices.iter().map(|&v| self.original[v]).collect(),
        }
    }

    /// For each vertex, ln(1 + weight): what it adds to the logarithm of the count when alone.
    pub fn heights(&self) -> Vec<f64> {
        self.ln_weights.iter().map(|&ln_weight| ln_add(0.0, ln_weight)).collect()
    }
}
