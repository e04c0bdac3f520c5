//! A matching takes edges, and at most one at each vertex: a group for each, and no line graph.
//!
//! In a maximal one, each vertex has a further variable for being unmatched, and those of
//! neighbours conflict.

use std::borrow::Cow::Borrowed;

use vsets_exact::{Group, Members, Model, Rules, Takes, Weights};
use vsets_graph_core::Graph;

/// The edges at each vertex, numbered as in [`Graph::edges`].
fn stars(graph: &Graph) -> Vec<Vec<usize>> {
    let mut stars: Vec<_> =
        graph.vertices().map(|v| Vec::with_capacity(graph.degree(v) + 1)).collect();
    graph
        .edges()
        .enumerate()
        .for_each(|(edge, (u, v))| [u, v].into_iter().for_each(|end| stars[end].push(edge)));
    stars
}

pub(super) fn model<'a>(graph: &Graph, weights: &'a Weights, takes: Takes) -> Model<'a> {
    let mut stars = stars(graph);
    // No engine sees at once that a component of odd order has no perfect matching.
    if takes == Takes::ExactlyOne && graph.components().any(|component| component.len() % 2 == 1) {
        stars = vec![Vec::new()];
    }
    let groups = stars.into_iter().map(|members| Group { takes, members, home: None });
    let rules = Rules::with_groups(graph.edge_count(), [], groups);
    Model::new(rules, graph.edge_count(), Members::Taken, Borrowed(weights))
}

pub(super) fn maximal<'a>(graph: &Graph, weights: &'a Weights) -> Model<'a> {
    let unmatched = |v| graph.edge_count() + v;
    let group = |(v, mut members): (usize, Vec<usize>)| {
        members.push(unmatched(v));
        Group { takes: Takes::ExactlyOne, members, home: Some(unmatched(v)) }
    };
    let conflicts = graph.edges().map(|(u, v)| (unmatched(u), unmatched(v)));
    let groups = stars(graph).into_iter().enumerate().map(group);
    let rules = Rules::with_groups(unmatched(graph.vertex_count()), conflicts, groups);
    Model::new(rules, graph.edge_count(), Members::Taken, Borrowed(weights))
}
