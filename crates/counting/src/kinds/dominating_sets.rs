//! A dominating set has a member in each closed neighbourhood, and a total one in each open one.

use std::borrow::Cow::Borrowed;

use vsets_exact::{Group, Members, Model, Rules, Takes, Weights};
use vsets_graph_core::Graph;

pub(super) fn model<'a>(graph: &Graph, weights: &'a Weights, is_total: bool) -> Model<'a> {
    let clause = |v| {
        let home = (!is_total).then_some(v);
        Group { takes: Takes::AtLeastOne, members: graph.neighbors(v).chain(home), home }
    };
    let rules = Rules::with_groups(graph.vertex_count(), [], graph.vertices().map(clause));
    Model::new(rules, graph.vertex_count(), Members::Taken, Borrowed(weights))
}
