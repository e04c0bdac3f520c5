//! An independent set takes vertices, and each edge is a conflict.

use std::borrow::Cow::Borrowed;

use vsets_exact::{Members, Model, Rules, Weights};
use vsets_graph_core::Graph;

pub(super) fn model<'a>(graph: &'a Graph, weights: &'a Weights) -> Model<'a> {
    Model::new(Rules::new(Borrowed(graph)), graph.vertex_count(), Members::Taken, Borrowed(weights))
}
