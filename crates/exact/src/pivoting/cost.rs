//! Predicts the work of the search by following a few of the nodes at each depth (Rubinstein,
//! "Stochastic enumeration method for counting NP-hard problems").

use rand::RngExt;
use vsets_graph_core::random;

use super::node::Tables;
use super::word::NODE_TICKS;
use crate::rules::Rules;
use crate::tuning::{
    HOPELESS_COPIES, MAX_PIVOTING_NODES, MAX_SPARSE_PIVOTING_NODES, PIVOTING_PROBES,
};

/// The predicted ticks of [`super::count`], and the ticks spent on that. Gives infinity for rules
/// that are plainly out of reach.
pub(crate) fn predict(rules: &Rules<'_>) -> (f64, f64) {
    let n = rules.len();
    let is_sparse = rules.graph().edge_count() * 200 < n * n;
    if n > MAX_PIVOTING_NODES || n > MAX_SPARSE_PIVOTING_NODES && is_sparse {
        return (f64::INFINITY, 0.0);
    }
    let (tables, mut random) = (Tables::new(rules), random::stream(0, &[]));
    // Each node of the level stands for this many.
    let (mut level, mut copies) = (vec![tables.root()], 1.0);
    let (mut ticks, mut spent) = (0.0, 5.0 * rules.graph().edge_count() as f64);
    while !level.is_empty() && copies < HOPELESS_COPIES {
        let choices: Vec<_> =
            level.iter().map(|node| tables.choices(node).unwrap_or_default()).collect();
        for (node, choices) in level.iter().zip(&choices) {
            let each = if node.live_count() > 64 {
                tables.ticks(node) as usize
            } else {
                NODE_TICKS + node.clauses.len()
            };
            ticks += copies * (each * choices.len()) as f64;
            spent += tables.ticks(node) as f64;
        }
        let children = level
            .iter()
            .zip(&choices)
            .flat_map(|(node, all)| (0..all.len()).map(move |i| (node, &all[..=i])));
        let mut children: Vec<_> = children.collect();
        let followed = children.len().min(PIVOTING_PROBES);
        copies *= children.len() as f64 / followed.max(1) as f64;
        let any = |_| {
            let (node, choices) = children.swap_remove(random.random_range(0..children.len()));
            tables.child(node, choices)
        };
        level = (0..followed).map(any).collect();
    }
    (if level.is_empty() { ticks } else { f64::INFINITY }, spent)
}
