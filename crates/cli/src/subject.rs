//! The fields with which every report on a question starts.

use serde::{Deserialize, Serialize};
use vsets_counting::{Question, Weights};

/// What was counted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject<Name = &'static str> {
    pub of: Name,
    pub vertices: usize,
    pub edges: usize,
    pub weighted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// The line of the graph in a file of many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

impl<Name> Subject<Name> {
    pub fn named<Other>(&self, of: Other) -> Subject<Other> {
        let Self { vertices, edges, weighted, size, line, .. } = *self;
        Subject { of, vertices, edges, weighted, size, line }
    }
}

impl Subject {
    pub fn new(question: &Question<'_>, size: Option<usize>) -> Self {
        Self {
            of: question.of.concept().name(),
            vertices: question.graph.vertex_count(),
            edges: question.graph.edge_count(),
            weighted: *question.weights != Weights::Unit,
            size,
            line: None,
        }
    }
}
