//! An independent set is maximal if it dominates each vertex that it could take. What it leaves out
//! is a minimal cover.

use std::borrow::Cow::Borrowed;

use vsets_exact::{Group, Members, Model, Rules, Takes, Weights};
use vsets_graph_core::Graph;

pub(super) fn model<'a>(graph: &Graph, weights: &'a Weights, members: Members) -> Model<'a> {
    let clause = |v| Group {
        takes: Takes::AtLeastOne,
        members: graph.neighbors(v).chain([v]),
        home: Some(v),
    };
    let clauses = graph.vertices().filter(|&v| !graph.has_loop(v)).map(clause);
    let conflicts = graph.edges().chain(graph.loops().map(|v| (v, v)));
    let rules = Rules::with_groups(graph.vertex_count(), conflicts, clauses);
    Model::new(rules, graph.vertex_count(), members, Borrowed(weights))
}
